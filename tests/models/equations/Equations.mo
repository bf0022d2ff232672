package Equations "For-, if- and when-equations (specification 8)"
  model Loops
    Real x[2, 3];
    Real y[2];
    // expect: value x[2,3] at 1 = 23 +- 1e-9
    // expect: value y[2] at 1 = 8 +- 1e-9
  equation
    for i, j loop
      x[i, j] = 10*i + j*time;
    end for;
    for pair in [1, 7; 2, 8] loop
      y[pair[1]] = pair[2]*time;
    end for;
  end Loops;

  model ParameterChoosesTheEquations "The branches differ in their number of equations"
    parameter Integer n = 2;
    Real x[n];
    // options: --set n=1
    // expect: value x[1] at 1 = 5 +- 1e-9
  equation
    if n == 1 then
      x[1] = 5*time;
    else
      x[1] = 1;
      x[2] = 2;
    end if;
  end ParameterChoosesTheEquations;

  model ParameterChoosesAFormula
    parameter Real k = 0.5;
    Real x(start = 1, fixed = true);
    // options: --set k=2
    // expect: value x at 1 = 0.135335283 +- 1e-5
  equation
    if k > 1 then
      der(x) = -k*x;
    else
      der(x) = -x;
    end if;
  end ParameterChoosesAFormula;

  model VaryingCondition "The branches give their equations in different orders and forms"
    Real a;
    Real b;
    // expect: value a at 0.25 = 1 +- 1e-9
    // expect: value b at 0.25 = 2 +- 1e-9
    // expect: value a at 1 = 3 +- 1e-9
    // expect: value b at 1 = 4 +- 1e-9
  equation
    if time < 0.5 then
      a = 1;
      b = 2;
    else
      a + b = 7;
      3 = a;
    end if;
  end VaryingCondition;

  model WhenWithAVector
    Integer count(start = 0, fixed = true);
    discrete Real last(start = 0, fixed = true);
    // expect: value count at 1 = 2 +- 0
    // expect: value last at 1 = 0.6 +- 1e-9
  equation
    when {time > 0.3, time > 0.6} then
      count = pre(count) + 1;
      if count > 1 then
        last = time;
      else
        last = -1;
      end if;
    end when;
  end WhenWithAVector;

  model BranchesDiffer
    Real a;
    Real b;
    // expect: status 1
    // expect: says have 2 and 1 equations
  equation
    if time < 0.5 then  // expect: here
      a = 1;
      b = 2;
    else
      a = b;
    end if;
  end BranchesDiffer;

  model ExpressionOnTheLeft
    Real x;
    // expect: status 1
    // expect: code when
  equation
    when time > 0.5 then
      2*x = 1;  // expect: here
    end when;
  end ExpressionOnTheLeft;

  model VaryingRange
    Integer n = integer(time);
    Real x;
    // expect: status 1
    // expect: says the range of a for-equation
  equation
    for i in 1:n loop  // expect: here
      x = i;
    end for;
  end VaryingRange;

  model ReinitOutsideWhen
    Real x(start = 0, fixed = true);
    // expect: status 1
    // expect: code misplaced
  equation
    der(x) = 1;
    reinit(x, 0);  // expect: here
  end ReinitOutsideWhen;

  model WhenReachesIntoASubmodel
    model Part
      Real level;
    end Part;
    Part part;
    // expect: status 1
    // expect: says 'part.level' belongs to the model 'part'
  equation
    when time > 0.5 then  // expect: here
      part.level = 1;
    end when;
  end WhenReachesIntoASubmodel;

  model DiscreteInput "The when-clause is where its value comes from"
    block Doubler
      discrete input Real u;
      output Real y = 2*u;
    end Doubler;
    discrete Real level(start = 0, fixed = true);
    Doubler doubler(u = level);
    // expect: value doubler.y at 1 = 6 +- 0
  equation
    when time > 0.5 then
      level = 3;
    end when;
  end DiscreteInput;

  model DiscreteWithoutWhen
    discrete Real level = 1;  // expect: here
    // expect: status 1
    // expect: says must be assigned in a when-clause
  end DiscreteWithoutWhen;

  model EmptyArrays
    Integer n[0];
    Boolean changed[0] = change(n);
    Real y = time + sum(pre(n));
    // expect: value y at 1 = 1 +- 1e-9
  end EmptyArrays;

  model WarningHidesNoError "The second equation also gets a warning, about pre()"
    Integer n(start = 0, fixed = true);
  equation
    when time > 0.2 then
      n = 1;
    end when;
    when time > 0.5 then
      n = n + 1;
    end when;
    // expect: status 1
    // expect: says two when-clauses
  end WarningHidesNoError;
end Equations;
