within Sheave.Interfaces;
partial model SlidingBody "A rigid body without length whose two flanges move together"
  extends TwoEnds;
  Units.Length s "Position";
  Units.Velocity v "Speed";
  Units.Acceleration a "Acceleration";
equation
  s = flange_a.s;
  s = flange_b.s;
  v = der(s);
  a = der(v);
end SlidingBody;
