within Sheave.Units;
type Acceleration = Real(unit = "m/s2") "Acceleration along a line";
