within Sheave.Rotational;
model Damper "A linear torsion damper"
  extends Interfaces.SpeedCoupling;
  parameter Units.RotationalDamping d "Damping";
equation
  tau = d*w_rel;
  annotation(Documentation(info = "<html><pre>tau = d*w_rel</pre></html>"));
end Damper;
