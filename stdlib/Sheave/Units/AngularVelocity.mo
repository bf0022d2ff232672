within Sheave.Units;
type AngularVelocity = Real(unit = "rad/s") "Speed of rotation";
