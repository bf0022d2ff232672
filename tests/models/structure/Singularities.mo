package Singularities "What is said of equations that have no unique solution"
  model Forgotten
    Real level(start = 1, fixed = true), volume;
    Real drain; // expect: here
  equation
    volume = 2*level;
    der(volume) = -drain;
    // expect: status 1
    // expect: code too-few-equations
    // expect: says 'drain'
  end Forgotten;

  model TwiceButForRounding "0.1 + 0.2 - 0.3 is no constraint on x"
    Real x(start = 1), a, b;
  equation
    der(x) = a;
    a + b = 0.3*x;
    a + b = 0.1*x + 0.2*x;
    // expect: status 1
    // expect: code singular
  end TwiceButForRounding;

  model Twice
    Real x, y;
  equation
    x = 2*time;
    y = 3*x;
    y = 3*x; // expect: here
    // expect: status 1
    // expect: code too-many-equations
  end Twice;

  model RightCountWrongEquations
    Real speed, torque;
  equation
    speed = 1;
    speed = 2*time;
    // expect: status 1
    // expect: code unsolvable
    // expect: says 'torque'
    // expect: says 'speed'
  end RightCountWrongEquations;

  model CircleOfAliases
    Real a, b;
  equation
    a = b;
    b = a;
    // expect: status 1
    // expect: code unsolvable
    // expect: says 'a'
  end CircleOfAliases;

  model ZeroFactor
    parameter Real k = 0;
    Real x;
  equation
    k*x = time;
    // expect: status 1
    // expect: says 'x'
    // expect: says 'k'
  end ZeroFactor;

  model SameConstraintTwice
    Real x, y, f, g;
  equation
    der(x) = f + 2*g;
    der(y) = 1 - 2*f - g;
    x = 2*y;
    2*x = 4*y;
    // expect: status 1
    // expect: code unsolvable
  end SameConstraintTwice;

  model TwoSpeedSources "The error is placed in this model, not in the library"
    Sheave.Rotational.Speed left(w = 1), right(w = 2); // expect: here
    Sheave.Rotational.Inertia shaft(J = 1);
  equation
    connect(left.flange, shaft.flange_a);
    connect(right.flange, shaft.flange_b);
    // expect: status 1
    // expect: says the components involved are
    // expect: says 'left'
    // expect: says 'right'
  end TwoSpeedSources;

  model LooseSource
    Sheave.Rotational.Torque motor(tau = 1);
    // expect: status 1
    // expect: says nothing is connected to 'motor.flange'
  end LooseSource;
end Singularities;
