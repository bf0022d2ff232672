within Sheave.Translational;
model SpeedSensor "Measures an end's speed"
  Flange flange "Measured end";
  Signals.RealOutput v(unit = "m/s") "Speed";
equation
  v = der(flange.s);
  flange.f = 0;
  annotation(Documentation(info = "<html><pre>v = der(flange.s)</pre></html>"));
end SpeedSensor;
