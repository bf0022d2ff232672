within Sheave.Interfaces;
partial model RotatingBody "A rigid body whose two flanges turn together"
  extends TwoShafts;
  Units.Angle phi "Angle";
  Units.AngularVelocity w "Speed";
  Units.AngularAcceleration a "Acceleration";
equation
  phi = flange_a.phi;
  phi = flange_b.phi;
  w = der(phi);
  a = der(w);
end RotatingBody;
