within Sheave.Rotational;
model Inertia "A rigid rotating body"
  extends Interfaces.RotatingBody;
  parameter Units.MomentOfInertia J(min = 0) "Moment of inertia";
equation
  J*a = flange_a.tau + flange_b.tau;
  annotation(Documentation(info = "<html><pre>J*a = flange_a.tau + flange_b.tau</pre></html>"));
end Inertia;
