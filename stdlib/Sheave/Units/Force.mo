within Sheave.Units;
type Force = Real(unit = "N") "Force";
