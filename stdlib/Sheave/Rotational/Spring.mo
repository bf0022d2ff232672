within Sheave.Rotational;
model Spring "A linear torsion spring"
  extends Interfaces.Coupling;
  parameter Units.RotationalStiffness c "Stiffness";
  parameter Units.Angle phi_rel0 = 0 "Relative angle without load";
equation
  tau = c*(phi_rel - phi_rel0);
  annotation(Documentation(info = "<html><pre>tau = c*(phi_rel - phi_rel0)</pre></html>"));
end Spring;
