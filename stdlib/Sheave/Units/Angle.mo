within Sheave.Units;
type Angle = Real(unit = "rad") "Angle";
