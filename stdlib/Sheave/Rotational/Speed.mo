within Sheave.Rotational;
model Speed "Turns a shaft at exactly a given speed"
  Flange flange "Driven shaft";
  Signals.RealInput w_ref(unit = "rad/s") "Speed to follow";
  Units.Angle phi(start = 0, fixed = true) "Angle";
  Units.AngularVelocity w "Speed";
equation
  phi = flange.phi;
  w = der(phi);
  w = w_ref;
  annotation(Documentation(info = "<html><pre>der(flange.phi) = w_ref</pre>
<p>The angle starts at zero. Where the shaft has inertia, the input must be differentiable.</p></html>"));
end Speed;
