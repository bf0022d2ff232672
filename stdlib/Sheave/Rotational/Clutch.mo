within Sheave.Rotational;
model Clutch "A friction clutch that truly locks"
  extends Interfaces.SpeedCoupling;
  extends Interfaces.Lining;
equation
  slip = w_rel;
  tau = traction;
  annotation(Documentation(info = "<html>
<pre>slipping:  tau = engagement*tau_kinetic*sign(w_rel)
locked:    w_rel = 0  while |tau| &lt;= engagement*tau_static</pre>
<p>Each side needs an inertia or an imposed speed, and at most one side may have its speed imposed when it locks.</p>
<p><b>Refused:</b> <code>tau_kinetic &lt; 0</code>, <code>tau_static &lt; tau_kinetic</code>.</p>
</html>"));
end Clutch;
