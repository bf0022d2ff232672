package ContinuousStates "States of a state machine with der(), pre() and when-clauses"
  block Empty
  end Empty;

  partial model Ticking
    parameter String method = "ExplicitEuler";
    inner Real t = sample(time, Clock(Clock(1, 10), method));
  end Ticking;

  block Decay
    Real x(start = 1, fixed = true), loss = 2*x;
  equation
    2*der(x) = -loss;
  end Decay;

  partial model Paused "Active at the ticks 2 to 5, and from 8 on"
    extends Ticking;
    parameter Boolean again = false;
    Empty before, between;
    Decay decay;
    Real seen = decay.x;
  equation
    initialState(before);
    transition(before, decay, t > 0.15);
    transition(decay, between, t > 0.55 and t < 0.65);
    transition(between, decay, t > 0.75, reset = again);
  end Paused;

  model Euler "Each step is a factor of 0.9"
    extends Paused;
    // expect: value seen at 0.25 = 1 +- 0
    // expect: value seen at 0.55 = 0.729 +- 1e-12
    // expect: value seen at 0.75 = 0.729 +- 1e-12
    // expect: value seen at 0.95 = 0.59049 +- 1e-12
    // expect: silent
  end Euler;

  model Reset
    extends Paused(again = true);
    // expect: value seen at 0.75 = 0.729 +- 1e-12
    // expect: value seen at 0.85 = 1 +- 0
    // expect: value seen at 0.95 = 0.9 +- 1e-12
  end Reset;

  model Implicit "Each step is a factor of 1/1.1"
    extends Paused(method = "ImplicitEuler");
    // expect: value seen at 0.75 = 0.751314801 +- 1e-8
    // expect: value seen at 0.95 = 0.620921323 +- 1e-8
  end Implicit;

  model RungeKutta "Each step is a factor of 0.9048375"
    extends Paused(method = "ExplicitRungeKutta4");
    // expect: value seen at 0.75 = 0.740818422 +- 1e-8
    // expect: value seen at 0.95 = 0.606530934 +- 1e-8
  end RungeKutta;

  model BySolver "Only between two ticks at which it is active"
    extends Paused(method = "External");
    // expect: value seen at 0.75 = 0.740818221 +- 1e-5
    // expect: value seen at 0.95 = 0.670320046 +- 1e-5
  end BySolver;

  model InitialEquation "It holds when the state starts"
    extends Ticking;
    block Lag
      outer input Real t;
      Real x;
    initial equation
      der(x) = 0;
    equation
      der(3*x) = 3*(t - x);
    end Lag;
    Empty before;
    Lag lag;
  equation
    initialState(before);
    transition(before, lag, t > 0.45);
    // expect: value lag.x at 0.55 = 0.5 +- 1e-12
    // expect: value lag.x at 0.75 = 0.51 +- 1e-12
  end InitialEquation;

  model Modes "Two states give the derivative of one variable, and a third leaves it"
    extends Ticking;
    block Move
      parameter Real speed;
      outer output Real s;
    equation
      der(s) = speed;
    end Move;
    inner Real s(start = 2, fixed = true);
    Move up(speed = 1), down(speed = -3);
    Empty rest;
  equation
    initialState(up);
    transition(up, down, s > 2.35, immediate = false);
    transition(down, rest, t > 0.85);
    // expect: value s at 0.55 = 2.5 +- 1e-12
    // expect: value s at 1 = 1.6 +- 1e-12
  end Modes;

  model NestedModes "The machine inside a state integrates that state's variable"
    extends Ticking(method = "ImplicitEuler");
    block Move
      parameter Real speed;
      outer output Real s;
    equation
      der(s) = speed;
    end Move;
    block Trip
      outer input Real t;
      inner Real s(start = 2, fixed = true);
      Move up(speed = 1), down(speed = -3);
    equation
      initialState(up);
      transition(up, down, t > 0.25);
    end Trip;
    Trip trip;
  equation
    initialState(trip);
    transition(trip, trip, t > 0.55 and t < 0.65);
    // expect: value trip.s at 0.55 = 1.3 +- 1e-12
    // expect: value trip.s at 0.65 = 2 +- 1e-12
    // expect: value trip.s at 0.85 = 1.4 +- 1e-12
  end NestedModes;

  block Counting
    outer input Real t;
    Boolean high = sin(20*t) > 0.1 "At the ticks 1, 4, 7 and 10";
    Integer rises(start = 0, fixed = true), written(start = 0, fixed = true), pulses(start = 0, fixed = true);
    discrete Real since;
  equation
    when high then
      rises = pre(rises) + 1;
    end when;
    when initial() then
      since = t;
    end when;
    when sample(0, 0.1) then
      pulses = pre(pulses) + 1;
    end when;
  algorithm
    when high then
      written := written + 1;
    end when;
  end Counting;

  model WhenClauses "Suspended at the ticks 2 to 5. It was high before, but not at tick 6"
    extends Ticking;
    parameter Boolean again = false;
    Counting c;
    Empty pause;
  equation
    initialState(c);
    transition(c, pause, t > 0.15 and t < 0.25);
    transition(pause, c, t > 0.55, reset = again);
    // expect: value c.rises at 0.55 = 1 +- 0
    // expect: value c.rises at 0.75 = 2 +- 0
    // expect: value c.written at 0.75 = 2 +- 0
    // expect: value c.pulses at 0.75 = 4 +- 0
    // expect: value c.since at 0.75 = 0 +- 0
  end WhenClauses;

  model WhenClausesReset "A condition that is true at a reset has not risen, as at initialisation"
    extends Ticking;
    Counting c;
    Empty pause;
  equation
    initialState(c);
    transition(c, pause, t > 0.15 and t < 0.25);
    transition(pause, c, t > 0.35);
    // expect: value c.rises at 0.45 = 0 +- 0
    // expect: value c.rises at 0.75 = 1 +- 0
    // expect: value c.written at 0.75 = 1 +- 0
    // expect: value c.pulses at 0.75 = 4 +- 0
    // expect: value c.since at 0.75 = 0.4 +- 1e-12
  end WhenClausesReset;

  model Sawtooth
    extends Ticking(method = "ExplicitMidPoint2");
    block Rise
      Real x(start = 0, fixed = true);
    equation
      der(x) = 1;
      when x > 0.25 then
        reinit(x, 0);
      end when;
    end Rise;
    Empty before;
    Rise rise;
  equation
    initialState(before);
    transition(before, rise, t > 0.15);
    // expect: value rise.x at 0.55 = 0.3 +- 1e-12
    // expect: value rise.x at 0.75 = 0.2 +- 1e-12
  end Sawtooth;

  model OneState "Branches, and a variable from outside the state"
    extends Ticking;
    block Choose
      outer input Real t;
      outer output Integer n;
    equation
      when t > 0.25 then
        if t > 0.5 then
          n = 1;
        else
          n = 2;
        end if;
      elsewhen t > 0.65 then
        n = pre(n) + 5;
      end when;
    end Choose;
    inner Integer n(start = 9);
    Choose choose;
  equation
    initialState(choose);
    // expect: value n at 0.25 = 9 +- 0
    // expect: value n at 0.65 = 2 +- 0
    // expect: value n at 0.75 = 7 +- 0
    // expect: silent
  end OneState;

  model NeedsMethod
    block Once
      Real t = sample(time, Clock(0.1));
      Boolean done(start = false, fixed = true);
    equation
      when t > 0.5 then
        done = true;
      end when;
    end Once;
    Once once;
  equation
    initialState(once);
    // expect: status 1
    // expect: says this 'when' is in a clocked equation, whose clock has no solver method
  end NeedsMethod;

  model Constrained
    extends Ticking;
    block Follow
      outer input Real t;
      Real x, v;
    equation
      der(x) = v;
      x = t; // expect: here
    end Follow;
    Follow follow;
  equation
    initialState(follow);
    // expect: status 4
    // expect: code unsupported
  end Constrained;

  model BoundInput "An input's value from outside holds while its state is suspended, as a connection does"
    block Copy
      input Real u;
      Real y = u;
    end Copy;
    Real t = sample(time, Clock(0.1));
    Empty before;
    Copy copy(u = t);
  equation
    initialState(before);
    transition(before, copy, copy.u > 0.45);
    // expect: value copy.u at 0.35 = 0.3 +- 1e-12
    // expect: value copy.y at 0.45 = 0 +- 0
    // expect: value copy.y at 0.55 = 0.5 +- 1e-12
  end BoundInput;
end ContinuousStates;
