within Sheave.Units;
type RotationalDamping = Real(unit = "N.m.s/rad") "Torque for each unit of speed";
