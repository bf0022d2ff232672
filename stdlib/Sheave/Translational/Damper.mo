within Sheave.Translational;
model Damper "A linear damper"
  extends Interfaces.SpeedLink;
  parameter Units.Damping d "Damping";
equation
  f = d*v_rel;
  annotation(Documentation(info = "<html><pre>f = d*v_rel</pre></html>"));
end Damper;
