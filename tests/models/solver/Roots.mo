package Roots "What is a root of a nonlinear equation, and which one is meant"
  model RootBelowZero "The slope is infinite where the sides come closest, so Newton's corrections are tiny there"
    Real y(start = 1);
  equation
    sqrt(y) = 0.5003 - time; // expect: here
    // expect: status 3
    // expect: code no-convergence
  end RootBelowZero;

  model BeyondTheArcSine
    Real y(start = 0);
  equation
    asin(y) = 2*time; // expect: here
    // expect: status 3
    // expect: code no-convergence
  end BeyondTheArcSine;

  model PoleAtZero "The sign changes, and there is no root"
    Real y(start = 1);
  equation
    1/y = 0;
    // expect: status 1
    // expect: code no-convergence
  end PoleAtZero;

  model PoleElsewhere
    Real y(start = 1);
  equation
    1/(y^2 - 2) = 0;
    // expect: status 1
    // expect: code no-convergence
  end PoleElsewhere;

  model SteepGuess
    Real y(start = 1e-30);
  equation
    sqrt(y) = 1 + time;
    // expect: value y at 0 = 1 +- 1e-8
    // expect: value y at 1 = 4 +- 1e-8
  end SteepGuess;

  model SteepRoot "An infinite slope at a true root is no fault"
    Real y(start = 1), z(start = 1);
  equation
    sqrt(y) = max(0.5 - time, 0);
    sign(z)*sqrt(abs(z)) = 0.5 - time;
    // expect: value y at 1 = 0 +- 1e-9
    // expect: value z at 1 = -0.25 +- 1e-8
  end SteepRoot;

  model BoundsPickTheRoot "From zero, Newton's method heads for -2 and for 2"
    Real y(min = 0), z(max = -1), u, mirror(max = 0);
  equation
    y^2 - y = 6 + 6*time;
    z^2 + z = 6 + 6*time;
    u^2 - u = 6 + 6*time;
    mirror = -u;
    // expect: value y at 1 = 4 +- 1e-8
    // expect: value z at 1 = -4 +- 1e-8
    // expect: value u at 1 = 4 +- 1e-8
  end BoundsPickTheRoot;

  model BoundsHoldAfterAJump "From 1, Newton's method heads for the negative root; the other is 5 + sqrt(27)"
    Real y(start = 1, min = 0);
  equation
    y^2 + (if time > 0.5 then -10 else 1)*y = 2;
    // expect: value y at 1 = 10.1961524 +- 1e-6
  end BoundsHoldAfterAJump;

  model FastCrank "Ten radians lie between rows, and the slider stays on its side: cos(100) + sqrt(1.21 - sin(100)^2)"
    Real rod(start = 0), slider(start = 2), crank = 100*time;
  equation
    cos(crank) + 1.1*cos(rod) = slider;
    sin(crank) = 1.1*sin(rod);
    // expect: value slider at 1 = 1.8388402 +- 1e-6
    annotation(experiment(Interval = 0.1));
  end FastCrank;

  model NoRootWithinTheBounds "The only root stands"
    Real y(min = 0);
  equation
    y^3 + y = -2 - 8*time;
    // expect: value y at 0 = -1 +- 1e-8
    // expect: value y at 1 = -2 +- 1e-8
  end NoRootWithinTheBounds;
end Roots;
