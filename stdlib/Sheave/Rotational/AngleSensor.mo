within Sheave.Rotational;
model AngleSensor "Measures a shaft's angle"
  Flange flange "Measured shaft";
  Signals.RealOutput phi(unit = "rad") "Angle";
equation
  phi = flange.phi;
  flange.tau = 0;
  annotation(Documentation(info = "<html><pre>phi = flange.phi</pre></html>"));
end AngleSensor;
