within Sheave.Rotational;
model LossyGear "A rigid gear that loses a share of the power, whichever side drives"
  extends Interfaces.TwoShafts;
  parameter Units.Ratio ratio "Turns of flange_a for one of flange_b";
  extends Interfaces.MeshLoss;
initial equation
  assert(abs(ratio) > 0, "ratio must not be zero");
equation
  flange_a.phi = ratio*flange_b.phi;
  ratio*flange_a.tau = -flange_b.tau*(1 + excess);
  power = -flange_b.tau*der(flange_b.phi);
  annotation(Documentation(info = "<html>
<pre>flange_a.phi = ratio*flange_b.phi
P_out = P_in               while P_in &lt;= power_threshold
P_out = efficiency*P_in    once P_out &gt;= 2*power_threshold
power_loss = P_in - P_out</pre>
<p>A straight line joins the two ranges, so the loss causes no events. At rest the gear has no friction.</p>
<p><b>Refused:</b> <code>ratio = 0</code>, <code>efficiency</code> outside (0, 1], <code>power_threshold &lt;= 0</code>.</p>
</html>"));
end LossyGear;
