package IdleRates "A derivative whose coefficient the parameters make zero gives no state"
  record Junction
    Real current, capacitance;
  end Junction;

  function junction
    input Real v, C_0;
    output Junction at;
  algorithm
    assert(v < 10, "breakdown");
    at.current := v^3;
    if v < 0.5 then
      at.capacitance := C_0/sqrt(1 - v);
    else
      at.capacitance := C_0*(1 + v)/2;
    end if;
  end junction;

  model InAFunction
    // expect: stat states = 0
    parameter Real C_0 = 0;
    Real v(start = 1);
    Junction at = junction(v, C_0);
  equation
    at.capacitance*der(v) + at.current = (1 + time)^3;
    assert(abs(v - 1 - time) < 1e-6, "no lag");
  end InAFunction;

  model InAnEquation
    // expect: stat states = 0
    parameter Real C_0 = 0;
    Real v, C = C_0*(1 + v^2);
  equation
    C*der(v) + v = time;
    assert(abs(v - time) < 1e-9, "no lag");
  end InAnEquation;

  model NotZero "(1 + v)*v' = 1, so v = sqrt(4 + 2*t) - 1"
    // expect: stat states = 1
    // expect: value v at 1 = 1.4494897 +- 1e-5
    Real v(start = 1, fixed = true);
    Junction at = junction(v, 2);
  equation
    at.capacitance*der(v) = 1;
  end NotZero;
end IdleRates;
