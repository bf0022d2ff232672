package Singularities "What is said of equations that have no unique solution"
  model Forgotten
    Real level(start = 1, fixed = true), volume;
    Real drain; // expect: here
  equation
    volume = 2*level;
    der(volume) = -drain;
    // expect: status 1
    // expect: code too-few-equations
    // expect: says 'drain'
  end Forgotten;

  model TwiceButForRounding "0.1 + 0.2 - 0.3 is no constraint on x"
    Real x(start = 1), a, b;
  equation
    der(x) = a;
    a + b = 0.3*x;
    a + b = 0.1*x + 0.2*x;
    // expect: status 1
    // expect: code singular
  end TwiceButForRounding;

  model Twice
    Real x, y;
  equation
    x = 2*time;
    y = 3*x;
    y = 3*x; // expect: here
    // expect: status 1
    // expect: code too-many-equations
  end Twice;

  model RightCountWrongEquations
    Real speed, torque;
  equation
    speed = 1;
    speed = 2*time;
    // expect: status 1
    // expect: code unsolvable
    // expect: says 'torque'
    // expect: says 'speed'
  end RightCountWrongEquations;

  model CircleOfAliases
    Real a, b;
  equation
    a = b;
    b = a;
    // expect: status 1
    // expect: code unsolvable
    // expect: says 'a'
  end CircleOfAliases;

  model ZeroFactor
    parameter Real k = 0;
    Real x;
  equation
    k*x = time;
    // expect: status 1
    // expect: says 'x'
    // expect: says 'k'
  end ZeroFactor;

  model SameConstraintTwice
    Real x, y, f, g;
  equation
    der(x) = f + 2*g;
    der(y) = 1 - 2*f - g;
    x = 2*y;
    2*x = 4*y;
    // expect: status 1
    // expect: code unsolvable
  end SameConstraintTwice;

  model TwoSpeedSources "The error is placed in this model, not in the library"
    Sheave.Rotational.Speed left(w = 1), right(w = 2); // expect: here
    Sheave.Rotational.Inertia shaft(J = 1);
  equation
    connect(left.flange, shaft.flange_a);
    connect(right.flange, shaft.flange_b);
    // expect: status 1
    // expect: says the components involved are
    // expect: says 'left'
    // expect: says 'right'
  end TwoSpeedSources;

  model LooseSource
    Sheave.Rotational.Torque motor(tau = 1);
    // expect: status 1
    // expect: says nothing is connected to 'motor.flange'
  end LooseSource;

  model OpenInput
    Sheave.Rotational.Torque motor; // expect: here
    Sheave.Rotational.Inertia shaft(J = 1);
  equation
    connect(motor.flange, shaft.flange_a);
    // expect: status 1
    // expect: says nothing determines 'motor.tau'
    // expect: says nothing is connected to 'motor.tau'
    // expect: never says 'shaft.flange_b'
  end OpenInput;

  block Doubler
    Sheave.Signals.RealInput u;
    Sheave.Signals.RealOutput y = 2*u;
  end Doubler;

  model ForgottenFeedback "Inside the block, the input is the left side of a connection's equation"
    block Controller
      Sheave.Signals.RealInput wanted, measured;
      output Real error = wanted - measured;
      Doubler gain;
    equation
      connect(measured, gain.u);
    end Controller;
    Controller controller(wanted = 1); // expect: here
    // expect: status 1
    // expect: says nothing determines 'controller.measured'
    // expect: says nothing is connected to 'controller.measured'
    // expect: never says connected to 'controller.wanted'
  end ForgottenFeedback;

  model OpenInputsOfALibraryBlock
    Modelica.Blocks.Continuous.LimPID pid(yMax = 1); // expect: here
    // needs: Modelica
    // expect: status 1
    // expect: says nothing determines 'pid.u_
    // expect: says nothing is connected to 'pid.u_s'
    // expect: says nothing is connected to 'pid.u_m'
  end OpenInputsOfALibraryBlock;

  model OpenElement "The other elements of the input are connected"
    block Total
      Sheave.Signals.RealInput u[2];
      output Real y;
    equation
      u[2] = y - u[1];
    end Total;
    Total total; // expect: here
    Doubler gain(u = time);
  equation
    connect(gain.y, total.u[1]);
    // expect: status 1
    // expect: says nothing determines 'total.u[2]'
    // expect: says nothing is connected to 'total.u[2]'
  end OpenElement;

  model OpenPlainInput
    block Half
      input Real u;
      output Real y;
    equation
      u = 2*y;
    end Half;
    Half half; // expect: here
    // expect: status 1
    // expect: says nothing determines 'half.u'
    // expect: says nothing gives a value to the input 'half.u'
  end OpenPlainInput;

  model InputWithAnEquation "It is the flange that is open"
    Sheave.Rotational.Torque motor;
  equation
    motor.tau = 1;
    // expect: status 1
    // expect: says nothing is connected to 'motor.flange'
    // expect: never says connected to 'motor.tau'
  end InputWithAnEquation;

  model InputFromAnUnknown
    Doubler gain;
    Real x;
  equation
    2*gain.u = x;
    // expect: status 1
    // expect: says nothing determines 'x'
    // expect: never says nothing is connected
  end InputFromAnUnknown;

  model SpringWithoutBalance "The unbalanced component is blamed, and not its neighbour"
    model Spring
      Sheave.Rotational.Flange a, b;
    equation
      b.tau = 100*(b.phi - a.phi);
    end Spring;
    Sheave.Rotational.Fixed housing;
    Spring spring;
    Sheave.Rotational.Inertia shaft(J = 1);
  equation
    connect(housing.flange, spring.a);
    connect(spring.b, shaft.flange_a);
    // expect: status 1
    // expect: says nothing determines 'spring.a.tau'
  end SpringWithoutBalance;

  model ImposedSpeed "The user's equation is blamed, and not a connection or the free flange"
    Sheave.Rotational.Torque motor(tau = 1);
    Sheave.Rotational.Inertia shaft(J = 1);
  equation
    connect(motor.flange, shaft.flange_a);
    shaft.w = 5; // expect: here
    // expect: status 1
    // expect: says this holds 'shaft.w' at all times
    // expect: never says nothing is connected
  end ImposedSpeed;

  model JumpWithoutReinit
    Real x(start = 1, fixed = true);
  equation
    der(x) = -1;
    when x < 0.5 then
      x = 1; // expect: here
    end when;
    // expect: status 1
    // expect: says write reinit(x, ...)
  end JumpWithoutReinit;

  model EquationForParameter
    parameter Real k = 1;
  equation
    k = 2;
    // expect: status 1
    // expect: says 'k' is a parameter
  end EquationForParameter;

  model NoInertia
    Sheave.Rotational.Torque motor(tau = 1);
    Sheave.Rotational.Inertia shaft(J = 0);
  equation
    connect(motor.flange, shaft.flange_a);
    // expect: status 1
    // expect: says 'shaft.J' is zero
  end NoInertia;

  model NoGround "Every potential is free, and no current or difference is"
    connector Pin
      Real v;
      flow Real i;
    end Pin;
    model Branch
      parameter Real E = 0, R = 0, L = 0;
      Pin p, n;
      Real drop = p.v - n.v;
    equation
      drop = E + R*p.i + L*der(p.i);
      p.i + n.i = 0;
    end Branch;
    Branch battery(E = 12), lamp(R = 6e12), coil(L = 1e-12);
  equation
    connect(battery.p, lamp.p);
    connect(lamp.n, coil.p);
    connect(coil.n, battery.n);
    // expect: status 1
    // expect: says 'battery.p.v', 'battery.n.v', 'lamp.p.v', 'lamp.n.v', 'coil.p.v' and 'coil.n.v'
    // expect: says only their differences are determined
    // expect: never says drop
    // expect: never says .i'
  end NoGround;

  model NoLaw "A component's own variable is blamed before those that connections tie"
    model Spring
      extends Sheave.Interfaces.Coupling;
    end Spring;
    Sheave.Rotational.Fixed wall;
    Spring spring;
    Sheave.Rotational.Inertia disc(J = 1);
  equation
    connect(wall.flange, spring.flange_a);
    connect(spring.flange_b, disc.flange_a);
    // expect: status 1
    // expect: code unbalanced
    // expect: says its class 'Spring' has 1 equation too few
    // expect: says nothing determines 'spring.
  end NoLaw;

  model TwoForgotten
    Real a, b;
    // expect: status 1
    // expect: says nothing determines 'a' and 'b'
    // expect: never says could also be
  end TwoForgotten;

  model StickingBodyIsDriven
    Sheave.Rotational.Speed drive(w_ref = time);
    Sheave.Rotational.InertiaWithFriction shaft;
  equation
    connect(drive.flange, shaft.flange_a);
    // expect: status 1
    // expect: code singular
    // expect: says 'shaft.traction'
  end StickingBodyIsDriven;

  model StartAgainstSource
    Sheave.Rotational.Speed drive(w_ref = 5);
    Sheave.Rotational.Inertia shaft(J = 1, w(start = 0, fixed = true)); // expect: here
  equation
    connect(drive.flange, shaft.flange_a);
    // expect: status 1
    // expect: code initial-conflict
    // expect: says in 'drive'
  end StartAgainstSource;
end Singularities;
