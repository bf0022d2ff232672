within Sheave.Interfaces;
partial model Lining "Friction surfaces that a signal presses together"
  extends DryContact(slip(stateSelect = StateSelect.avoid));
  parameter Units.Torque tau_static = 120 "Torque that it holds when fully engaged";
  parameter Units.Torque tau_kinetic = 100 "Torque while it slips fully engaged";
  Signals.RealInput engagement(unit = "1") "From 0 (released) to 1 (fully engaged); limited to that range";
  Units.Power power_loss "Power turned into heat";
  Boolean locked "Whether it holds without slip";
initial equation
  assert(tau_kinetic >= 0, "tau_kinetic must not be negative");
  assert(tau_static >= tau_kinetic, "tau_static must be at least tau_kinetic");
equation
  static_limit = tau_static*min(1, max(0, engagement));
  kinetic_limit = tau_kinetic*min(1, max(0, engagement));
  released = engagement <= 0;
  locked = mode == 0;
  power_loss = traction*slip;
end Lining;
