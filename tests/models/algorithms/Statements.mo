package Statements "Algorithm sections of models (specification 11)"
  model InOrder
    Real x;
    Real y;
    // expect: value x at 1 = 6 +- 1e-9
    // expect: value y at 1 = 2 +- 1e-9
  algorithm
    x := time;
    y := x + 1;
    x := 3*y;
  end InOrder;

  model WholeArrayIsDetermined "An element that is not assigned has its start value"
    Real x[3](start = {7, 8, 9});
    // expect: value x[2] at 1 = 1 +- 1e-9
    // expect: value x[3] at 1 = 9 +- 1e-9
  algorithm
    x[2] := time;
  end WholeArrayIsDetermined;

  model Loops
    parameter Real weights[3] = {1, 2, 4};
    Real total;
    Real rows;
    // expect: value total at 1 = 17 +- 1e-9
    // expect: value rows at 1 = 14 +- 1e-9
  algorithm
    total := 0;
    for i loop
      total := total + i*weights[i]*time;
    end for;
    rows := 0;
    for row in [1, 2; 3, 4; 5, 6] loop
      if row[1] > 4 then
        break;
      end if;
      rows := rows + row[1]*row[2]*time;
    end for;
  end Loops;

  model Counter
    Integer count(start = 0, fixed = true);
    // expect: value count at 0.7 = 3 +- 0
    // expect: value count at 1 = 1 +- 0
  algorithm
    when time > 0.8 then
      count := 0;
    elsewhen sample(0.1, 0.25) then
      count := count + 1;
    end when;
  end Counter;

  model InitialAlgorithm
    parameter Real rate(fixed = false);
    Real x;
    // expect: value x at 1 = 9 +- 1e-6
  initial algorithm
    rate := 3;
    x := 2*rate;
  equation
    der(x) = rate;
  end InitialAlgorithm;

  model AssignedIterator
    Real x;
    // expect: status 1
    // expect: says it is an iterator
  algorithm
    for i in 1:2 loop
      i := 3;  // expect: here
      x := i;
    end for;
  end AssignedIterator;

  model AssignedParameter
    parameter Real p = 1;
    // expect: status 1
    // expect: code variability
  algorithm
    p := 2;  // expect: here
  end AssignedParameter;

  model IntegerWithoutAnEvent
    Integer n;
    // expect: status 1
    // expect: says a condition for assigning 'n'
  algorithm
    n := 0;
    if noEvent(time > 0.5) then  // expect: here
      n := 1;
    end if;
  end IntegerWithoutAnEvent;

  model WhenInALoop
    Integer n[2];
    // expect: status 1
    // expect: code when
  algorithm
    for i in 1:2 loop
      when time > i then  // expect: here
        n[i] := 1;
      end when;
    end for;
  end WhenInALoop;

  model GrowingSlices
    Real x[3];
    Real none[0];
    // expect: value x[1] at 1 = 1 +- 1e-9
    // expect: value x[3] at 1 = 3 +- 1e-9
  algorithm
    for i in 3:-1:1 loop
      x[1:i] := fill(i*time, i);
    end for;
    for i in 1:size(none, 1) loop
      none[i] := 1;
    end for;
  end GrowingSlices;

  model StatementsThatNeverRun "Their variables are still the section's, and keep their start values"
    parameter Integer n = 0;
    parameter Real c[n] = ones(n);
    Real total(start = 4);
    Real first(start = 5);
    // expect: value total at 1 = 4 +- 0
    // expect: value first at 1 = 5 +- 0
  algorithm
    for i in 1:n loop
      total := total + c[i];
    end for;
    if n > 0 then
      first := c[1];
    end if;
  end StatementsThatNeverRun;

  model SlicesOfVaryingLength
    Integer n = 1 + integer(2.5*time);
    Real share[4];
    // expect: value share[2] at 0.5 = 0.5 +- 1e-9
    // expect: value share[3] at 0.5 = 0.5 +- 1e-9
    // expect: value share[4] at 0.5 = 0 +- 0
    // expect: value share[4] at 1 = 0.333333333 +- 1e-8
  algorithm
    share := zeros(4);
    share[1:n] := fill(1/n, n);
    share[2:n + 1] := share[1:n];
  end SlicesOfVaryingLength;
end Statements;
