package RememberedCalls "A costly function that is called again with the same inputs"
  function series "The sum of exp(-k*x) for k from 1 to 60"
    input Real x;
    output Real y = 0;
  algorithm
    for k in 1:60 loop
      y := y + exp(-k*x);
    end for;
  end series;

  model WarnsAfterAQuietTrial "A loop's guesses give no warnings, and its solution is the last of them"
    // expect: says too large
    function warning
      input Real x;
      output Real y = 0;
    algorithm
      assert(x < 1.5, "too large", AssertionLevel.warning);
      for k in 1:8 loop
        y := y + series(k*x);
      end for;
    end warning;

    Real x(start = 2);
  equation
    x + warning(x) = 3;
  end WarnsAfterAQuietTrial;

  model CallsExternalCodeEachTime
    function count
      output Integer n;
      external "C" n = count_calls() annotation(Include = "int count_calls(void) { static int n; return ++n; }");
    end count;

    function counted
      input Real x;
      output Real y = count();
    algorithm
      for k in 1:8 loop
        y := y + 1e-3*series(k*x);
      end for;
    end counted;

    Real a(start = 0, fixed = true);
    Real b(start = 0, fixed = true);
  algorithm
    when time > 0.5 then
      a := counted(2*time);
      b := counted(2*time);
      assert(abs(b - a) > 0.5, "the second call was left out");
    end when;
  end CallsExternalCodeEachTime;

  model SeesAPulseThroughEitherCaller "Both have the same input until the pulse is near"
    // expect: value y at 100 = 0.0177245 +- 1e-5
    // expect: value z at 100 = 0 +- 1e-9
    function pulse
      input Real t;
      output Real y = 0;
    algorithm
      for k in 1:4 loop
        y := y + exp(-((t - 70.3)/0.01)^2)/4;
      end for;
    end pulse;

    Real z(start = 0, fixed = true);
    Real y(start = 0, fixed = true);
  equation
    der(z) = pulse(min(time, 70));
    der(y) = pulse(time);
    annotation(experiment(StopTime = 100));
  end SeesAPulseThroughEitherCaller;

  model SeesAPeakBehindAnEarlierDivisor "The variable is reported again once it has a new value"
    // expect: value y at 100 = 0.0117810 +- 1e-5
    function peak
      input Real t;
      output Real y;
    protected
      Real d = 2 + t;
    algorithm
      y := 1/d - 1/(2 + t);
      d := 1 + ((t - 70.3)/0.01)^2;
      y := y + 1/d/d/d;
      annotation(Inline = false);
    end peak;

    Real y(start = 0, fixed = true);
  equation
    der(y) = peak(time);
    annotation(experiment(StopTime = 100));
  end SeesAPeakBehindAnEarlierDivisor;

  model LongArraysDifferInTheirLastElement
    function total
      input Real x[:];
      output Real y = 0;
    algorithm
      for i in 1:size(x, 1) loop
        y := y + series(x[i]);
      end for;
      annotation(Inline = false);
    end total;

    Real t = 1 + time;
    Real difference = total({t, t, t, t, t, t, 1}) - total({t, t, t, t, t, t, 2});
  equation
    assert(abs(difference - (1/(exp(1) - 1) - 1/(exp(2) - 1))) < 1e-12, "one call answered for the other");
  end LongArraysDifferInTheirLastElement;

  model ConstantTablesStayConstant
    record Table
      Real c[3] = {1, 2, 3};
    end Table;

    function changed
      input Real x;
      output Real y;
    protected
      Table kept;
      Table copy;
      Real row[3] = {1, 2, 3};
    algorithm
      copy := kept;
      copy.c[2] := copy.c[2] + x;
      row[2] := row[2] + x;
      y := copy.c[2] + kept.c[2] + row[2];
      annotation(Inline = false);
    end changed;
  equation
    assert(abs(changed(time) - 6 - 2*time) < 1e-12, "a table was changed");
  end ConstantTablesStayConstant;

  model PowersAgree "A power has one value, whether it is folded or run"
    constant Real folded = 1.7^2.75;
    Real base = if time > 0.5 then 1.7 else 1;
    Real difference = base^2.75 - folded;
    // expect: value difference at 1 = 0 +- 0
  end PowersAgree;
end RememberedCalls;
