within Sheave.Units;
type MomentOfInertia = Real(unit = "kg.m2") "Moment of inertia";
