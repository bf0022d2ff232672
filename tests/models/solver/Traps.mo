package Traps "Ordinary models in which a solver is easily led to a wrong number"
  model NearFold "The roots come within 0.05 of each other, and the guess points straight at the other one"
    Real th(start = 0, fixed = true), x(start = 0);
  equation
    der(th) = 1;
    1.0003*sin(x) = sin(th);
    // asin(sin(10)/1.0003)
    // expect: value x at 10 = -0.5750276 +- 1e-6
    annotation(experiment(StopTime = 10));
  end NearFold;

  model AvoidedCrossing "The same in a loop that is large enough to be factored as a sparse matrix"
    Real x[40](each start = -1);
  equation
    x[1]^2 = (time - 1)^2 + 1e-4 + 1e-9*(x[40] - x[1]);
    for i in 2:40 loop
      x[i] + x[i]^3 = x[i - 1] + x[i - 1]^3;
    end for;
    // expect: value x[40] at 2 = -1.00005 +- 1e-6
    annotation(experiment(StopTime = 2));
  end AvoidedCrossing;

  model Leakage "A threshold far below the size that its operand once had"
    Real i(start = 1e-3, fixed = true);
    discrete Real first(start = -1, fixed = true), second(start = -1, fixed = true);
  equation
    der(i) = -i;
    when i < 1e-9 then
      first = time;
    end when;
    when i - 1e-15 < 0 then
      second = time;
    end when;
    // log(1e6) and log(1e12)
    // expect: value first at 40 = 13.8155106 +- 1e-3
    // expect: value second at 40 = 27.6310211 +- 1e-3
    annotation(experiment(StopTime = 40));
  end Leakage;

  model RunUp "A small vibration lasts while its shaft gains speed"
    Real a(start = 1e-4, fixed = true), b(start = 0, fixed = true);
    Real w1(start = 0, fixed = true), w2(start = 0, fixed = true);
    Real tau = 1e5*(a - b), amplitude = sqrt(tau^2 + 5e4*(w1 - w2)^2);
  equation
    der(a) = w1;
    der(b) = w2;
    der(w1) = 100 - tau;
    der(w2) = 100 + tau;
    // expect: value amplitude at 10 = 10 +- 2e-3
    annotation(experiment(StopTime = 10));
  end RunUp;

  model HighPowers "A polynomial of high degree is a pulse too"
    parameter Real n = 1000;
    Real p(start = 0, fixed = true), q(start = 0, fixed = true), r(start = 0, fixed = true);
  equation
    der(p) = sin(time)^1000;
    der(q) = max(0, sin(time - 0.5))^n;
    der(r) = sin(time)^20;
    // Each pulse of sin^n has the area pi*n!/(2^n*(n/2)!^2). There are 32 of them, and 16 positive ones.
    // expect: value p at 100.5 = 2.5358954 +- 1e-4
    // expect: value q at 100.5 = 1.2679477 +- 1e-4
    // expect: value r at 100.5 = 17.713260 +- 1e-3
    annotation(experiment(StopTime = 100.5));
  end HighPowers;

  model Bisection "A bump in a table that is searched by halves"
    function lookUp
      input Real t, x[:], v[:];
      output Real y;
    protected
      Integer low = 1, high = size(x, 1), middle;
    algorithm
      while high - low > 1 loop
        middle := div(low + high, 2);
        if x[middle] > t then
          high := middle;
        else
          low := middle;
        end if;
      end while;
      y := v[low] + (v[high] - v[low])*(t - x[low])/(x[high] - x[low]);
    end lookUp;
    Real q(start = 0, fixed = true);
  equation
    der(q) = lookUp(time, {0, 10, 20, 61.3, 61.301, 61.302, 80, 100}, {0, 0, 0, 0, 1000, 0, 0, 0});
    // expect: value q at 100 = 1 +- 1e-4
    annotation(experiment(StopTime = 100));
  end Bisection;

  model AtADate "The flank of a pulse is no pole, though the time is coarse"
    Real q(start = 0, fixed = true);
  equation
    der(q) = exp(-(time - 1700000050)^2);
    // expect: value q at 1700000100 = 1.7724539 +- 2e-4
    annotation(experiment(StartTime = 1700000000, StopTime = 1700000100));
  end AtADate;

  model WeakPole
    Real q(start = 0, fixed = true);
  equation
    der(q) = 1 + 1e-9/(time - 1.2345)^2;
    // expect: status 3
    // expect: says at time 1.2345
    annotation(experiment(StopTime = 3));
  end WeakPole;

  model OneHose "It serves two tanks that lose more than it brings, so its switches pile up at 6 s"
    Real a(start = 1, fixed = true), b(start = 2, fixed = true);
    Boolean fillsA(start = true, fixed = true);
  equation
    der(a) = (if fillsA then 1.5 else 0) - 1;
    der(b) = (if fillsA then 0 else 1.5) - 1;
    when b < 0 then
      fillsA = false;
    elsewhen a < 0 then
      fillsA = true;
    end when;
    // expect: status 3
    // expect: code chattering
    // expect: says at time 6
    annotation(experiment(StopTime = 10));
  end OneHose;

  model Rocking "Its impacts pile up at 9*sqrt(0.2) s"
    Real x(start = 0.1, fixed = true), v(start = 0, fixed = true);
  equation
    der(x) = v;
    der(v) = -sign(x);
    when {x < 0, x > 0} then
      reinit(v, 0.8*pre(v));
    end when;
    // expect: status 3
    // expect: says at time 4.0
    annotation(experiment(StopTime = 10));
  end Rocking;

  model ResetAtOnce "The reset switches its relation back, and the state then leaves on the free side"
    Real x(start = 0, fixed = true), v(start = 1, fixed = true);
  equation
    der(x) = v;
    der(v) = if time > 1 then -1e5 else 0;
    when x > 1 - 1e-9 then
      reinit(x, 1 - 1e-9);
      reinit(v, 1e-3);
    end when;
    // expect: value x at 2 = -49999 +- 0.01
    annotation(experiment(StopTime = 2));
  end ResetAtOnce;

  model StiffnessChanges "All is linear while the valve settles. Then the steps grow fast, and the Jacobian goes stale"
    Real valve(start = 0, fixed = true), T(start = 300, nominal = 300, fixed = true);
    Real miss = T - (300 + 0.3*valve^6);
  equation
    0.12*der(valve) = time/160 - valve;
    der(T) = 1.8*valve^5*der(valve) - (1 - 2/3*valve^6)*miss;
    // options: --solver radau
    // expect: value miss at 160 = 0 +- 1e-3
    annotation(experiment(StopTime = 160));
  end StiffnessChanges;

  model Vacuum "A type's nominal value may be far too large"
    type Pressure = Real(nominal = 1e5);
    Pressure p(start = 1e-4, fixed = true), rate(start = 0, fixed = true);
    Real stiff(start = 0, fixed = true);
  equation
    der(p) = 10*rate;
    der(rate) = -10*p;
    der(stiff) = 1e7*(1 - stiff);
    // 1e-4*cos(100)
    // expect: value p at 10 = 8.6231887e-5 +- 1e-7
    annotation(experiment(StopTime = 10));
  end Vacuum;

  model TinyOverdraft "Leaving a bound is noticed in any unit"
    Real c(start = 1e-12, fixed = true, min = 0);
  equation
    der(c) = -3e-12;
    // expect: says below its min
  end TinyOverdraft;

  model NoWindup "The condition that stops the integrator reads the rate that it sets to zero"
    Real x(start = 0, fixed = true), u = if time < 2 then 1 + time else -1, y = min(x + u/2, 1);
    Boolean held = y >= 1 and der(x) > 0;
  equation
    der(x) = if held then 0 else u;
    // The limit is reached where t^2 + 3*t = 1.
    // expect: value x at 1.5 = 0.3486122 +- 1e-6
    // expect: value x at 3 = -0.6513878 +- 1e-6
    annotation(experiment(StopTime = 3));
  end NoWindup;

  model RestingFlux "A state that is to start at rest is the last to take its start value"
    Real flux(start = 0.9), angle(start = 0.5);
  initial equation
    der(flux) = 0;
  equation
    der(flux) = cos(angle) - flux;
    der(angle) = 0;
    // expect: value angle at 0 = 0.5 +- 1e-12
    // expect: value flux at 0 = 0.8775826 +- 1e-6
  end RestingFlux;

  model LongFeeder "In a large loop too, the start values of what is nonlinear pick the root"
    constant Integer n = 60;
    Real node[n], line[n], v[n](each start = 1), i[n](each start = 1e-3);
  equation
    for k in 1:n loop
      line[k] = (if k < n then line[k + 1] else 0) + i[k];
      node[k] = (if k > 1 then node[k - 1] else 1) - 0.01*line[k];
      v[k] = node[k] - 1e-3*i[k];
      v[k]*i[k] = 1e-3*v[k]^2;
    end for;
    assert(v[n] > 0.98 and v[n] < 0.99, "the voltage has collapsed");
  end LongFeeder;
end Traps;
