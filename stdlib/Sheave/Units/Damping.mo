within Sheave.Units;
type Damping = Real(unit = "N.s/m") "Force for each unit of speed";
