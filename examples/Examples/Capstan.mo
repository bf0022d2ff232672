within Examples;
model Capstan "A hand's 100 N holds a rising load over half a turn of a fixed drum, until the belt slides"
  Rotational.Fixed frame;
  Drives.BeltPulley drum(belt_type = BeltType.Flat, initial_state_locked = true);
  Translational.Force hand(f = 100), pull;
  Translational.Mass load(m = 50, s(start = 0, fixed = true));
  Signals.Ramp rise(offset = 100, height = 400, duration = 4) "Pull in N";
equation
  connect(frame.flange, drum.S);
  connect(hand.flange, drum.A);
  connect(drum.B, load.flange_a);
  connect(pull.flange, load.flange_b);
  connect(rise.y, pull.f);
  when time >= 3.8 then
    assert(drum.locked and abs(load.s) < 1e-9, "the drum holds up to 100*exp(mu_static*pi) = 481 N");
  end when;
  when time >= 4.5 then
    assert(not drum.locked and abs(drum.T_B - 374.1) < 0.1, "sliding, it resists with 100*exp(mu_kinetic*pi)");
  end when;
  annotation(experiment(StopTime = 5));
end Capstan;
