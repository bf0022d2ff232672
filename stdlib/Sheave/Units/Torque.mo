within Sheave.Units;
type Torque = Real(unit = "N.m") "Torque";
