within Sheave.Units;
type Mass = Real(unit = "kg") "Mass";
