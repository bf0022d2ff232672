package AssumedStarts "What the warning says of a state without an initial condition (specification 8.6)"
  model OwnStart
    Real x(start = 2), y(start = 7) = 2*x;
  equation
    der(x) = 1;
    // expect: says 'x', so its start value is used
    // expect: never says 'y'
    // expect: value x at 1 = 3 +- 1e-9
  end OwnStart;

  model Celsius
    Real TK;
    Real TC(start = 20); // expect: here
  equation
    TK = TC + 273.15;
    der(TK) = -1;
    // expect: says 'TK', and it has no start value, so 0 is assumed
    // expect: says the start value of 'TC' is only a guess; with 'fixed = true' there it would determine 'TK'
    // expect: value TK at 1 = -1 +- 1e-9
  end Celsius;

  model AdviceTaken
    extends Celsius(TC(fixed = true));
    // expect: silent
    // expect: value TK at 1 = 292.15 +- 1e-9
  end AdviceTaken;

  model StartOfTheType
    type Temperature = Real(start = 288);
    Temperature TK;
    Real TC(start = 20) = TK - 273.15;
  equation
    der(TK) = -1;
    // expect: says so its start value is used
    // expect: says the start value of 'TC'
    // expect: value TK at 1 = 287 +- 1e-9
  end StartOfTheType;

  model ThroughAChain "The alias that has the start value is named"
    parameter Real ratio = 3;
    Real w, geared = ratio*w, rpm = geared*9.55, shown(start = 1500) = -rpm;
    Real unrelated(start = 1) = time + 1;
  equation
    der(w) = 1;
    // expect: says the start value of 'shown'
    // expect: never says 'unrelated'
  end ThroughAChain;

  model Bounded
    Real x(min = 2);
  equation
    der(x) = 1;
    // expect: says so 2 is assumed
    // expect: value x at 1 = 3 +- 1e-9
  end Bounded;

  model Several
    Real x, y(start = 1), z;
  equation
    der({x, y, z}) = ones(3);
    // expect: says their start values are used; 'x' and 'z' have none, so 0 is assumed
  end Several;

  model Different
    Real x, y(min = 1);
  equation
    der({x, y}) = ones(2);
    // expect: says they have no start values, so the allowed value closest to zero is assumed
  end Different;

  model Discrete
    Boolean on;
  equation
    when time > 0.5 then
      on = not pre(on);
    end when;
    // expect: says 'on' before the start, and it has no start value, so false is assumed
  end Discrete;
end AssumedStarts;
