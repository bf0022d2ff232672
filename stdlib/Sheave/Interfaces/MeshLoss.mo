within Sheave.Interfaces;
partial model MeshLoss "Loss in meshing teeth, the same whichever side drives"
  parameter Units.Ratio efficiency = 0.8 "Power out over power in";
  parameter Units.Power power_threshold = 0.001 "Power below which nothing is lost";
  Units.Power power_loss "Lost power, never negative";
protected
  parameter Boolean lossy = true "Whether meshing loses power";
  parameter Units.Ratio eta = max(efficiency, Constants.tiny) "The efficiency, safe to divide by";
  Units.Power power "Power that leaves at the second port; negative when that port drives";
  Units.Ratio excess "Share by which the load on the first port exceeds that of a lossless mesh";
initial equation
  if lossy then
    assert(efficiency > 0 and efficiency <= 1, "efficiency must be positive and at most 1");
    assert(power_threshold > 0, "power_threshold must be positive");
  end if;
equation
  if lossy then
    // The first term acts when the first port drives and the second when it is driven; the other is then zero.
    excess = (1 - eta)/eta*min(1, 2*(1 - power_threshold/max(power, power_threshold)))
      - (1 - eta)*min(1, 2/(2 - eta)*(1 - power_threshold/max(-power, power_threshold)));
  else
    excess = 0;
  end if;
  power_loss = excess*power;
  annotation(Documentation(info = "<html>
<pre>P_out = P_in               while P_in &lt;= power_threshold
P_out = efficiency*P_in    once P_out &gt;= 2*power_threshold</pre>
<p>A straight line joins the two, so the loss is continuous and causes no events. A model that extends this one gives
an equation for <code>power</code> and multiplies the load on its first port by <code>1 + excess</code>.</p>
</html>"));
end MeshLoss;
