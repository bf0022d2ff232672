package ImpureCalls "Each impure call that is written is made once, and those of an algorithm in their order"
  constant String code = "static int calls; static int next(void) { return ++calls; }
    static void skip(int n) { calls += n; }
    static void pair(double x, int* both) { both[0] = next(); both[1] = next(); }";

  impure function declared
    output Integer n;
  external "C" n = next() annotation(Include = code);
  end declared;

  function unstated "Taken to be impure, but may be called anywhere (specification 12.3)"
    output Integer n;
  external "C" n = next() annotation(Include = code);
  end unstated;

  function skip
    input Integer n;
  external "C" annotation(Include = code);
  end skip;

  impure function pair
    input Real x;
    output Integer both[2];
  external "C" pair(x, both) annotation(Include = code);
  end pair;

  function twice
    input Real x;
    output Real y = 2*x;
  end twice;

  function wrapped "Small enough to inline"
    output Integer n;
  algorithm
    n := unstated();
  end wrapped;

  partial function Source
    output Integer n;
  end Source;

  function draw
    input Source source;
    output Integer n = source();
  end draw;

  model Parameters
    parameter Integer a = declared(), b = declared(), c = unstated(), d = unstated(), e = wrapped(), f = wrapped();
    parameter Integer g = draw(unstated), h = draw(unstated);
  equation
    assert(a + b + c + d + e + f + g + h == 36 and a*b*c*d*e*f*g*h == 40320, "they are 1 to 8");
  end Parameters;

  model InArguments "The calls round them are pure, and look alike"
    function square
      input Real x;
      output Real y = x*x;
      annotation(Inline = false);
    end square;
    discrete Real a(start = 0, fixed = true), b(start = 0, fixed = true), c(start = 0, fixed = true);
  equation
    when time > 0.5 then
      a = square(declared());
      b = square(declared());
      c = twice(declared()) + twice(declared());
    end when;
    when terminal() then
      assert(abs(sqrt(a) + sqrt(b) + c/2 - 10) < 1e-9, "they are 1 to 4");
    end when;
  end InArguments;

  model OneCallForAnArray "Even if its argument is inlined"
    Integer both[2](each start = 0, each fixed = true);
  equation
    when time > 0.5 then
      both = pair(twice(time));
    end when;
    // expect: value both[1] at 1 = 1 +- 0
    // expect: value both[2] at 1 = 2 +- 0
  end OneCallForAnArray;

  model InOrder "Across when-statements, and round what a function cannot do"
    Integer a(start = 0, fixed = true), b[2](each start = 0, each fixed = true), c(start = 0, fixed = true);
    Real x(start = 0, fixed = true);
  equation
    der(x) = 1;
  algorithm
    when time > 0.5 then
      skip(10);
      c := unstated();
      reinit(x, 0);
      for i in 1:2 loop
        b[i] := wrapped();
      end for;
    end when;
    when time > 0.5 then
      skip(100);
    end when;
    when time > 0.5 then
      a := declared();
    end when;
    // expect: value c at 1 = 11 +- 0
    // expect: value b[1] at 1 = 12 +- 0
    // expect: value b[2] at 1 = 13 +- 0
    // expect: value a at 1 = 114 +- 0
  end InOrder;

  model BetweenEvents "A value is put in, and then read"
    function put
      input Real x;
    external "C" annotation(Include = "static double held; static void put(double x) { held = x; }");
    end put;
    function get
      output Real x;
    external "C" annotation(Include = "static double get(void) { return held; }");
    end get;
    Real y;
  algorithm
    put(3*time);
    y := get();
    // expect: value y at 0.5 = 1.5 +- 1e-12
  end BetweenEvents;

  model InACondition "The compiler does not make the call in the run's place"
    Integer n(start = 0, fixed = true);
  equation
    when sample(0.1, 0.2) then
      if unstated() > 2 then
        n = pre(n) + 1;
      else
        n = pre(n);
      end if;
    end when;
    // expect: value n at 1 = 3 +- 0
  end InACondition;

  model WhileCompiling "An array of calls is no constant"
    function drawn
      output Integer sum = 0;
    protected
      Integer both[2];
    algorithm
      for i in 1:2 loop
        both := {unstated(), unstated()};
        sum := sum + both[1] + both[2];
      end for;
    end drawn;
    Real x[drawn()] = ones(10);
  end WhileCompiling;

  model ThroughRecursion "'odd' is typed before 'even' turns out impure"
    function even
      input Integer depth;
      output Integer n;
    algorithm
      n := if depth > 0 then odd(depth - 1) else unstated();
    end even;
    function odd
      input Integer depth;
      output Integer n = even(depth);
      annotation(Inline = false);
    end odd;
    parameter Integer a = even(2), b = odd(1), c = odd(1);
  equation
    assert(a + b + c == 6, "they are 1 to 3");
  end ThroughRecursion;

  model OutputOfVaryingSize "The one call tells how many elements it gives"
    impure function tick
      output Integer count;
    external "C" count = varying_tick() annotation(Include = "static int varying_tick(void) { static int n; return ++n; }");
    end tick;
    impure function draw
      input Integer wanted;
      output Integer count;
      output Real values[:];
      output Integer stamp;
    algorithm
      stamp := tick();
      count := wanted;
      values := fill(stamp, wanted);
    end draw;
    Integer n(start = 0, fixed = true), stamp(start = 0, fixed = true);
    discrete Real a[4](each start = 0, each fixed = true);
  algorithm
    when sample(0.1, 0.4) then
      (n, a[1:n], stamp) := draw(pre(n) + 1);
      assert(a[1] == stamp and a[n] == stamp and a[n + 1] == 0, "all outputs are of one call");
    end when;
    // expect: value n at 1 = 3 +- 0
  end OutputOfVaryingSize;
end ImpureCalls;
