within Examples;
model Conveyor "A geared motor starts a loaded conveyor, whose take-up keeps the return run taut"
  Signals.Ramp soft_start(duration = 2);
  Rotational.Motor motor(speeds = {0, 120, 150}, torques = {20, 24, 0});
  Rotational.Inertia rotor(J = 0.02);
  Rotational.LossyGear gearbox(ratio = 20, efficiency = 0.9);
  Drives.BeltPulley head(belt_type = BeltType.Flat, radius = 0.2, same_direction = true, model_inertia = true,
    inertia = 1, initial_state_locked = true, S(phi(start = 0, fixed = true)), B(s(start = 0, fixed = true)));
  Drives.BeltPulley tail(radius = 0.2, same_direction = true, model_inertia = true, inertia = 1,
    S(phi(start = 0, fixed = true)), B(s(start = 0, fixed = true)));
  Drives.Tensioner take_up(preload = 2000, c = 0, d = 4000, m = 200) "A hanging weight";
  Drives.BeltSpan return_run(stiffness = 5e4, damping = 2e3, tension = 1000);
  Drives.BeltSpan behind_load(stiffness = 1e5, damping = 4e3, tension = 1000);
  Drives.BeltSpan before_load(stiffness = 1e5, damping = 4e3, tension = 1000);
  Translational.MassWithFriction load(m = 800, f_static = 1200, f_coulomb = 900, s(start = 0, fixed = true),
    v(start = 0, fixed = true)) "The goods, and the drag of the idlers under them";
equation
  connect(soft_start.y, motor.throttle);
  connect(motor.flange, rotor.flange_a);
  connect(rotor.flange_b, gearbox.flange_a);
  connect(gearbox.flange_b, head.S);
  connect(head.B, take_up.flange_a);
  connect(take_up.flange_b, return_run.flange_a);
  connect(return_run.flange_b, tail.A);
  connect(tail.B, behind_load.flange_a);
  connect(behind_load.flange_b, load.flange_a);
  connect(load.flange_b, before_load.flange_a);
  connect(before_load.flange_b, head.A);
  assert(head.locked, "the head drum never slips");
  when time >= 0.8 then
    assert(load.stuck, "the load stays put while the belt stretches");
  end when;
  when time >= 9.9 then
    assert(abs(head.T_B - 1000) < 1 and abs(head.T_A - 1900) < 1, "the take-up sets one tension, the drag the other");
    assert(abs(load.v - 1.375) < 1e-3, "900 N costs the motor 10 N.m, which it gives at 137.5 rad/s");
  end when;
  annotation(experiment(StopTime = 10));
end Conveyor;
