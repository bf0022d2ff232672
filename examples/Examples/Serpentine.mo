within Examples;
model Serpentine "One belt, kept taut by a tensioner, drives an engine's water pump and alternator"
  model Pulley = Drives.BeltPulley(belt_type = BeltType.VBelt, sheave_ang = 0.7, same_direction = true,
    initial_state_locked = true, B(s(start = 0, fixed = true))) "A grooved pulley that starts without slip";
  model Span = Drives.BeltSpan(stiffness = 1e5, damping = 100, tension = 300) "A free length of the belt";
  Signals.Ramp run_up(height = 200, duration = 1) "Engine speed in rad/s";
  Signals.Step charge(height = -6, start_time = 2) "Torque of the alternator in N.m";
  Rotational.Speed engine;
  Rotational.Torque field;
  Pulley crank(radius = 0.08, wrap_angle = 3);
  Pulley pump(radius = 0.05, wrap_angle = 1.6, bearing_friction = 0.01, model_inertia = true, inertia = 0.002,
    S(phi(start = 0, fixed = true)));
  Pulley alternator(radius = 0.03, wrap_angle = 2.7, model_inertia = true, inertia = 0.003,
    S(phi(start = 0, fixed = true)));
  Drives.Tensioner tensioner(preload = 300, c = 0, d = 300, wrap_angle = Sheave.Constants.pi/3);
  Span slack_span, middle_span, tight_span;
equation
  connect(run_up.y, engine.w_ref);
  connect(engine.flange, crank.S);
  connect(charge.y, field.tau);
  connect(field.flange, alternator.S);
  connect(crank.B, tensioner.flange_a);
  connect(tensioner.flange_b, slack_span.flange_a);
  connect(slack_span.flange_b, pump.A);
  connect(pump.B, middle_span.flange_a);
  connect(middle_span.flange_b, alternator.A);
  connect(alternator.B, tight_span.flange_a);
  connect(tight_span.flange_b, crank.A);
  when time >= 3.9 then
    assert(crank.locked and pump.locked and alternator.locked, "no pulley slips");
    assert(abs(alternator.w - 533.33) < 0.05, "the alternator turns 0.08/0.03 times as fast as the engine");
    assert(abs(slack_span.f - 300) < 0.5, "the tensioner sets the slack side's tension");
    assert(abs(middle_span.f - 364) < 0.5 and abs(tight_span.f - 564) < 0.5, "each load adds its torque over its radius");
  end when;
  annotation(experiment(StopTime = 4));
end Serpentine;
