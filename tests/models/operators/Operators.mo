package Operators "smooth, noEvent, semiLinear, homotopy and delay, against closed forms"
  model Smooth
    Real s = smooth(1, if time > 0.5 then (time - 0.5)^2 else 0), v = der(s);
  equation
    assert(abs(v - 2*max(0, time - 0.5)) < 1e-8, "slope");
  end Smooth;

  model NoEventGuardsADomain "A tank that runs empty"
    // expect: stat events = 0
    // expect: value h at 1 = 0.25 +- 1e-4
    // expect: value h at 3 = 0 +- 1e-4
    Real h(start = 1, fixed = true);
  equation
    der(h) = noEvent(if h > 0 then -sqrt(h) else 0);
    annotation(experiment(StopTime = 3));
  end NoEventGuardsADomain;

  model SemiLinear
    Real m = 1 - 2*time, y = semiLinear(m, 2, 5), x;
  equation
    y = semiLinear(x, 4, 1);
    assert(abs(y - (if m > 0 then 2*m else 5*m)) < 1e-7, "value");
    assert(abs(x - (if m > 0 then m/2 else 5*m)) < 1e-7, "solved for its first argument");
  end SemiLinear;

  model SemiLinearAtRest "Where two pipes meet, what flows has the upstream value, and no flow is no singularity"
    Real m = if time < 0.3 then 1 else if time < 0.6 then 0 else -1;
    Real H_left, H_right, h;
  equation
    H_left = semiLinear(-m, h, 10);
    H_right = semiLinear(m, h, 20);
    H_left + H_right = 0;
    assert(abs(H_right - (if m > 0 then 10*m else 20*m)) < 1e-9, "transport");
    assert(h > 10 - 1e-9 and h < 20 + 1e-9, "between its neighbours");
  end SemiLinearAtRest;

  model HomotopyChoosesARoot "From its start value Newton's method would find -1"
    Real x(start = -1.2);
  equation
    0 = homotopy(x^3 - x, x - 2);
    assert(abs(x - 1) < 1e-6, "the root that the simplified equation leads to");
  end HomotopyChoosesARoot;

  model HomotopyLeavesNoTrace
    Real x, y = homotopy(time, 7);
  initial equation
    der(x) = 0;
  equation
    der(x) = 8 - homotopy(x^3, 4*x - 1);
    assert(abs(x - 2) < 1e-6 and abs(y - time) < 1e-12, "actual");
  end HomotopyLeavesNoTrace;

  model Delay
    Real u = cos(3*time), fixed = delay(u, 0.25), varying = delay(u, 0.1 + time/4, 0.5), none = delay(u, 0);
  equation
    assert(abs(fixed - cos(3*max(0, time - 0.25))) < 1e-4, "fixed");
    assert(abs(varying - cos(3*max(0, 0.75*time - 0.1))) < 1e-4, "varying");
    assert(abs(none - u) < 1e-4, "none");
  end Delay;

  model DelayInALoop "x' = -x(t - 1), by the method of steps"
    // expect: value x at 2 = -0.5 +- 1e-4
    // expect: value x at 3 = -0.1666667 +- 1e-4
    Real x(start = 1, fixed = true);
  equation
    der(x) = -delay(x, 1);
    annotation(experiment(StopTime = 3));
  end DelayInALoop;

  model DelayedStep
    // expect: value area at 1 = 0.5 +- 1e-5
    Real u = if time < 0.2 then 0 else 1, area(start = 0, fixed = true);
  equation
    der(area) = delay(u, 0.3);
  end DelayedStep;

  model DelayIsTooLong
    // expect: status 3
    Real y = delay(time, time, 0.5); // expect: here
  end DelayIsTooLong;
end Operators;
