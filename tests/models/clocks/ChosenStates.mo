package ChosenStates "Clocked equations whose states must be chosen while running"
  partial model Wheel "It goes round at 2 rad/s, so neither x nor y can be the state throughout"
    parameter String method;
    parameter Real allowed;
    Real t = sample(time, Clock(Clock(1, 200), method));
    Real x(start = 0.6, fixed = true), y(start = 1), vx, vy(start = 1.2, fixed = true), force;
    Real miss = abs(x - cos(2*t + acos(0.6))) + abs(y - sin(2*t + acos(0.6)));
  equation
    der(x) = vx;
    der(y) = vy;
    der(vx) = -force*x;
    der(vy) = -force*y;
    x^2 + y^2 = 1;
    assert(miss < allowed, "the closed form");
    annotation(experiment(StopTime = 4));
  end Wheel;

  model RungeKutta
    extends Wheel(method = "ExplicitRungeKutta4", allowed = 1e-6);
  end RungeKutta;

  model Trapezoid
    extends Wheel(method = "ImplicitTrapezoid", allowed = 2e-3);
  end Trapezoid;

  model BySolver
    extends Wheel(method = "External", allowed = 1e-3);
  end BySolver;

  model TwoConstraints "A bead at a constant speed on the circle in which a sphere and a cylinder meet"
    Real t = sample(time, Clock(Clock(1, 200), "ExplicitRungeKutta4"));
    Real x(start = 0.6, fixed = true), y(start = 1), z(start = 1), a, b;
  equation
    der(x) = -2*y + a*x + b*x;
    der(y) = 2*x + a*y + b*y;
    der(z) = a*z;
    x^2 + y^2 + z^2 = 2;
    x^2 + y^2 + (z - 1)^3 = 1;
    assert(abs(x - cos(2*t + acos(0.6))) < 1e-6 and abs(z - 1) < 1e-6, "the closed form");
    annotation(experiment(StopTime = 4));
  end TwoConstraints;

  model OtherRoot "From the state alone, the first tick finds y = 0.8"
    Real x(start = 0.5), y(start = 0.5); // expect: here
  initial equation
    y = -0.8;
  equation
    der(x) = sample(0.1, Clock(Clock(0.1), "ExplicitEuler"));
    x^2 + y^2 = 1;
    // expect: status 3
    // expect: says needs a start value that is near its initial value
  end OtherRoot;
end ChosenStates;
