package Branches "If-equations whose conditions vary, and whose branches determine different unknowns"
  model Exchanged
    Real x, y;
  equation
    if time < 0.5 then
      x = 1;
      2*y = time;
    else
      3*y = 6;
      x + y = time;
    end if;
    assert(abs(x - (if time < 0.5 then 1 else time - 2)) < 1e-9, "x");
    assert(abs(y - (if time < 0.5 then time/2 else 2)) < 1e-9, "y");
  end Exchanged;

  model Switch "Either the voltage or the current is zero"
    Real v, i, source = 1 + time;
  equation
    source = 2*i + v;
    if time < 0.5 then
      i = 0;
    else
      v = 0;
    end if;
    assert(abs(i - (if time < 0.5 then 0 else source/2)) < 1e-9, "current");
  end Switch;

  model Brake "Either the force or the acceleration is known"
    // expect: value w at 1 = 0.25 +- 1e-6
    // expect: value f at 0.9 = 3 +- 1e-9
    Real w(start = 0, fixed = true), a = der(w), f;
  equation
    2*a = 3 - f;
    if w < 0.25 then
      f = 2;
    else
      a = 0;
    end if;
  end Brake;

  model Nonlinear
    Real x(start = 1), y(start = 1);
  equation
    x + y = 3 + time;
    if time < 0.3 then
      x^3 = 8;
    elseif time < 0.6 then
      exp(y) = 1;
    else
      x = y;
    end if;
    assert(abs(x - (if time < 0.3 then 2 else if time < 0.6 then 3 + time else (3 + time)/2)) < 1e-6, "x");
  end Nonlinear;

  model OfSeveralTypes
    Real x;
    Integer n;
    Boolean b;
  equation
    if time < 0.5 then
      b = true;
      2*x = n;
      n = 3;
    else
      5 = n;
      false = b;
      n = x;
    end if;
    assert(if time < 0.5 then b and n == 3 and abs(x - 1.5) < 1e-12 else not b and abs(x - 5) < 1e-12, "values");
  end OfSeveralTypes;

  model OneBranchIsSingular
    // expect: status 3
    Real x;
  equation
    if time < 0.5 then
      x = 1;
    else
      time = 2;
    end if;
  end OneBranchIsSingular;
end Branches;
