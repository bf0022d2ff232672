within Sheave.Rotational;
model SpeedSensor "Measures a shaft's speed"
  Flange flange "Measured shaft";
  Signals.RealOutput w(unit = "rad/s") "Speed";
equation
  w = der(flange.phi);
  flange.tau = 0;
  annotation(Documentation(info = "<html><pre>w = der(flange.phi)</pre></html>"));
end SpeedSensor;
