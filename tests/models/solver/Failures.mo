package Failures "Runs that cannot go on say when, where and with which values"
  model DivisionByZero
    model Lever
      Real arm = if time < 0.5 then 2 else 0;
      Real force = 3/arm; // expect: here
    end Lever;
    Lever lever;
    // expect: status 3
    // expect: code domain
    // expect: says at time 0.5 in 'lever'
    // expect: says lever.arm = 0
  end DivisionByZero;

  model NotANumberInADerivative
    Real x(start = 0, fixed = true);
    Real gap = if time < 0.25 then 1 else 0;
    Real ratio = gap/(gap + gap^2); // expect: here
  equation
    der(x) = 2*ratio;
    // expect: status 3
    // expect: says at time 0.25
    // expect: says 'ratio' undefined
  end NotANumberInADerivative;

  model InfiniteFromTheStart
    Real y = 1/time; // expect: here
    // expect: status 1
    // expect: code domain
  end InfiniteFromTheStart;

  model LogarithmInAFunction
    function decibel
      input Real gain;
      output Real level;
    algorithm
      level := 20*log10(gain); // expect: here
      annotation(Inline = false);
    end decibel;
    Real gain(start = 1, fixed = true);
    Real level = decibel(gain);
  equation
    der(gain) = -3;
    // expect: status 3
    // expect: says at time 0.33
    // expect: says called from here
  end LogarithmInAFunction;

  model SlidingMode
    Real x(start = 0.5, fixed = true);
  equation
    der(x) = if x > 0 then -1 else 1; // expect: here
    // expect: status 3
    // expect: code chattering
    // expect: says at time 0.5
    // expect: stat events <= 1000
  end SlidingMode;

  model ImpactsPileUp "They would be endless by sqrt(2/g)*(1 + e)/(1 - e) = 4.06 s"
    Real h(start = 1, fixed = true), v(start = 0, fixed = true);
  equation
    der(h) = v;
    der(v) = -9.81;
    when h < 0 then // expect: here
      reinit(v, -0.8*pre(v));
    end when;
    // expect: status 3
    // expect: code chattering
    // expect: says at time 4.0
    annotation(experiment(StopTime = 6));
  end ImpactsPileUp;

  model SlidingWithoutEvents
    Real v(start = 0.5, fixed = true);
  equation
    der(v) = 0.3*sin(time) - sign(v); // expect: here
    // expect: status 3
    // expect: says at time 0.5
    // expect: says sign()
    annotation(experiment(StopTime = 10));
  end SlidingWithoutEvents;

  model InfiniteParameter
    parameter Real d = 0;
    parameter Real tau = 1/d; // expect: here
    Real x(start = 1, fixed = true);
  equation
    der(x) = -x/tau;
    // expect: says 'tau' infinite
  end InfiniteParameter;

  model UndefinedOperand
    Real z = if time > 0.5 then 0 else time + 1;
    Boolean high = z/(z + z^2) > 0.1; // expect: here
    // expect: says undefined
  end UndefinedOperand;

  model FaultInWhatIsNotSelected
    Real x(start = 0, fixed = true);
    Real root = sqrt((x - 0.5)^2 - 1e-4); // expect: here
  equation
    der(x) = 1;
    // options: --select x
    // expect: status 3
  end FaultInWhatIsNotSelected;

  model PutBackOnTheThreshold "It may not slip through"
    Real x(start = 0, fixed = true);
  equation
    der(x) = 1;
    when x > 0.5 then // expect: here
      reinit(x, 0.5);
    end when;
    // expect: status 3
    // expect: code chattering
  end PutBackOnTheThreshold;

  model EndlessEvent
    Integer turns(start = 0, fixed = true);
  equation
    turns = if time > 0.5 then pre(turns) + 1 else 0; // expect: here
    // expect: status 3
    // expect: code chattering
    // expect: says 'turns'
  end EndlessEvent;

  model NoConsistentSwitch
    Real x;
    Boolean high;
  equation
    high = x > 0; // expect: here
    x = if high then -1 else time - 0.5;
    // expect: status 3
    // expect: says at time 0.5
    
  end NoConsistentSwitch;

  model GrowsWithoutBound
    Real x(start = 2, fixed = true);
  equation
    der(x) = x^2; // expect: here
    // expect: status 3
    // expect: says at time 0.5:
    // expect: says grows without bound
    // expect: says x =
  end GrowsWithoutBound;

  model NoInitialSolution
    Real x(start = 3);
  equation
    x^2 + exp(x) = -1; // expect: here
    // expect: status 1
    // expect: code no-convergence
    // expect: says guess x = 3
  end NoInitialSolution;

  model SolutionJumps "The lower branch of an S curve ends at time 0.5"
    Real x(start = -2);
    Real area(start = 0, fixed = true);
  equation
    x^3 - 3*x = 4*time; // expect: here
    der(area) = x;
    // expect: says jumps to another
    // expect: value x at 1 = 2.1958233 +- 1e-7
  end SolutionJumps;

  model LateFold "The steps towards the fold get shorter than the time's rounding"
    Real x(start = -2), s(start = 0, fixed = true), lag(start = 0, fixed = true);
  equation
    x^3 - 3*x = s;
    der(s) = 4;
    der(lag) = 1e5*(x - lag);
    // options: --solver ida
    // expect: value x at 10000001 = 2.1958233 +- 1e-7
    // expect: stat jacobian_evaluations <= 300
    annotation(experiment(StartTime = 1e7, StopTime = 10000001));
  end LateFold;

  model GapWithoutAPole "The quotient is undefined while u is rounded to zero"
    Real u = 1 - (1 + 1e-3*(time - 0.7013));
    Real y(start = 0, fixed = true);
  equation
    der(y) = sin(u)/u;
    // expect: value y at 2 = 2 +- 1e-6
    annotation(experiment(StopTime = 2));
  end GapWithoutAPole;

  model AngleCancels "The vector is turned there and back, so no angle makes its first part zero"
    Real angle(start = 0.8), y(start = 0.4);
    Real u = cos(angle)*0.5 + sin(angle)*y, v = cos(angle)*y - sin(angle)*0.5;
  equation
    cos(angle)*u - sin(angle)*v = 0;
    sin(angle)*u + cos(angle)*v = 0.1;
    // expect: status 1
    // expect: code no-convergence
  end AngleCancels;

  model SolutionVanishes
    Real x(start = 1);
  equation
    x^2 + x^4 = 1 - 2*time; // expect: here
    // expect: status 3
    // expect: code no-convergence
    // expect: says at time 0.5
  end SolutionVanishes;

  model SingularByItsParameters
    parameter Real k = 2;
    Real a, b;
  equation
    a + k*b = time;
    k*a + 4*b = 2*time;
    // expect: status 1
    // expect: code singular
    // expect: says 'a' and 'b'
  end SingularByItsParameters;

  model DependentNonlinearEquations
    Real a(start = 1), b(start = 2);
  equation
    (a - b)^3 + a - b = time + 2;
    2*(a - b)^3 + 2*(a - b) = 2*time + 4;
    // expect: status 1
    // expect: code singular
    // expect: says 'a' and 'b'
  end DependentNonlinearEquations;

  model AnyEqualValuesAreSteady
    Real x(start = 1), y(start = 1.5);
  initial equation
    der(x) = 0;
    der(y) = 0;
  equation
    der(x) = tanh(y - x);
    der(y) = tanh(x - y);
    // expect: says do not determine 'x' and 'y'
  end AnyEqualValuesAreSteady;

  model AssertionBetweenRows
    Real x(start = 0, fixed = true);
  equation
    der(x) = 1;
    assert(x < 0.123456, "too far"); // expect: here
    // expect: status 3
    // expect: says at time 0.123456
  end AssertionBetweenRows;

  model AssertionAtTheStart
    Real x(start = 2, fixed = true);
  equation
    der(x) = -1;
    assert(x < 1, "too far"); // expect: here
    // expect: status 1
  end AssertionAtTheStart;

  model WarnsOnce
  equation
    assert(sin(20*time) < 0.5, "high at " + String(integer(10*time)), AssertionLevel.warning);
    // expect: says high at 0
    // expect: never says high at 3
  end WarnsOnce;

  model DelayPastItsMaximum
    Real y = delay(time, time, 0.5); // expect: here
    // expect: status 3
    // expect: says longer than its maximum
  end DelayPastItsMaximum;

  model SampleWithoutInterval
    parameter Real period = 0;
    Boolean tick = sample(0, period); // expect: here
    // expect: status 1
  end SampleWithoutInterval;

  model WarningInAFunctionOfTheDerivatives "The integrator's trials give no warnings, but its steps do"
    function rate
      input Real x;
      output Real y = x;
    algorithm
      assert(x < 0.6 or x > 0.7, "off the map", AssertionLevel.warning); // expect: here
    end rate;
    Real x(start = 0, fixed = true), z(start = 0, fixed = true);
    Boolean far = x > 5;
  equation
    der(x) = 1;
    der(z) = rate(x);
    // expect: says at time 0.6
    // expect: value z at 1 = 0.5 +- 1e-5
  end WarningInAFunctionOfTheDerivatives;

  model WarningAtTheSolutionOnly "Newton's first step goes to 267, but x passes 2.05 only at time 0.615"
    function cube
      input Real x;
      output Real y = x^3;
    algorithm
      assert(x < 2.05, "off the map", AssertionLevel.warning);
    end cube;
    Real x(start = 0.1);
  equation
    cube(x) = 8 + time;
    // expect: says at time 0.61
    // expect: says off the map
    // expect: never says during initialisation
  end WarningAtTheSolutionOnly;

  model WarningOfManyInstances
    model Gauge
    equation
      assert(time < 0.5, "high", AssertionLevel.warning);
    end Gauge;
    Gauge gauge[500];
    // expect: says further warnings from here are not shown
    // expect: never says gauge[500]
  end WarningOfManyInstances;

  model AssertionInALibrary
    model Table
      Sheave.Translational.MassWithFriction slide(m = -1); // expect: here
    end Table;
    Table table;
    // expect: status 1
    // expect: says m must be positive
    // expect: says 'table.slide' is declared here
  end AssertionInALibrary;

  model FaultInALibrary
    // needs: Modelica
    Modelica.Blocks.Math.Sqrt root(u = 0.5 - time); // expect: here
    // expect: status 3
    // expect: says 'root' is declared here
  end FaultInALibrary;

  model QuotedNames
    model Lever
      Real 'the force' = 1/(time - 0.5);
    end Lever;
    Lever 'left lever';
    // expect: status 3
    // expect: says in 'left lever': a division by zero or an overflow makes 'left lever'.'the force' infinite
  end QuotedNames;

  model EndlessLoop
    Real y;
    Integer turns;
  algorithm
    turns := 0;
    y := time;
    while y > 0.5 loop // expect: here
      turns := turns + 1;
    end while;
    // expect: status 3
    // expect: code domain
    // expect: says at time 0.5
    // expect: says 2147483647 turns
  end EndlessLoop;

  model IntegerOverflow "3^34 is the first power past 2^53"
    Integer n(start = 1, fixed = true);
  equation
    when sample(0, 0.01) then
      n = 3*pre(n); // expect: here
    end when;
    // expect: status 3
    // expect: says at time 0.33
    // expect: says pre(n) = 5.559060567e+15
  end IntegerOverflow;

  model DivisionByZeroInAWhen
    discrete Real z(start = 1, fixed = true);
  equation
    when time > 0.5 then
      z = 1/(pre(z) - 1); // expect: here
    end when;
    // expect: status 3
    // expect: says 'z'
  end DivisionByZeroInAWhen;

  model DivisionByZeroInReinit
    Real x(start = 1, fixed = true);
  equation
    der(x) = 0;
    when time > 0.5 then
      reinit(x, 1/(x - 1)); // expect: here
    end when;
    // expect: status 3
    // expect: says where x = 1
  end DivisionByZeroInReinit;

  model TimeEventsPileUp "At 1/4 + 1/8 + ... = 0.5"
    discrete Real next(start = 0.25, fixed = true), gap(start = 0.25, fixed = true);
  equation
    when time >= pre(next) then // expect: here
      gap = pre(gap)/2;
      next = pre(next) + gap;
    end when;
    // expect: status 3
    // expect: code chattering
    // expect: says at time 0.5
  end TimeEventsPileUp;

  model SampleTooFastToEnd
    Boolean tick = sample(0, 1e-20); // expect: here
    // expect: status 3
    // expect: code chattering
  end SampleTooFastToEnd;
end Failures;
