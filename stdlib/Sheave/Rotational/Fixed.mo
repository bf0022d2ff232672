within Sheave.Rotational;
model Fixed "Holds a shaft at one angle"
  parameter Units.Angle phi0 = 0 "The angle";
  Flange flange "Held shaft";
equation
  flange.phi = phi0;
  annotation(Documentation(info = "<html><pre>flange.phi = phi0</pre></html>"));
end Fixed;
