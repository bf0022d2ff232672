package Loops "Blocks that must be solved together"
  model Ladder "Torn at one end alone, rounding errors would grow by 2.6 at each rung. It tends to the golden ratio"
    parameter Integer n = 300;
    Real v[n];
  equation
    v[1] = 1 + time;
    for k in 2:n - 1 loop
      v[k - 1] - 3*v[k] + v[k + 1] = 0;
    end for;
    v[n] = 0;
    // expect: value v[2] at 1 = 0.7639320225002103 +- 1e-9
  end Ladder;

  model CoefficientThroughZero "The loop is regular although k passes zero"
    Real k = time - 0.5, x, y;
  equation
    k*x + y = 1;
    x - k*y = 2;
    // expect: value x at 0.5 = 2 +- 1e-12
    // expect: value y at 1 = 0 +- 1e-12
  end CoefficientThroughZero;

  model LongSum "Each x[i] is i - total/1000"
    parameter Integer n = 1000;
    Real x[n], total;
  equation
    total = sum(x);
    for i in 1:n loop
      x[i] = i - total/n;
    end for;
    // expect: value total at 1 = 250250 +- 1e-6
  end LongSum;

  model Diode
    Real s, v, i;
    Boolean off;
  equation
    off = s < 0;
    v = if off then s else 0;
    i = if off then 0 else s;
    time - 0.5 = v + 2*i;
    // expect: value v at 0.2 = -0.3 +- 1e-12
    // expect: value i at 1 = 0.25 +- 1e-12
  end Diode;

  model GuardedRelation "The inner relation's operand has no value while the outer is false"
    Real x = time - 0.25;
    Real y = if x > 0.05 then (if log(x) > log(0.5) then 2 else 1) else 0;
    // expect: value y at 0.7 = 1 +- 0
    // expect: value y at 0.8 = 2 +- 0
  end GuardedRelation;
end Loops;
