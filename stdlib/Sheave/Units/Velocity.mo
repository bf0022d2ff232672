within Sheave.Units;
type Velocity = Real(unit = "m/s") "Speed along a line";
