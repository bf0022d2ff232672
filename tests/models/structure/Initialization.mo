package Initialization "The initial system (specification 8.6)"
  model SteadyState
    Real x(start = 7), y(start = 1);
  initial equation
    der(x) = 0;
    der(y) = 0;
  equation
    der(x) = 4 - y^2;
    der(y) = x - 3*y;
    // expect: value x at 0 = 6 +- 1e-8
    // expect: silent
  end SteadyState;

  model FreeParameter "Found backwards through a parameter that depends on it"
    parameter Real a(fixed = false), b = 2*a + 1;
    Real x(start = b, fixed = true);
  initial equation
    der(x) = -5;
  equation
    der(x) = -x;
    // expect: value a at 0 = 2 +- 1e-12
  end FreeParameter;

  model WhenVariableFromEquation
    discrete Real held;
    Real x(start = 3);
  initial equation
    held = 2*x;
  equation
    der(x) = 0;
    when time > 0.5 then
      held = pre(held) + 1;
    end when;
    // expect: value held at 1 = 7 +- 1e-12
    // expect: code start-value
    // expect: says 'x'
    // expect: never says 'held'
  end WhenVariableFromEquation;

  model AlgorithmThatNeverAssigns
    parameter Integer n = 0;
    Integer seed;
  initial algorithm
    seed := 7;
  algorithm
    if n > 0 then
      seed := seed + 1;
    end if;
    // expect: value seed at 1 = 7 +- 0
  end AlgorithmThatNeverAssigns;

  model ThroughAnAlgorithm "The second when-statement reads what the first one holds"
    discrete Real wait, due;
  initial equation
    wait = 2;
    due = 1 + wait;
  algorithm
    when time > 2 then
      wait := 5;
    end when;
    when time > 0.5 then
      due := due + wait;
    end when;
    // expect: value due at 1 = 5 +- 0
  end ThroughAnAlgorithm;

  model RedundantButConsistent
    Real a(start = 2, fixed = true), b(start = 1, fixed = true);
  equation
    der(a) + der(b) = 3;
    a = 2*b;
    // expect: value a at 1 = 4 +- 1e-6
  end RedundantButConsistent;

  model Conflict
    Real a(start = 2, fixed = true);
    Real b(start = 5, fixed = true); // expect: here
  equation
    der(a) + der(b) = 3;
    a = 2*b;
    // expect: status 1
    // expect: code initial-conflict
    // expect: says 'a'
    // expect: says 'b'
  end Conflict;

  model ConflictOfAliases
    Real a(start = 2, fixed = true), b(start = 2, fixed = true);
  equation
    der(a) = 1;
    a = -b;
    // expect: status 1
    // expect: code initial-conflict
  end ConflictOfAliases;

  model GuessPicksRoot "The guess is on the variable that the loop must iterate on"
    Real x, y(start = -3);
  equation
    x = y + 1;
    x + y^2 = 7;
    // expect: value y at 0 = -3 +- 1e-9
  end GuessPicksRoot;

  model ParameterOutOfBounds
    parameter Real mass(min = 0) = -1; // expect: here
    // expect: says 'mass' is -1, but its min is 0
  end ParameterOutOfBounds;

  model CircularParameters
    parameter Real a = b + 1; // expect: here
    parameter Real b = 2*a;
    // expect: status 1
    // expect: code cycle
  end CircularParameters;

  model TinyConflict "Two charges that must be equal, and differ twofold"
    Real q1(start = 1e-10, fixed = true), q2(start = 2e-10, fixed = true);
  equation
    der(q1) + der(q2) = 1e-9;
    q1 = q2;
    // expect: status 1
    // expect: code initial-conflict
  end TinyConflict;
end Initialization;
