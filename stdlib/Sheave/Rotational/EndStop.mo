within Sheave.Rotational;
model EndStop "Limits the angle between two shafts with elastic stops"
  extends Interfaces.SpeedCoupling;
  parameter Units.Angle phi_min = -1 "Relative angle at the lower stop";
  parameter Units.Angle phi_max = 1 "Relative angle at the upper stop";
  parameter Units.RotationalStiffness c = 1e5 "Stiffness in contact";
  parameter Units.RotationalDamping d = 100 "Damping in contact";
  Boolean contact "Whether a stop is touched";
protected
  Units.Torque elastic "Torque of the stop's spring";
initial equation
  assert(phi_max >= phi_min, "phi_max must be at least phi_min");
  assert(c > 0, "c must be positive");
  assert(d >= 0, "d must not be negative");
equation
  contact = phi_rel > phi_max or phi_rel < phi_min;
  elastic = c*(max(0, phi_rel - phi_max) + min(0, phi_rel - phi_min));
  tau = elastic + max(-abs(elastic), min(abs(elastic), d*w_rel));
  annotation(Documentation(info = "<html>
<pre>elastic = c*(the part of phi_rel beyond phi_min or phi_max)
tau = elastic + (d*w_rel, limited to the size of elastic)</pre>
<p>The limit on damping keeps the torque continuous at impact, and keeps a stop from pulling.</p>
<p><b>Refused:</b> <code>phi_max &lt; phi_min</code>, <code>c &lt;= 0</code>, <code>d &lt; 0</code>.</p>
</html>"));
end EndStop;
