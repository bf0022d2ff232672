package CompiledFunctions "Functions whose arguments vary, so that they run as machine code"
  record Pair
    Real a[2];
    Real b[2];
  end Pair;

  type Colour = enumeration(red, green, blue);

  partial function Integrand
    input Real x;
    output Real y;
  end Integrand;

  partial model Base
    Integer n = if time > 10 then 0 else 5 "Five, but not for the compiler";
  end Base;

  model FlexibleArrayGrows
    extends Base;
    function squares
      input Integer n;
      output Real total;
    protected
      Real v[:];
    algorithm
      for i in 1:n loop
        v := cat(1, v, {i^2});
      end for;
      total := sum(v) + size(v, 1);
    end squares;
  equation
    assert(abs(squares(200*n) - (1000*1001*2001/6 + 1000)) < 1e-6, "the sum of squares");
    annotation (experiment(StopTime = 0));
  end FlexibleArrayGrows;

  model LongLoopReusesItsMemory "Without reuse this would take 16 GB"
    extends Base;
    function churn
      input Integer n;
      input Integer turns;
      output Real total = 0;
    protected
      Real v[n] = ones(n);
    algorithm
      for i in 1:turns loop
        v := v + fill(1.0, n);
      end for;
      total := v[n];
    end churn;
  equation
    when initial() then
      assert(abs(churn(200*n, 200000*n) - 1000001) < 0.5, "one more for each turn");
    end when;
    annotation (experiment(StopTime = 0));
  end LongLoopReusesItsMemory;

  model AssignmentCopies
    extends Base;
    function swap
      input Real x;
      output Real y[4];
    protected
      Pair p = Pair({x, 2}, {3, 4});
      Pair q;
    algorithm
      q := p;
      p := Pair(p.b, p.a);
      q.a[1] := -1;
      p.b := p.b[{2, 1}];
      y := {p.a[1], p.b[1], p.b[2], q.a[1]};
    end swap;
    Real y[4] = swap(n);
  equation
    assert(max(abs(y - {3, 2, 5, -1})) < 1e-12, "no two variables share their elements");
    annotation (experiment(StopTime = 0));
  end AssignmentCopies;

  model SeveralOutputs
    extends Base;
    function statistics
      input Real v[:];
      output Real mean = sum(v)/size(v, 1);
      output Integer largest = 1;
      output Real centred[size(v, 1)] = v .- mean;
      output Boolean positive = min(v) > 0;
    algorithm
      for i in size(v, 1):-1:1 loop
        if v[i] > v[largest] then
          largest := i;
        end if;
      end for;
    end statistics;
    Real mean, centred[3];
    Integer largest;
    Boolean positive;
  equation
    (mean, largest, centred, positive) = statistics({1, n, 3});
    assert(abs(mean - 3) < 1e-12 and largest == 2 and positive, "the simple outputs");
    assert(max(abs(centred - {-2, 2, 0})) < 1e-12, "the array");
    annotation (experiment(StopTime = 0));
  end SeveralOutputs;

  model Strings
    extends Base;
    function list
      input Integer n;
      output String text = "";
    algorithm
      for i in 1:n loop
        text := text + String(i, minimumLength = 2, leftJustified = false);
        if i == 3 then
          break;
        end if;
      end for;
      text := text + String(Colour(n - 3)) + String(n > 2) + String(n/4);
    end list;
    String text = list(n);
  equation
    assert(text == " 1 2 3greentrue1.25", text);
    annotation (experiment(StopTime = 0));
  end Strings;

  model Recursion
    extends Base;
    function sorted
      input Real v[:];
      output Real w[size(v, 1)];
    protected
      Integer least = 1;
    algorithm
      if size(v, 1) == 0 then
        return;
      end if;
      for i in 2:size(v, 1) loop
        least := if v[i] < v[least] then i else least;
      end for;
      w := cat(1, {v[least]}, sorted(cat(1, v[1:least - 1], v[least + 1:end])));
    end sorted;
    function depth
      input Integer n;
      output Integer d = if n == 0 then 0 else 1 + depth(n - 1);
    end depth;
  equation
    assert(max(abs(sorted({7, n, 9, 1}) - {1, 5, 7, 9})) < 1e-12, "sorted");
    assert(depth(2000*n) == 10000, "ten thousand calls deep");
    annotation (experiment(StopTime = 0));
  end Recursion;

  model EndlessRecursion
    // expect: status 3
    function endless
      input Real x;
      output Real y = if x > 0.5 then 1 + endless(x + 1) else 0;
    end endless;
    Real y = endless(time);
    annotation (experiment(StopTime = 1));
  end EndlessRecursion;

  model Closures
    extends Base;
    function polynomial
      extends Integrand;
      input Real c[:];
    algorithm
      y := sum(c[i]*x^(i - 1) for i in 1:size(c, 1));
    end polynomial;
    function simpson
      input Integrand f;
      input Real b;
      output Real area = b/6*(f(0) + 4*f(b/2) + f(b));
    end simpson;
  equation
    assert(abs(simpson(function polynomial(c = {1, 0, n}), 3) - 48) < 1e-12, "the integral of 1 + 5*x^2");
    annotation (experiment(StopTime = 0));
  end Closures;

  model ArraysOfRecords
    extends Base;
    function extent
      input Integer n;
      output Real total;
    protected
      Pair pairs[n];
    algorithm
      for i in 1:n loop
        pairs[i] := Pair({i, 0}, {0, 10*i});
      end for;
      pairs := pairs[n:-1:1];
      pairs[2].a[2] := 100;
      total := pairs[1].a[1] + pairs[2].a[2] + pairs[n].b[2] + pairs[3].a[2];
    end extent;
  equation
    assert(abs(extent(n) - 115) < 1e-12, "5 + 100 + 10 + 0");
    annotation (experiment(StopTime = 0));
  end ArraysOfRecords;

  model VaryingSubscript
    extends Base;
    Real x[12] = {i*time for i in 1:12};
    Real y[12] = -x;
    constant Real table[3, 4] = {{10*i + j for j in 1:4} for i in 1:3};
  equation
    assert(abs(x[n] + y[2*n] + 5*time) < 1e-12, "elements of variables");
    assert(abs(table[n - 3, n - 1] - 24) < 1e-12, "an element of a constant");
    annotation (experiment(StopTime = 1));
  end VaryingSubscript;

  model SubscriptOutOfRange
    // expect: status 3
    // expect: code domain
    function pick
      input Real v[:];
      input Real t;
      output Real y;
    algorithm
      y := v[1 + integer(4*t)];
    end pick;
    Real y = pick({1, 2, 3}, time);
    annotation (experiment(StopTime = 1));
  end SubscriptOutOfRange;

  model DivisionByZeroInAFunction
    // expect: status 3
    // expect: says division of 1 by zero
    function ratio
      input Real t;
      output Real y = 0;
    algorithm
      while y < 0.5 loop
        y := y + 1/max(0, 0.5 - t);
      end while;
    end ratio;
    Real y = ratio(time);
    annotation (experiment(StopTime = 1));
  end DivisionByZeroInAFunction;
end CompiledFunctions;
