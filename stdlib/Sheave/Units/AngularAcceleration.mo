within Sheave.Units;
type AngularAcceleration = Real(unit = "rad/s2") "Acceleration of rotation";
