within Sheave.Interfaces;
partial model Coupling "A massless part that passes one torque between two shafts"
  extends TwoShafts;
  Units.Angle phi_rel "Angle of flange_b minus that of flange_a";
  Units.Torque tau "Torque that holds flange_b back and drags flange_a along";
equation
  phi_rel = flange_b.phi - flange_a.phi;
  flange_b.tau = tau;
  flange_a.tau = -tau;
end Coupling;
