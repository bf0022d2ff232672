within Sheave.Translational;
model Spring "A linear spring"
  extends Interfaces.Link;
  parameter Units.Stiffness c "Stiffness";
  parameter Units.Length s_rel0 = 0 "Length without load";
equation
  f = c*(s_rel - s_rel0);
  annotation(Documentation(info = "<html><pre>f = c*(s_rel - s_rel0)</pre></html>"));
end Spring;
