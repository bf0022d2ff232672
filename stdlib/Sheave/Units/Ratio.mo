within Sheave.Units;
type Ratio = Real(unit = "1") "Pure number";
