model GivingUp "The simplified system faults at every guess, so few of its 16,384 combinations are tried"
  // expect: value x at 0 = 1 +- 1e-9
  pure function counted "Gives x, and fails once it has been called too often"
    input Real x;
    output Real y;
    external "C" y = counted(x) annotation(Include = "#include <stdlib.h>
      double counted(double x) { static int calls; if (++calls > 100000) exit(9); return x; }");
  end counted;

  function undefined
    input Real x;
    output Real y;
  algorithm
    y := sqrt(-1 - counted(x)^2);
    annotation(Inline = false);
  end undefined;

  Real x(start = 0.5);
  Boolean above[14] = {x > i + 1 for i in 1:14};
equation
  der(x) = 0;
initial equation
  x^3 + sum(if above[i] then 1 else 0 for i in 1:14) = homotopy(2 - x, undefined(x));
end GivingUp;
