within Sheave.Translational;
model PositionSensor "Measures an end's position"
  Flange flange "Measured end";
  Signals.RealOutput s(unit = "m") "Position";
equation
  s = flange.s;
  flange.f = 0;
  annotation(Documentation(info = "<html><pre>s = flange.s</pre></html>"));
end PositionSensor;
