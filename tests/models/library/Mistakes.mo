package Mistakes "What a newcomer to the library gets wrong is reported at their own line"
  model ShortClassName
    // expect: status 1
    // expect: says the library has 'Sheave.Rotational.Inertia'
    Inertia rotor(J = 1); // expect: here
  end ShortClassName;

  model ShortLiteral
    // expect: status 1
    // expect: says the library has 'Sheave.Drives.Types.BeltType.Flat'
    Sheave.Drives.BeltDrive belt(belt_type = Flat); // expect: here
  end ShortLiteral;

  model ParameterLeftOut
    // expect: status 1
    // expect: code missing-value
    Sheave.Rotational.Inertia rotor; // expect: here
  end ParameterLeftOut;

  model ValueForStart
    // expect: status 1
    // expect: says for a starting value, write w(start = ..., fixed = true)
    Sheave.Rotational.Inertia rotor(J = 1, w = 10); // expect: here
  end ValueForStart;

  model InputGivenTwice
    // expect: status 1
    // expect: says the input 'motor.tau' is both connected and given a value
    Sheave.Signals.Step step;
    Sheave.Rotational.Torque motor(tau = 1); // expect: here
    Sheave.Rotational.Fixed housing;
  equation
    connect(step.y, motor.tau);
    connect(motor.flange, housing.flange);
  end InputGivenTwice;

  model SpeedsThatDisagree
    // expect: status 1
    // expect: code initial-conflict
    Sheave.Rotational.Inertia a(J = 1, phi(fixed = true), w(start = 10, fixed = true));
    Sheave.Rotational.Inertia b(J = 1, w(start = 0, fixed = true)); // expect: here
  equation
    connect(a.flange_b, b.flange_a);
  end SpeedsThatDisagree;

  model MisspeltStopTime
    // expect: says did you mean 'StopTime'?
    // expect: never says Algorithm
    Real x = time;
    annotation(experiment(stopTime = 5, __Tool_Algorithm = "Euler")); // expect: here
  end MisspeltStopTime;
end Mistakes;
