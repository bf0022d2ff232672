package SmallStates "States far below 1 that have no nominal value, and rounding noise that looks like them"
  model Oscillator "Ten periods with an amplitude of a nanometre"
    parameter Real w = 2*3.141592653589793*100;
    Real x(start = 1e-9, fixed = true), v(start = 0, fixed = true);
  equation
    der(x) = v;
    der(v) = -w^2*x;
    assert(noEvent(abs(x - 1e-9*cos(w*time)) < 1e-11), "the amplitude or the phase has drifted");
    annotation(experiment(StopTime = 0.1));
  end Oscillator;

  model BesideLargeState "A trace decays quickly, and heats a tank that cools slowly"
    Real trace(start = 2e-11, fixed = true), T(start = 300, fixed = true);
  equation
    der(trace) = -200*trace;
    der(T) = trace - 0.01*T;
    // expect: value trace at 0.01 = 2.7067057e-12 +- 3e-15
  end BesideLargeState;

  model Seed "A trace grows on a large supply, and long implicit steps would damp it instead"
    Real x(start = 1e-8, fixed = true), supply(start = 1, fixed = true);
  equation
    der(x) = 10*x*supply;
    der(supply) = -der(x);
    // The logistic curve, 1/(1 + 1e8*exp(-10*time)).
    // expect: value x at 2 = 0.829108 +- 1e-3
    // expect: value x at 1000 = 1 +- 1e-5
    annotation(experiment(StopTime = 1000));
  end Seed;

  model StruckAtRest "A nanonewton comes on at time 0.5, and the body rings about its new place"
    parameter Real w = 300;
    Real x(start = 0, fixed = true), v(start = 0, fixed = true);
  equation
    der(x) = v;
    der(v) = (if time < 0.5 then 0 else 1e-9) - w^2*x;
    assert(noEvent(abs(w^2*x - 1e-9*(1 - cos(w*max(time - 0.5, 0)))) < 2e-11), "the ringing is wrong");
  end StruckAtRest;

  partial model Crystal "A hundred volts, which are a state, stretch it by ten nanometres, and it rings"
    parameter Real w = 6000, from = 0;
    Real u(start = 100, fixed = true), x(start = 0, fixed = true), v(start = 0, fixed = true), stretch;
  equation
    der(u) = -1e-6*u;
    der(x) = v;
    der(v) = w^2*(stretch - x);
    assert(noEvent(time > from + 0.01 or abs(1e8*x - 1 + cos(w*max(time - from, 0))) < 0.02), "the ringing is wrong");
  end Crystal;

  model DrivenByLargeState "A long run must not loosen the tolerance"
    extends Crystal(stretch = 1e-10*u);
    annotation(experiment(StopTime = 2, Interval = 1e-3));
  end DrivenByLargeState;

  model DrivenAfterAnEvent
    extends Crystal(from = 0.1, stretch = if time > from then 1e-12*u^2 else 0);
    annotation(experiment(StopTime = 0.2));
  end DrivenAfterAnEvent;

  model CouplingGrows "The gain starts tiny and ends large, and the steps must not chase the difference that it brings"
    Real a(start = 1, fixed = true), b(start = 3, fixed = true), x(start = 0, fixed = true);
  equation
    der(a) = -a;
    der(b) = -b;
    der(x) = (1e-9 + 1e3*time^4)*(3*a - b);
    assert(noEvent(abs(x) < 1e-9), "the noise has grown");
    // expect: stat steps <= 300
  end CouplingGrows;

  model Charge "A picofarad follows a sine through a gigaohm, 45 degrees behind it"
    Real q(start = 0, fixed = true), u = q/1e-12;
  equation
    1e9*der(q) = sin(1000*time) - u;
    assert(noEvent(abs(u - (sin(1000*time) - cos(1000*time) + exp(-1000*time))/2) < 1e-3), "wrong voltage");
  end Charge;

  model Bounce "A fall of a nanometre takes 1 s, and the rebound at half the speed takes as long again"
    Real h(start = 1e-9, fixed = true), v(start = 0, fixed = true);
    discrete Real landed(start = 0, fixed = true);
  equation
    der(h) = v;
    der(v) = -2e-9;
    when h < 0 then
      reinit(v, -0.5*pre(v));
      landed = time;
    end when;
    // expect: value landed at 1.5 = 1 +- 1e-4
    // expect: value landed at 2.2 = 2 +- 2e-4
    annotation(experiment(StopTime = 2.2));
  end Bounce;

  model Noise "The sum of three phases is zero but for rounding, which the steps must not chase"
    parameter Real amplitude = 1e6;
    Real x(start = 0, fixed = true);
  equation
    der(x) = sum(amplitude*sin(31.4*time + 2*3.141592653589793*k/3) for k in 0:2);
    assert(noEvent(abs(x) < 1e-6), "the noise has grown");
    // expect: stat steps <= 600
  end Noise;

  model JumpAtRest "No step is short enough for a jump without an event, to the tolerance of a state that is zero"
    Real x(start = 0, fixed = true), small(start = 1e-9, fixed = true);
  equation
    der(x) = noEvent(if time < 50 then 0 else 1);
    der(small) = if time < 60 then 0 else -5*small;
    // expect: value x at 100 = 50 +- 1e-4
    // expect: value small at 60.2 = 3.6787944e-10 +- 3e-13
    annotation(experiment(StopTime = 100));
  end JumpAtRest;

  model StruckAfterAJump "What was done for the state that jumped does not spoil those that were at rest beside it"
    extends StruckAtRest;
    Real clock(start = 0, fixed = true), other(start = 0, fixed = true);
  equation
    der(clock) = 2*time;
    der(other) = noEvent(if clock < 0.1 then 0 else 1e3);
    // expect: value other at 1 = 683.772 +- 0.01
  end StruckAfterAJump;
end SmallStates;
