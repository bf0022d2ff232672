within Sheave.Interfaces;
partial model SpeedCoupling "A coupling whose torque depends on the relative speed"
  extends Coupling;
  Units.AngularVelocity w_rel "Speed of flange_b minus that of flange_a";
equation
  // Not der(phi_rel): that would offer phi_rel as a state, and a chain of relative states has a dense Jacobian.
  w_rel = der(flange_b.phi) - der(flange_a.phi);
end SpeedCoupling;
