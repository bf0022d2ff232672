within Sheave.Units;
type RotationalStiffness = Real(unit = "N.m/rad") "Torque for each radian of twist";
