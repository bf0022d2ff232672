package OperatorsInOpenLoops "Operators of models on an iterator whose range is known only while running"
  partial model Growing
    parameter Real T[3] = {0.1, 0.2, 0.3};
    Real x[3] = {time, 2*time, time^2};
    Integer n = if time < 0.7 then 2 else 3;
    Real y;
  end Growing;

  model Delay "Each element has its past from before the loop reaches it"
    extends Growing;
    Integer sign = if time < 0.6 then 1 else -1;
  algorithm
    y := 0;
    for i in 1:n loop
      y := y + delay(sign*i*x[i] + i*time, 0.3);
    end for;
    // expect: value y at 0.5 = 1.6 +- 1e-6
    // expect: value y at 0.8 = 6.25 +- 1e-6
    // expect: value y at 1 = -0.77 +- 1e-6
  end Delay;

  model DelayTimes
    extends Growing;
  algorithm
    y := 0;
    for i in 1:n loop
      y := y + delay(x[i], T[i], 1);
    end for;
    // expect: value y at 0.8 = 2.15 +- 1e-6
  end DelayTimes;

  model Derivative
    extends Growing;
  algorithm
    y := 0;
    for i in 1:n loop
      y := y + der(i*x[i]^2);
    end for;
    // expect: value y at 1 = 30 +- 1e-6
  end Derivative;

  model Sampled
    Real x[3] = {time, 2*time, time^2};
    Real y;
    Integer n = sample(if time < 0.7 then 2 else 3, Clock(0.2));
  algorithm
    y := 0;
    for i in 1:n loop
      y := y + sample(der(x[i]));
    end for;
    // expect: value y at 0.9 = 4.6 +- 1e-6
  end Sampled;

  model LongLoop "Its range is fixed, but it is too long to be written out for that alone"
    Real y;
  algorithm
    y := 0;
    for i in 1:1100 loop
      y := y + 1;
      y := y + delay(time, 1e-4*i, 1);
    end for;
    annotation(experiment(StopTime = 0.2, Interval = 0.1));
    // expect: value y at 0.2 = 1259.445 +- 1e-6
  end LongLoop;

  model DelaysWithoutNumber
    extends Growing;
  algorithm
    y := 0;
    for i in 1:n loop
      y := y + delay(time, 0.1*i, 1); // expect: here
    end for;
    // expect: status 4
  end DelaysWithoutNumber;
end OperatorsInOpenLoops;
