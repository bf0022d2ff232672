within Examples;
model Machine "A lift rises into its top stop, where the shaft sticks and the belt slips, and then comes down again"
  Signals.Table command(times = {0, 1, 5, 6, 7, 8}, values = {0, 10, 10, -10, -10, 0}) "Motor speed in rad/s";
  Signals.PI control(k = 4, T = 0.1, y_max = 40);
  Rotational.SpeedSensor tachometer;
  Rotational.Torque motor;
  Rotational.Inertia rotor(J = 0.05, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Drives.BeltDrive belt(belt_type = BeltType.Flat);
  Rotational.InertiaWithFriction shaft(J = 0.3, tau_static = 6, tau_coulomb = 3, initialize_w = true,
    phi(start = 0, fixed = true));
  Rotational.Friction seal;
  Rotational.Fixed frame;
  Drives.RackAndPinion mesh(radius = 0.05, positive_direction = true, losses = true);
  Translational.Mass platform(m = 20), counterweight(m = 15);
  Translational.Force platform_weight(f = -196.2), counterweight_weight(f = 147.15);
  Drives.BeltPulley top_pulley(same_direction = true, S(phi(start = 0, fixed = true)))
    "Carries the rope from the platform to the counterweight";
  Translational.EndStop stops(s_min = -0.1, s_max = 0.6, c = 2e4, d = 1e3);
  Translational.Fixed ground;
equation
  connect(command.y, control.setpoint);
  connect(tachometer.w, control.measurement);
  connect(control.y, motor.tau);
  connect(motor.flange, rotor.flange_a);
  connect(tachometer.flange, rotor.flange_a);
  connect(rotor.flange_b, belt.A);
  connect(belt.B, shaft.flange_a);
  connect(shaft.flange_b, seal.R);
  connect(seal.C, frame.flange);
  connect(shaft.flange_b, mesh.pinion);
  connect(mesh.rack, platform.flange_a);
  connect(platform_weight.flange, platform.flange_a);
  connect(platform.flange_b, top_pulley.A);
  connect(top_pulley.B, counterweight.flange_a);
  connect(counterweight_weight.flange, counterweight.flange_b);
  connect(ground.flange, stops.flange_a);
  connect(stops.flange_b, platform.flange_a);
  when time >= 2.5 then
    assert(belt.locked_A and abs(platform.v - 0.25) < 1e-3, "10 rad/s, halved, on a 0.05 m pinion gives 0.25 m/s");
    assert(abs(mesh.power_loss - 3.066) < 0.02, "lifting 49.05 N at 0.25 m/s with an efficiency of 0.8 loses 3.066 W");
  end when;
  when time >= 4.8 then
    assert(stops.contact and shaft.stuck, "the platform rests against its stop");
    assert(not belt.locked_A and abs(belt.T_1 - belt.T_2 - 97.35) < 0.05, "the belt slips at the capstan limit");
  end when;
  when time >= 9.5 then
    assert(shaft.stuck and belt.locked_A and not stops.contact, "stiction holds the platform where it was parked");
  end when;
  annotation(experiment(StopTime = 10));
end Machine;
