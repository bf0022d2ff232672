package Pulses "Waves and pulses that a long step could leap over, against closed forms"
  constant Real pi = 3.141592653589793;

  partial model Counter
    Boolean on;
    Integer pulses(start = 0, fixed = true);
  equation
    when on then
      pulses = pre(pulses) + 1;
    end when;
  end Counter;

  partial model Area
    Real height;
    Real area(start = 0, fixed = true);
  equation
    der(area) = height;
  end Area;

  model HalfWave "Five periods fit exactly into a 100th of the run; the mean is 1/pi"
    extends Area;
  equation
    height = max(0, sin(2*pi*50*time));
    // expect: value area at 10 = 3.1830989 +- 3e-3
    annotation(experiment(StopTime = 10));
  end HalfWave;

  model Crests "Each has the area (2*sin(a) - 2*0.9*a)/(2*pi) with a = acos(0.9)"
    extends Area;
    parameter Real f = 3;
    Real angle = 2*pi*f*time;
  equation
    height = max(0, sin(angle) - 0.9);
    // options: --set f=1
    // expect: value area at 100 = 0.9538399 +- 3e-3
    annotation(experiment(StopTime = 100));
  end Crests;

  model Triangle
    extends Area;
  equation
    height = max(0, 1 - abs(time - 50.3)/0.2);
    // expect: value area at 100 = 0.2 +- 1e-4
    annotation(experiment(StopTime = 100));
  end Triangle;

  model Bell "The area is 1e-3*sqrt(pi)"
    extends Area;
  equation
    height = exp(-((time - 0.5)/1e-3)^2);
    // expect: value area at 1 = 1.7724539e-3 +- 2e-5
  end Bell;

  model WindowWithoutEvents
    extends Area;
  equation
    height = noEvent(if time > 50.1 and time < 50.5 then 1 else 0);
    // expect: value area at 100 = 0.4 +- 1e-4
    // expect: stat events = 0
    annotation(experiment(StopTime = 100));
  end WindowWithoutEvents;

  model RepeatedTriangle "The peak moves on at each event"
    extends Area;
  equation
    height = max(0, 1 - abs(mod(time, 10) - 3.3)/0.05);
    // expect: value area at 100 = 0.5 +- 1e-3
    annotation(experiment(StopTime = 100));
  end RepeatedTriangle;

  model DutyCycleInAFunction "A function has no events, and its period is a 100th of the run"
    extends Area;
    function duty
      input Real t;
      output Real y;
    algorithm
      y := if mod(t, 1) < 0.3 then 1 else 0;
    end duty;
  equation
    height = duty(time);
    // expect: value area at 100 = 30 +- 0.03
    annotation(experiment(StopTime = 100));
  end DutyCycleInAFunction;

  model LateWave "It starts without a jump, when the steps are already long"
    extends Area;
  equation
    height = if time > 9.5 then max(0, sin(2*pi*50*(time - 9.5)) - 0.5) else 0;
    // The mean is (sqrt(3) - pi/3)/(2*pi).
    // expect: value area at 10 = 0.0544989 +- 2e-4
    annotation(experiment(StopTime = 10));
  end LateWave;

  model DelayedTriangle "It has no jump, so no event marks its coming out"
    extends Area;
  equation
    height = delay(if time < 10 then 0 elseif time < 10.2 then time - 10 elseif time < 10.4 then 10.4 - time else 0, 40.3);
    // expect: value area at 100 = 0.04 +- 1e-4
    annotation(experiment(StopTime = 100));
  end DelayedTriangle;

  model DelayedWithoutEvents
    extends Area;
  equation
    height = delay(max(0, 1 - abs(time - 10.3)/0.2), 40);
    // expect: value area at 100 = 0.2 +- 0.01
    annotation(experiment(StopTime = 100, Interval = 0.05));
  end DelayedWithoutEvents;

  model UndefinedAtTheKink "No step may end exactly there"
    extends Area;
  equation
    height = abs(time - 0.7003)/(time - 0.7003);
    // expect: value area at 1 = -0.4006 +- 1e-4
  end UndefinedAtTheKink;

  model IdleWave "A wave in a branch that is not taken costs no steps"
    extends Area;
  equation
    height = if time < 0.999 then 1 else sin(1e5*time);
    // expect: stat steps <= 2000
  end IdleWave;

  model ClippedWave "The margin is flat for most of each period"
    extends Counter;
  equation
    on = max(0, sin(2*pi*200*time) - 0.9) > 0.05;
    // expect: value pulses at 10 = 2000 +- 0
    annotation(experiment(StopTime = 10));
  end ClippedWave;

  model SuddenSpin "After a long rest, a whole number of turns lies between two rows"
    extends Counter;
    Real phi(start = 0, fixed = true);
  equation
    der(phi) = if time > 5 then 2*pi*1000 else 0;
    on = sin(phi) > 0.5;
    // expect: value pulses at 10 = 5000 +- 0
    annotation(experiment(StopTime = 10));
  end SuddenSpin;

  model EveryCrest
    extends Counter;
  equation
    on = sin(2*pi*50*time) > 0.9999;
    // expect: value pulses at 100 = 5000 +- 0
    annotation(experiment(StopTime = 100));
  end EveryCrest;

  model NarrowSlot "An accelerating body passes a slot; nothing here is linear in the time"
    extends Counter;
    Real s(start = 0, fixed = true), v(start = 0, fixed = true);
  equation
    der(s) = v;
    der(v) = 2;
    on = abs(s - 0.5003) < 1e-7;
    // expect: value pulses at 1 = 1 +- 0
  end NarrowSlot;

  model WrappedAngle "atan2 reaches pi sixteen times in 100 radians, and jumps back without an event"
    extends Counter;
    Real phi = 100*time*time;
  equation
    on = atan2(sin(phi), cos(phi)) > 3.14;
    // expect: value pulses at 1 = 16 +- 0
  end WrappedAngle;

  model BriefViolation
    Real gap = abs(time*time - 0.5003);
  equation
    assert(gap > 1e-6, "they touch");
    // expect: status 3
    // expect: says they touch
  end BriefViolation;

  model CrankLobe "A load that acts for a seventh of each turn takes the same work from each"
    Real phi(start = 0, fixed = true), w(start = 100, fixed = true);
    constant Real work = 20*(2*sqrt(1 - 0.9^2) - 1.8*acos(0.9));
  equation
    der(phi) = w;
    der(w) = -20*max(0, sin(phi) - 0.9);
    when phi > 300*pi then
      assert(abs((100^2 - w^2)/2/(150*work) - 1) < 0.02, "lobes were missed");
      terminate("150 turns");
    end when;
    // expect: says 150 turns
    annotation(experiment(StopTime = 10));
  end CrankLobe;

  model EventInsideBump "The half of the bump that comes before the event counts too"
    extends Counter;
    Real s(start = 0, fixed = true), v(start = 1, fixed = true), area(start = 0, fixed = true);
    Real height = max(0, 1 - abs(s - 0.6131)/0.003);
  equation
    der(s) = v;
    der(v) = 0.1*v;
    der(area) = v*height;
    on = height > 0.5;
    // expect: value pulses at 1 = 1 +- 0
    // expect: value area at 1 = 0.003 +- 5e-5
  end EventInsideBump;

  model RootInsideBump "The guarded root reaches its threshold in the middle of a bump that the step had missed"
    Real s(start = 0, fixed = true), v(start = 1, fixed = true), area(start = 0, fixed = true);
    Real root = if 0.6131 - s > 0 then sqrt(0.6131 - s) else 0;
  equation
    der(s) = v;
    der(v) = 0.1*v;
    der(area) = v*max(0, 1 - abs(s - 0.6131)/0.0005);
    // expect: value area at 1 = 0.0005 +- 2e-5
    // expect: stat events = 1
  end RootInsideBump;

  model IdleRipple "A wave counts only while its branch is taken"
    Real phi(start = 0, fixed = true), w(start = 300, fixed = true), q(start = 0, fixed = true);
  equation
    der(phi) = w;
    der(w) = -1e-9*w;
    der(q) = if time > 99.9 then max(0, sin(48*phi) - 0.5) else 0;
    // The mean is (sqrt(3) - pi/3)/(2*pi).
    // expect: value q at 100 = 0.0109 +- 2e-4
    // expect: stat steps <= 50000
    annotation(experiment(StopTime = 100));
  end IdleRipple;

  model EdgesInSeveralEquations "Triangles of unit area. Only the last seven count, and the earlier ones did nothing"
    parameter Integer n = 40;
    parameter Real w = 1e-4, t0[n] = {(i - 0.37)/(n + 1) for i in 1:n};
    Real gain = if time > 0.8 then 1 else 0;
    Real a[n] = {max(0, time - t0[i]) for i in 1:n};
    Real b[n] = {max(0, time - t0[i] - w) for i in 1:n};
    Real c[n] = {max(0, time - t0[i] - 2*w) for i in 1:n};
    Real area(start = 0, fixed = true);
  equation
    der(area) = gain*sum(a - 2*b + c)/w^2;
    // expect: value area at 1 = 7 +- 1e-3
  end EdgesInSeveralEquations;

  model AssertionInsideAStep "The peak lies between rows, and is followed for the sake of a relation"
    Real x(start = 0, fixed = true);
    Real peak = exp(-((x - 0.63)/0.01)^2);
    Boolean high = peak > 2;
  equation
    der(x) = 1;
    assert(noEvent(peak < 0.5), "the peak is too high");
    // options: --interval 0.25
    // expect: status 3
    // expect: says the peak is too high
  end AssertionInsideAStep;
end Pulses;
