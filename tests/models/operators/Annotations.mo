package Annotations "What a function's annotations say about its derivative, its inverse and inlining"
  pure function opaque "exp(u) - 1, which the compiler cannot look into"
    input Real u;
    output Real y;
  external "C" y = expm1(u);
  end opaque;

  function grow
    extends opaque;
    annotation(derivative = grow_rate);
  end grow;

  function grow_rate
    input Real u;
    input Real du;
    output Real dy = (opaque(u) + 1)*du;
    annotation(derivative(order = 2) = grow_acceleration);
  end grow_rate;

  function grow_acceleration
    input Real u;
    input Real du;
    input Real ddu;
    output Real ddy = (opaque(u) + 1)*(du^2 + ddu);
  end grow_acceleration;

  model DerivativesOfTwoOrders
    Real s = grow(sin(time)), v = der(s), a = der(v);
  equation
    assert(abs(v - exp(sin(time))*cos(time)) < 1e-9, "speed");
    assert(abs(a - exp(sin(time))*(cos(time)^2 - sin(time))) < 1e-9, "acceleration");
  end DerivativesOfTwoOrders;

  model DerivativeIsMissing
    // expect: status 1
    // expect: says give it a 'derivative' annotation
    Real s = opaque(time); // expect: here
    Real v = der(s);
  end DerivativeIsMissing;

  model JacobianNeedsNoAnnotation
    Real x(start = 1);
  equation
    opaque(x) + x = exp(time) - 1 + time;
    assert(abs(x - time) < 1e-6, "root");
  end JacobianNeedsNoAnnotation;

  model DerivativeForAConstantArgument
    function scaled
      input Real u;
      input Real k;
      output Real y = k*opaque(u);
      annotation(derivative(zeroDerivative = k) = by_u, derivative = by_both);
    end scaled;
    function by_u
      input Real u, k, du;
      output Real dy = k*exp(u)*du;
    end by_u;
    function by_both
      input Real u, k, du, dk;
      output Real dy = k*exp(u)*du + dk*opaque(u);
    end by_both;
    parameter Real k = 3;
    Real p = scaled(time, k), q = scaled(time, time);
  equation
    assert(abs(der(p) - 3*exp(time)) < 1e-9, "constant");
    assert(abs(der(q) - (time + 1)*exp(time) + 1) < 1e-9, "varying");
  end DerivativeForAConstantArgument;

  model DerivativeGivenAsAnArgument "A motion whose position cannot be differentiated, but whose speed is known"
    function position
      input Real motion[2];
      input Real clock;
      output Real s = motion[1];
      annotation(derivative(noDerivative = motion) = speed, InlineAfterIndexReduction = true);
    end position;
    function speed
      input Real motion[2];
      input Real clock;
      input Real rate;
      output Real v = motion[2];
    end speed;
    Real given[2] = {opaque(time), exp(time)};
    Real s = position(given, time), v = der(s);
  equation
    assert(abs(v - exp(time)) < 1e-9, "speed");
  end DerivativeGivenAsAnArgument;

  model DerivativeThroughABody
    function series "The exponential's, until its terms vanish"
      input Real u;
      output Real y = 0;
    protected
      Real term = 1;
      Integer n = 0;
    algorithm
      while n < 6 or abs(term) > 1e-17 loop
        y := y + term;
        n := n + 1;
        term := term*u/n;
      end while;
      annotation(smoothOrder = 2);
    end series;
    Real s = series(2*time), v = der(s), a = der(v);
  equation
    assert(abs(a - 4*exp(2*time)) < 1e-9, "acceleration");
  end DerivativeThroughABody;

  model PartialDerivative
    function energy
      input Real s, c;
      output Real e = c*s^4/4;
    end energy;
    function force = der(energy, s);
    function stiffness = der(energy, s, s);
    Real f = force(time, 2), c = stiffness(time, 2);
  equation
    assert(abs(f - 2*time^3) < 1e-12 and abs(c - 6*time^2) < 1e-12 and abs(der(f) - c) < 1e-12, "partials");
  end PartialDerivative;

  model Inverse "Newton's method would have no slope to follow from the start value"
    function rounded
      input Real u;
      output Real y = tanh(u);
      annotation(inverse(u = unrounded(y)), Inline = false);
    end rounded;
    function unrounded
      input Real y;
      output Real u = log((1 + y)/(1 - y))/2;
    end unrounded;
    Real x(start = 1000);
  equation
    3*rounded(x - 1) = 3*tanh(time);
    assert(abs(x - 1 - time) < 1e-12, "root");
  end Inverse;

  model InliningKeepsEventsOut
    // expect: stat events = 0
    function ramp
      input Real u;
      output Real y;
    algorithm
      y := 0;
      if u > 0.5 then
        y := u - 0.5;
      end if;
      annotation(Inline = true);
    end ramp;
    Real y = ramp(time);
  equation
    assert(noEvent(abs(y - max(0, time - 0.5)) < 1e-12), "ramp");
  end InliningKeepsEventsOut;

  model GenerateEvents
    // expect: stat events = 1
    // expect: value area at 1 = 0.7 +- 1e-9
    function step
      input Real u;
      output Real y = if u > 0.3 then 1 else 0;
      annotation(GenerateEvents = true);
    end step;
    Real area(start = 0, fixed = true);
  equation
    der(area) = step(time);
  end GenerateEvents;

  model GenerateEventsWithAnAssertion
    // expect: status 3
    // expect: says too far
    // expect: value area at 0.7 = 0.4 +- 1e-9
    function step
      input Real u;
      output Real y;
    algorithm
      assert(u < 0.8, "too far");
      y := if u > 0.3 then 1 else 0;
      annotation(GenerateEvents = true);
    end step;
    Real area(start = 0, fixed = true);
  equation
    der(area) = step(time);
  end GenerateEventsWithAnAssertion;

  model GenerateEventsWithAWhileLoop
    // expect: value reached at 1 = 0.4 +- 1e-8
    function doublings
      input Real u;
      output Integer n = 0;
    algorithm
      while 2^n < u loop
        n := n + 1;
      end while;
      annotation(GenerateEvents = true);
    end doublings;
    Integer n = doublings(10*time);
    discrete Real reached(start = 0, fixed = true);
  equation
    when n == 3 then
      reached = time;
    end when;
  end GenerateEventsWithAWhileLoop;

  model InliningKeepsAssertions
    // expect: status 3
    // expect: says out of the table
    function checked
      input Real u;
      output Real y = u;
    algorithm
      assert(u < 0.5, "out of the table");
      annotation(Inline = true);
    end checked;
    Real y = checked(time);
  end InliningKeepsAssertions;
end Annotations;
