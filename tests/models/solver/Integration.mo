package Integration "Stiff systems, loops, delays and initialisation, against closed forms"
  model StiffCosine "The solution is cos(time) whatever the stiffness, which here falls by nine orders of magnitude"
    Real x(start = 1, fixed = true);
  equation
    der(x) = -1e9*exp(-4*time)*(x - cos(time)) - sin(time);
    assert(noEvent(abs(x - cos(time)) < 1e-4), "a stale Jacobian hid the error");
    // expect: stat steps <= 500
    annotation(experiment(StopTime = 10));
  end StiffCosine;

  model BreaksAway "Stiff friction holds a light body until, at time 1, it would need more than its limit of 1"
    parameter Real band = 1e-3;
    Real heavy(start = 10, fixed = true), light(start = 10, fixed = true);
    Real friction = max(-1, min(1, (heavy - light)/band));
  equation
    der(heavy) = -friction;
    0.01*der(light) = friction - 1.01*time;
    // From then on 0.01*der(light) = 1 - 1.01*time, and both had lost 0.5 of their speed.
    // expect: value light at 2 = -42 +- 0.02
    annotation(experiment(StopTime = 2));
  end BreaksAway;

  model BreaksAwayFromNarrowBand "The stiff band is far narrower than the tolerance"
    extends BreaksAway(band = 1e-7);
    // expect: value light at 2 = -42 +- 0.02
    annotation(experiment(StopTime = 2));
  end BreaksAwayFromNarrowBand;

  model HeatRod "Large enough for the sparse solver; a sine is an eigenvector"
    constant Real pi = 3.141592653589793;
    parameter Integer n = 99;
    Real T[n](start = {sin(pi*i/(n + 1)) for i in 1:n}, each fixed = true);
  equation
    for i in 1:n loop
      der(T[i]) = 1e3*((if i > 1 then T[i - 1] else 0) - 2*T[i] + (if i < n then T[i + 1] else 0));
    end for;
    assert(noEvent(abs(T[50] - exp(-4e3*sin(pi/200)^2*time)) < 2e-5), "wrong decay");
    // expect: stat steps <= 200
    // expect: stat jacobian_evaluations <= 5
  end HeatRod;

  model PulseAfterRest "Nothing moves until a smooth pulse comes"
    Real x(start = 0, fixed = true);
  equation
    der(x) = exp(-((time - 73)/0.3)^2);
    // expect: value x at 100 = 0.5317362 +- 1e-4
    annotation(experiment(StopTime = 100));
  end PulseAfterRest;

  model SmallNominal
    Real q(start = 1e-12, fixed = true, nominal = 1e-12);
    discrete Real half(start = 0, fixed = true);
  equation
    der(q) = -q;
    when q < 0.5e-12 then
      half = time;
    end when;
    // expect: value half at 1 = 0.6931472 +- 1e-4
  end SmallNominal;

  model SmallThreshold
    Real i = 2e-9*time^2;
    discrete Real tripped(start = 0, fixed = true);
  equation
    when i > 0.5e-9 then
      tripped = time;
    end when;
    // expect: value tripped at 1 = 0.5 +- 1e-4
  end SmallThreshold;

  model CubeRootFromZero "The loop's derivative is zero where it starts"
    Real q;
    Real area(start = 0, fixed = true);
  equation
    q^3 + q^5 = time^3 + time^5;
    der(area) = q;
    // expect: value area at 1 = 0.5 +- 1e-5
    // expect: silent
  end CubeRootFromZero;

  model SteepLoop "A diode's exponential, from a guess far up its slope"
    Real v(start = 2), i;
  equation
    i = 1e-12*(exp(v/0.025) - 1);
    v + 100*i = 0.025*log(1e10*(1 + time) + 1) + 1 + time;
    // expect: value i at 1 = 0.02 +- 1e-9
  end SteepLoop;

  model GuessAtAFlatSpot "The derivative is zero at the guess"
    Real x(min = 0);
  equation
    x^2 + x^4 = 2 + 18*time;
    // expect: value x at 1 = 2 +- 1e-9
  end GuessAtAFlatSpot;

  model RootBehindACliff "The residual rises again just before a narrow, steep root"
    Real v(start = 40);
  equation
    1.57 = noEvent(if v < 100 then v/64 else exp((v - 100)/0.001));
    // expect: value v at 0 = 100.000451076 +- 1e-8
  end RootBehindACliff;

  model HomotopyPicksTheBranch
    Real x(start = -3);
  equation
    0 = homotopy(x^2 - 4 - 5*time, x - 1);
    // expect: value x at 0 = 2 +- 1e-9
    // expect: value x at 1 = 3 +- 1e-9
  end HomotopyPicksTheBranch;

  model DelayedFeedback "By the method of steps, x(3) = -1/6"
    Real x(start = 1, fixed = true);
  equation
    der(x) = -delay(x, 1);
    // expect: value x at 3 = -0.1666667 +- 2e-5
    annotation(experiment(StopTime = 3));
  end DelayedFeedback;

  model DelayedJump "The jump comes out as an event of its own"
    Real late = delay(if time < 0.2 then 0 else 1, 0.3333);
    Real area(start = 0, fixed = true);
  equation
    der(area) = late;
    // expect: value area at 1 = 0.4667 +- 1e-9
    // expect: stat events = 2
  end DelayedJump;

  model VaryingDelay
    Real late = delay(sin(5*time), time/2, 1);
  equation
    assert(noEvent(abs(late - sin(2.5*time)) < 2e-5), "wrong past");
  end VaryingDelay;

  model LateStart "The steps are near the rounding of the time"
    Real x(start = 1, fixed = true);
  equation
    der(x) = -x;
    // expect: value x at 1000000001 = 0.3678794 +- 1e-4
    annotation(experiment(StartTime = 1e9, StopTime = 1000000001));
  end LateStart;

  model SteadyAtZero "The steady state is zero, and not a rounding error on either side of it"
    Real x(start = 0.3), y(start = -0.3);
  initial equation
    der(x) = 0;
    der(y) = 0;
  equation
    der(x) = x*(0.7 + 0.3*x);
    der(y) = y*(0.7 + 0.3*sin(y));
    // expect: value x at 1 = 0 +- 0
    // expect: value y at 1 = 0 +- 0
  end SteadyAtZero;

  model OnlyInitialises
    Real x;
  initial equation
    der(x) = 0;
  equation
    der(x) = 3 - x;
    // options: --stop-time 0
    // expect: value x at 0 = 3 +- 1e-12
    // expect: stat steps = 0
  end OnlyInitialises;

  model Simmering "It slides along a jump without an event: boiling takes up all but a trace of the heat"
    Real h(start = 0, fixed = true), steam(start = 20, fixed = true);
    Real others[12](each start = 1, each fixed = true);
  equation
    der(h) = if noEvent(h < 4e5) then 2000 else -0.005;
    der(steam) = if noEvent(h < 4e5) then 0 else 1e-2;
    der(others) = -100*(others .- 1e-5*h);
    // It boils from 200 s on, for the share 2000/2000.005 of the time.
    // expect: value steam at 500 = 22.9999925 +- 1e-4
    // expect: value h at 500 = 4e5 +- 10
    // expect: stat steps <= 20000
    annotation(experiment(StopTime = 500));
  end Simmering;

  model Junctions "A transient of picoseconds into two exponentials, where Newton's method may run away"
    Real v[2](each start = 0, each fixed = true);
    Real i[2] = 1e-12*(exp(v/0.025) .- 1);
  equation
    1e-15*der(v[1]) = (12 - v[1])/1e3 - i[1];
    1e-18*der(v[2]) = 10*i[1] - i[2];
    // The roots of (12 - v)/1000 = i(v), and of i(v2) = 10*i(v1).
    // expect: value v[1] at 1 = 0.5789681 +- 1e-5
    // expect: value v[2] at 1 = 0.6365327 +- 1e-5
  end Junctions;

  model JunctionsLoosely
    extends Junctions;
    // options: --tolerance 1e-4 --solver radau
    // expect: value v[2] at 1 = 0.6365327 +- 1e-4
  end JunctionsLoosely;
end Integration;
