within Sheave.Interfaces;
partial model SpeedLink "A link whose force depends on the relative speed"
  extends Link;
  Units.Velocity v_rel "Speed of flange_b minus that of flange_a";
equation
  // Not der(s_rel), for the reason given in SpeedCoupling.
  v_rel = der(flange_b.s) - der(flange_a.s);
end SpeedLink;
