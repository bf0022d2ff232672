within Sheave.Units;
type Time = Real(unit = "s") "Time or duration";
