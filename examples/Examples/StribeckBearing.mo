within Examples;
model StribeckBearing "A torque just above breakaway starts a shaft, which speeds up until viscous friction holds it"
  Signals.Step start(offset = 1.5, height = 1, start_time = 1) "Torque in N.m";
  Rotational.Torque motor;
  Rotational.Inertia shaft(J = 0.05, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Rotational.Friction bearing(Tbrk = 2, Tc = 1, Fr = 0.1);
  Rotational.Fixed housing;
equation
  connect(start.y, motor.tau);
  connect(motor.flange, shaft.flange_a);
  connect(shaft.flange_b, bearing.R);
  connect(bearing.C, housing.flange);
  when time >= 0.9 then
    assert(abs(shaft.w - 7.5e-4) < 1e-5, "at three quarters of Tbrk the shaft creeps at three quarters of Wth");
  end when;
  when time >= 7.5 then
    assert(abs(shaft.w - 15) < 1e-3, "the speed settles at (2.5 - Tc)/Fr");
  end when;
  annotation(experiment(StopTime = 8));
end StribeckBearing;
