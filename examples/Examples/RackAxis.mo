within Examples;
model RackAxis "A speed-controlled rack axis runs into its end stop, stalls at its torque limit, and backs off"
  Signals.Table command(times = {0, 0.2, 3, 3.2}, values = {0, 50, 50, -20}) "Motor speed in rad/s";
  Signals.PI control(k = 0.5, T = 0.05, y_max = 5);
  Rotational.SpeedSensor tachometer;
  Rotational.Torque motor;
  Rotational.Inertia rotor(J = 0.002, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Rotational.IdealGear gearbox(ratio = 4);
  Rotational.Backlash play(b = 0.01, c = 5e3, d = 20);
  Drives.RackAndPinion mesh(radius = 0.04, positive_direction = true);
  Translational.Mass slide(m = 40, s(start = 0, fixed = true), v(start = 0, fixed = true));
  Translational.Damper guide(d = 100);
  Translational.EndStop stops(s_min = -0.1, s_max = 0.8, c = 1e5, d = 3e3);
  Translational.Fixed bed;
equation
  connect(command.y, control.setpoint);
  connect(tachometer.w, control.measurement);
  connect(control.y, motor.tau);
  connect(motor.flange, rotor.flange_a);
  connect(tachometer.flange, rotor.flange_a);
  connect(rotor.flange_b, gearbox.flange_a);
  connect(gearbox.flange_b, play.flange_a);
  connect(play.flange_b, mesh.pinion);
  connect(mesh.rack, slide.flange_a);
  connect(bed.flange, guide.flange_a);
  connect(guide.flange_b, slide.flange_b);
  connect(bed.flange, stops.flange_a);
  connect(stops.flange_b, slide.flange_b);
  when time >= 1.5 then
    assert(abs(slide.v - 0.5) < 1e-3, "50 rad/s through a ratio of 4 on a 0.04 m pinion gives 0.5 m/s");
  end when;
  when time >= 2.9 then
    assert(abs(stops.f - 500) < 0.5 and abs(slide.s - 0.805) < 1e-4, "the stalled motor presses with 5*4/0.04 N");
  end when;
  when time >= 3.9 then
    assert(not stops.contact and abs(slide.v + 0.2) < 1e-3, "the controller has not wound up, so the axis backs off");
  end when;
  annotation(experiment(StopTime = 4));
end RackAxis;
