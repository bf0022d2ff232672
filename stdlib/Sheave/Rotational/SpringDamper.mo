within Sheave.Rotational;
model SpringDamper "A torsion spring and a damper side by side"
  extends Interfaces.SpeedCoupling;
  parameter Units.RotationalStiffness c "Stiffness";
  parameter Units.RotationalDamping d "Damping";
  parameter Units.Angle phi_rel0 = 0 "Relative angle without load";
equation
  tau = c*(phi_rel - phi_rel0) + d*w_rel;
  annotation(Documentation(info = "<html><pre>tau = c*(phi_rel - phi_rel0) + d*w_rel</pre></html>"));
end SpringDamper;
