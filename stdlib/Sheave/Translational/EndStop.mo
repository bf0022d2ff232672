within Sheave.Translational;
model EndStop "Limits the travel between two ends with elastic stops"
  extends Interfaces.SpeedLink;
  parameter Units.Length s_min = -1 "Relative position at the lower stop";
  parameter Units.Length s_max = 1 "Relative position at the upper stop";
  parameter Units.Stiffness c = 1e6 "Stiffness in contact";
  parameter Units.Damping d = 1e3 "Damping in contact";
  Boolean contact "Whether a stop is touched";
protected
  Units.Force elastic "Force of the stop's spring";
initial equation
  assert(s_max >= s_min, "s_max must be at least s_min");
  assert(c > 0, "c must be positive");
  assert(d >= 0, "d must not be negative");
equation
  contact = s_rel > s_max or s_rel < s_min;
  elastic = c*(max(0, s_rel - s_max) + min(0, s_rel - s_min));
  f = elastic + max(-abs(elastic), min(abs(elastic), d*v_rel));
  annotation(Documentation(info = "<html>
<pre>elastic = c*(the part of s_rel beyond s_min or s_max)
f = elastic + (d*v_rel, limited to the size of elastic)</pre>
<p>The limit on damping keeps the force continuous at impact, and keeps a stop from pulling.</p>
<p><b>Refused:</b> <code>s_max &lt; s_min</code>, <code>c &lt;= 0</code>, <code>d &lt; 0</code>.</p>
</html>"));
end EndStop;
