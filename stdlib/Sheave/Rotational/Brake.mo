within Sheave.Rotational;
model Brake "A friction brake that truly holds a shaft"
  extends Interfaces.TwoShafts;
  extends Interfaces.Lining;
  Units.AngularVelocity w "Speed of the shaft";
  Units.Torque tau "Braking torque, positive against positive rotation";
equation
  flange_a.phi = flange_b.phi;
  w = der(flange_a.phi);
  tau = flange_a.tau + flange_b.tau;
  slip = w;
  tau = traction;
  annotation(Documentation(info = "<html>
<pre>tau = flange_a.tau + flange_b.tau
slipping:  tau = engagement*tau_kinetic*sign(w)
locked:    w = 0  while |tau| &lt;= engagement*tau_static</pre>
<p>The shaft needs an inertia. While the brake is engaged, nothing else may hold the same rigid shaft at rest.</p>
<p><b>Refused:</b> <code>tau_kinetic &lt; 0</code>, <code>tau_static &lt; tau_kinetic</code>.</p>
</html>"));
end Brake;
