package Algorithms "The algorithm sections of models"
  model StatementsSeeEarlierOnes
    Real x(start = 3), y;
  algorithm
    y := x;
    x := time;
    x := x*x + y;
  equation
    assert(abs(x - time^2 - 3) < 1e-12 and abs(y - 3) < 1e-12, "a continuous output begins as its start value");
  end StatementsSeeEarlierOnes;

  model SolvedForItsInput
    Real u(start = 1), y;
  algorithm
    y := 2*u;
    y := y^3;
  equation
    y = (1 + time)^3;
    assert(abs(u - (1 + time)/2) < 1e-6, "input");
  end SolvedForItsInput;

  model Differentiated
    Real s, v = der(s);
  algorithm
    s := 0;
    for k in 1:3 loop
      s := s*time + k;
    end for;
  equation
    assert(abs(v - 2*time - 2) < 1e-12, "slope");
  end Differentiated;

  model EventsInALoop
    // expect: value area at 1 = 1.5 +- 1e-8
    parameter Real limits[:] = {0.25, 0.5, 0.75};
    Integer passed;
    Real area(start = 0, fixed = true);
  algorithm
    passed := 0;
    for limit in limits loop
      if time < limit then
        break;
      end if;
      passed := passed + 1;
    end for;
  equation
    der(area) = passed;
  end EventsInALoop;

  model While
    Real root;
  algorithm
    root := 2;
    while noEvent(abs(root^2 - 1 - time) > 1e-13) loop
      root := (root + (1 + time)/root)/2;
    end while;
  equation
    assert(abs(root - sqrt(1 + time)) < 1e-12, "root");
  end While;

  model EventsInALoopWhoseRangeVaries
    // expect: value area at 1 = 1.1 +- 1e-7
    Real x[2] = {time - 0.3, time - 0.6}, area(start = 0, fixed = true);
    Integer positive;
  algorithm
    positive := 0;
    for i in 1:1 + integer(time + 0.8) loop
      if x[i] > 0 then
        positive := positive + 1;
      end if;
    end for;
  equation
    der(area) = positive;
  end EventsInALoopWhoseRangeVaries;

  model WhileCounts
    // expect: value area at 1 = 1.8 +- 1e-7
    Real rest, area(start = 0, fixed = true);
    Integer whole;
  algorithm
    rest := 4*time + 0.3;
    whole := 0;
    while rest > 1 loop
      rest := rest - 1;
      whole := whole + 1;
    end while;
  equation
    der(area) = whole;
  end WhileCounts;

  model RingBuffer "A varying subscript assigns one element and keeps the others"
    // expect: value samples[1] at 1 = 0.75 +- 1e-9
    // expect: value samples[2] at 1 = 0.95 +- 1e-9
    // expect: value samples[3] at 1 = 0.55 +- 1e-9
    discrete Real samples[3](each start = 0, each fixed = true);
    Integer at(start = 0, fixed = true);
  algorithm
    when sample(0.15, 0.2) then
      at := mod(at, 3) + 1;
      samples[at] := time;
    end when;
  end RingBuffer;

  model SubscriptOutOfRange
    // expect: status 3
    // expect: says out of range
    Real x[2];
  algorithm
    x[1 + integer(3*time)] := 1; // expect: here
  end SubscriptOutOfRange;

  model FirstBranchWins "But of two when-statements the last"
    // expect: value n at 0.6 = 1 +- 0
    // expect: value m at 0.6 = 2 +- 0
    Integer n(start = 0, fixed = true), m(start = 0, fixed = true);
  algorithm
    when time > 0.5 then
      n := 1;
      m := 1;
    elsewhen time > 0.5 then
      n := 2;
    end when;
    when time > 0.5 then
      m := 2;
    end when;
  end FirstBranchWins;

  model Initial
    parameter Real total(fixed = false);
    Real x;
    Integer n;
  initial algorithm
    total := 0;
    for k in 1:4 loop
      total := total + k;
    end for;
    x := total/2;
    n := 7;
  equation
    der(x) = total;
    when time > 0.5 then
      n = pre(n) + 1;
    end when;
    assert(abs(x - 5 - 10*time) < 1e-6 and (n == 7 or time >= 0.5), "first values");
  end Initial;

  model GuardProtectsItsBranch
    Real y;
  algorithm
    y := 0;
    if noEvent(time > 0.5) then
      y := sqrt(time - 0.5);
      y := y*y;
    end if;
  equation
    assert(abs(y - max(0, time - 0.5)) < 1e-12, "value");
  end GuardProtectsItsBranch;

  model AssignedInTwoWhens
    // expect: status 1
    // expect: code when
    // expect: says 'x' is assigned in two when-clauses
    Real x, y;
  equation
    when time > 0.2 then
      x = 1;
    end when;
    when time > 0.4 then
      x = y; // expect: here
    end when;
  end AssignedInTwoWhens;

  model InitialAlgorithmAppends "The when-clause makes pre(n) equal to n, so n must begin from its start value"
    Integer n(start = 2);
  initial algorithm
    n := n + 5;
  algorithm
    when time > 0.5 then
      n := n + 1;
    end when;
    // expect: value n at 0.25 = 7 +- 0
    // expect: value n at 1 = 8 +- 0
  end InitialAlgorithmAppends;
end Algorithms;
