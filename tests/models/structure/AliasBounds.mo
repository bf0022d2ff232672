package AliasBounds "A set of aliases lies within the bounds of all its members. The roots are 1 and 3"
  model GreatestMin
    Real a(start = 1.2, min = 0), b(min = 2);
  equation
    a = b;
    (a - 1)*(a - 3) = 0;
    // expect: value a at 1 = 3 +- 1e-8
  end GreatestMin;

  model LeastMax
    Real a(start = 2.5, max = 5), b(max = 2);
  equation
    a = b;
    (a - 1)*(a - 3) = 0;
    // expect: value a at 1 = 1 +- 1e-8
  end LeastMax;

  model Negated
    Real a(start = 1.2, min = 0), b(max = -2);
  equation
    a + b = 0;
    (a - 1)*(a - 3) = 0;
    // expect: value a at 1 = 3 +- 1e-8
  end Negated;

  model SetLater "Each bound is the looser one until it is set"
    parameter Real least = -1, most = 6;
    Real a(start = 1.2, min = 0), b(min = least), c(start = 2.5, max = 5), d(min = -most);
  equation
    a = b;
    (a - 1)*(a - 3) = 0;
    c = -d;
    (c - 1)*(c - 3) = 0;
    // options: --set least=2 --set most=2
    // expect: value a at 1 = 3 +- 1e-8
    // expect: value c at 1 = 1 +- 1e-8
  end SetLater;

  model LoosenedLater
    parameter Real least = 2;
    Real a(start = 1.2, min = 0), b(min = least);
  equation
    a = b;
    (a - 1)*(a - 3) = 0;
    // options: --set least=-1
    // expect: value a at 1 = 1 +- 1e-8
  end LoosenedLater;

  model Many
    parameter Real least = 0;
    Real x[500](each start = 1.2, min = {least*i/500 for i in 1:500});
  equation
    x[2:end] = x[1:end - 1];
    (x[1] - 1)*(x[1] - 3) = 0;
    // options: --set least=2
    // expect: value x[1] at 1 = 3 +- 1e-8
  end Many;

  model NoStartValue "The value closest to zero within both bounds stands in"
    Real a(min = 1), b(min = 2);
  equation
    a = b;
    der(a) = 1;
    // expect: value a at 1 = 3 +- 1e-8
  end NoStartValue;

  model BoundsWithoutValues "Neither 1/0 nor the guess for a free parameter is a bound"
    parameter Real k = 0, free(start = 2, fixed = false);
    Real a(start = 1.2, min = 0, max = 5), b(min = free, max = 1/k);
  initial equation
    free = a - 1;
  equation
    a = b;
    (a - 1)*(a - 3) = 0;
    // expect: value a at 1 = 1 +- 1e-8
  end BoundsWithoutValues;
end AliasBounds;
