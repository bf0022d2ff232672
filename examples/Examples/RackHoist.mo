within Examples;
model RackHoist "Raising a load through a lossy rack costs more torque than lowering it returns"
  Signals.Sine stroke(amplitude = 10, frequency = 0.25) "Pinion speed in rad/s";
  Rotational.Speed motor;
  Drives.RackAndPinion mesh(radius = 0.05, positive_direction = true, losses = true, efficiency = 0.8);
  Translational.Mass load(m = 10);
  Translational.Force weight(f = -98.1);
equation
  connect(stroke.y, motor.w_ref);
  connect(motor.flange, mesh.pinion);
  connect(mesh.rack, load.flange_a);
  connect(weight.flange, load.flange_b);
  when time >= 1 then
    assert(abs(mesh.pinion.tau - 6.13125) < 1e-4, "raising at steady speed takes weight*radius/efficiency");
  end when;
  when time >= 3 then
    assert(abs(mesh.pinion.tau - 3.924) < 1e-4, "lowering at steady speed returns weight*radius*efficiency");
  end when;
  annotation(experiment(StopTime = 4));
end RackHoist;
