package Signals "For signals_test.cpp. Each operand has a value of its own"
  function blend
    input Real x;
    input Real width;
    output Real y;
  algorithm
    y := abs(x + 10) + abs(width + 20) + helper(width, x);
    annotation(Inline = false);
  end blend;

  function helper
    input Real a;
    input Real b;
    output Real y;
  protected
    Real early = 0;
    Real late = 0;
  algorithm
    for i in 1:2 loop
      y := abs(early + 30) + abs(a + 40);
      early := late;
      late := b;
    end for;
    annotation(Inline = false);
  end helper;

  function root "The result moves with x, though no value is computed from it"
    input Real x;
    output Real y;
  protected
    Real low = 0;
    Real high = 4;
  algorithm
    while high - low > 0.3 loop
      if ((low + high)/2)^2 > x then
        high := (low + high)/2;
      else
        low := (low + high)/2;
      end if;
    end while;
    y := abs(low + 50);
  end root;

  function foreign
    input Real x;
    output Real y;
  external "C" y = cbrt(x);
  end foreign;

  function curve
    input Real x;
    input Real p;
    output Real y;
  algorithm
    y := x*foreign(p);
    annotation(Inline = false);
  end curve;

  function endless
    input Real x;
    output Real y = 0;
  algorithm
    for i in 1:1100000 loop
      y := y + abs(x + i);
    end for;
  end endless;

  partial model Base
    parameter Real p = 2;
    Real x(start = 1, fixed = true);
  end Base;

  model Parameters
    extends Base;
  equation
    der(x) = blend(x, p) + curve(x, p);
  end Parameters;

  model Swapped
    extends Base;
  equation
    der(x) = blend(p, x) + curve(p, x);
  end Swapped;

  model Bisection
    extends Base;
  equation
    der(x) = root(x);
  end Bisection;

  model Endless
    extends Base;
  equation
    der(x) = endless(x);
  end Endless;

  model Repeats
    extends Base;
    Real y(start = 0, fixed = true);
    Real z(start = 0, fixed = true);
  equation
    der(x) = p*sin(x) + noEvent(if x < 0 then log(-x) else 0);
    der(y) = y + sin(x);
    der(z) = z - sin(x) + noEvent(if x < -1 then log(-x) else 0);
  end Repeats;
end Signals;
