within Sheave.Translational;
model SpringDamper "A spring and a damper side by side"
  extends Interfaces.SpeedLink;
  parameter Units.Stiffness c "Stiffness";
  parameter Units.Damping d "Damping";
  parameter Units.Length s_rel0 = 0 "Length without load";
equation
  f = c*(s_rel - s_rel0) + d*v_rel;
  annotation(Documentation(info = "<html><pre>f = c*(s_rel - s_rel0) + d*v_rel</pre></html>"));
end SpringDamper;
