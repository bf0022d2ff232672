within Sheave.Translational;
model Mass "A rigid sliding body"
  extends Interfaces.SlidingBody;
  parameter Units.Mass m(min = 0) "Mass";
equation
  m*a = flange_a.f + flange_b.f;
  annotation(Documentation(info = "<html><pre>m*a = flange_a.f + flange_b.f</pre>
<p>Gravity does not act by itself: add a <code>Force</code> for a weight.</p></html>"));
end Mass;
