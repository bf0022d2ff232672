package Instants "When exactly a relation switches"
  model SamplesUpToALimit "A relation is literal at an event (specification 8.5). OpenModelica gives the same counts"
    Integer after(start = 0, fixed = true), upTo(start = 0, fixed = true), before(start = 0, fixed = true);
    Real step = if time > 0.5 then 1 else 0;
    discrete Real seen(start = 0, fixed = true);
  equation
    when sample(0, 0.25) and time > 0 then
      after = pre(after) + 1;
    end when;
    when sample(0, 0.25) and time <= 0.5 then
      upTo = pre(upTo) + 1;
    end when;
    when sample(0, 0.25) and time < 0.5 then
      before = pre(before) + 1;
    end when;
    when sample(0, 0.25) then
      seen = pre(seen) + step;
    end when;
    // expect: value after at 0.9 = 3 +- 0
    // expect: value upTo at 0.9 = 3 +- 0
    // expect: value before at 0.9 = 2 +- 0
    // expect: value seen at 0.9 = 1 +- 0
  end SamplesUpToALimit;

  model RoundedLimit "3*0.1 is the instant 0.3"
    Integer ticks(start = 0, fixed = true);
  equation
    when sample(0, 0.1) and time <= 0.3 then
      ticks = pre(ticks) + 1;
    end when;
    // expect: value ticks at 0.9 = 4 +- 0
  end RoundedLimit;

  model AtAndAfter "The strict relation comes second, so the first branch does not hide it"
    Integer order(start = 0, fixed = true), once(start = 0, fixed = true);
  equation
    when time >= 0.5 then
      order = 10*pre(order) + 1;
    elsewhen time > 0.5 then
      order = 10*pre(order) + 2;
    end when;
    when time >= 0.5 and time <= 0.5 then
      once = pre(once) + 1;
    end when;
    // expect: value order at 0.9 = 12 +- 0
    // expect: value once at 0.9 = 1 +- 0
  end AtAndAfter;

  model StopTime "The run reaches its stop time, and does not pass it"
    Boolean reached = time >= 1, passed = time > 1;
    Real profile = if time <= 1 then 5 else 0;
  equation
    when terminal() then
      assert(reached and not passed and profile > 4, "the stop time was passed or not reached");
    end when;
  end StopTime;

  model StepAtTheStopTime
    Real whole = floor(time);
    // expect: prints 1,1
    // options: -o - --interval 0.25
  end StepAtTheStopTime;

  model SlowAndLarge "The pressure passes its limit after one second, by a hundred-millionth of its size"
    Real p(start = 101325, fixed = true), open(start = 0, fixed = true);
  equation
    der(p) = 1e-3;
    der(open) = if p > 101325.001 then 1 else 0;
    // expect: value open at 2 = 1 +- 1e-4
    annotation(experiment(StopTime = 2));
  end SlowAndLarge;

  model TinyDifference "The operand is an expression, and its size is known only from its variables"
    Real a(nominal = 1e-12) = 2e-12*sin(20*time - 0.1), b(nominal = 1e-12) = a/2;
    Integer rises(start = 0, fixed = true);
  equation
    when a - b > 0 then
      rises = pre(rises) + 1;
    end when;
    // expect: value rises at 1 = 4 +- 0
  end TinyDifference;

  model BriefInALongRun "A millisecond, after four months"
    Real clock(start = 0, fixed = true), dose(start = 0, fixed = true);
  equation
    der(clock) = 1;
    der(dose) = if clock > 1e7 and clock < 1e7 + 1e-3 then 1000 else 0;
    // expect: value dose at 3e7 = 1 +- 2e-3
    annotation(experiment(StopTime = 3e7));
  end BriefInALongRun;
end Instants;
