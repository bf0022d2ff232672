within Sheave.Units;
type Stiffness = Real(unit = "N/m") "Force for each metre of stretch";
