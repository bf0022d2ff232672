package SmallLoops "Linear loops that generated code solves by itself between events"
  model MatrixChangesAtEvents
    Real k = if time < 0.3 then 1 elseif time < 0.6 then 5 else -2;
    Real x[30], y[30];
    Real z(start = 0, fixed = true);
  equation
    for i in 1:30 loop
      k*x[i] + 2*k*y[i] = i*time;
      3*k*x[i] - k*y[i] = 1;
      assert(abs(7*k*x[i] - (i*time + 2)) < 1e-12 and abs(7*k*y[i] - (3*i*time - 1)) < 1e-12, "Cramer's rule");
    end for;
    der(z) = 7*k*x[2];
    assert(abs(z - (time^2 + 2*time)) < 1e-4, "the integral of 2*time + 2");
    annotation (experiment(StopTime = 1));
  end MatrixChangesAtEvents;

  model DivisionByZeroIsPlaced
    // expect: status 3
    parameter Real k = 2;
    Real x, y, z;
  equation
    x + y = time;
    y - k*z = 1;
    x + z = 1/noEvent(max(0, sign(0.5 - time))); // expect: here
    annotation (experiment(StopTime = 1));
  end DivisionByZeroIsPlaced;
end SmallLoops;
