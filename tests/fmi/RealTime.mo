package RealTime "Models with every kind of work that a fixed step may have to do"
  import Sheave.{Drives, Rotational};

  model Belt "It locks, slips and reverses. While it slips it has a pole at -4e6 1/s"
    input Real u(start = 0);
    output Real y = fan.w;
    Rotational.Torque motor(tau = 60*u);
    Rotational.Inertia rotor(J = 0.05, phi(start = 0, fixed = true), w(start = 0, fixed = true));
    Drives.BeltDrive belt(belt_type = Drives.Types.BeltType.Flat);
    Rotational.Inertia fan(J = 2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  equation
    connect(motor.flange, rotor.flange_a);
    connect(rotor.flange_b, belt.A);
    connect(belt.B, fan.flange_a);
  end Belt;

  model Mixture "A nonlinear loop, an ideal diode, a delay, a sample, states that are chosen, and more than 16 states"
    input Real u(start = 0);
    output Real y = lags[end] + px;
    Real root, s, v(start = 0, fixed = true), i;
    Boolean off;
    discrete Real held(start = 0, fixed = true);
    Real lags[20](each start = 0, each fixed = true);
    Real px(start = 1), py(start = 0, fixed = true), vx, vy(start = 0, fixed = true), pull;
  equation
    root^3 + root = 30*u;
    off = s < 0;
    i = if off then 0 else s;
    root - v = (if off then s else 0) + 0.1*i;
    der(v) = i - v;
    when sample(0, 0.0125) then
      held = delay(v, 0.05);
    end when;
    der(lags) = 100*(cat(1, {held}, lags[1:end - 1]) - lags);
    {der(px), der(py)} = {vx, vy};
    {der(vx), der(vy)} = -pull*{px, py} - {0, 9.81};
    px^2 + py^2 = 1;
  end Mixture;

  model Stages "So many relations, samples and when-clauses that an event looks at only a few"
    input Real u(start = 0);
    output Real y(start = 0, fixed = true);
    Real lag(start = 0, fixed = true);
    Integer passes[60](each start = 0, each fixed = true);
  equation
    der(lag) = 10*(u - lag);
    der(y) = sum(passes);
    for i in 1:60 loop
      when {lag > (i - 30.5)/30, u < (i - 30.5)/30, time > i/21.3, sample(i/61.7, 1.01)} then
        passes[i] = pre(passes[i]) + 1;
      end when;
    end for;
  end Stages;

  model Chatter
    input Real u(start = 0);
    output Real y(start = 0.01, fixed = true);
  equation
    der(y) = u + (if y > 0 then -1 else 1);
  end Chatter;
end RealTime;
