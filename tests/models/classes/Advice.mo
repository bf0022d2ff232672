package Advice "A name that names nothing gets the likeliest one that does"
  model OtherPackage
    Sheave.Rotational.Mass load;
    // expect: status 1
    // expect: says the library has 'Sheave.Translational.Mass'
  end OtherPackage;

  model OneLevelDown
    package Parts
      package Shafts
        model Stub
        end Stub;
      end Shafts;
    end Parts;
    Parts.Stub stub;
    // expect: status 1
    // expect: says Parts.Shafts.Stub'
  end OneLevelDown;

  model OldName
    Sheave.SIunits.Mass m = 1;
    // expect: status 1
    // expect: says did you mean 'Units'?
  end OldName;

  model Imported
    import Sheave.Rotational.*;
    Intertia shaft(J = 1);
    // expect: status 1
    // expect: says did you mean 'Inertia'?
  end Imported;

  model NothingNear
    Sheave.Rotational.Spring spring(stiffness = 1);
    Sheave.Rotational.Inertia shaft(J = 1);
    Real speed = shaft.omega;
    // expect: status 1
    // expect: says its parameters: 'c'
    // expect: says 'w'
  end NothingNear;

  model TwoModifiers
    model Wheel
      parameter Real mass = 1, stiffness = 1;
    end Wheel;
    Wheel wheel(mas = 2,
      stifness = 50); // expect: here
    // expect: status 1
    // expect: says did you mean 'mass'?
    // expect: says did you mean 'stiffness'?
  end TwoModifiers;

  model OtherLanguages
    double a;
    Real b = ln(2), c = sin(t), d = pi, e(unit = 'm') = 1;
    Real f[2] = {1, 2}, g = f(1), h = b(c + 1);
    // expect: status 1
    // expect: says Modelica writes 'Real'
    // expect: says Modelica writes 'log'
    // expect: says did you mean 'time'?
    // expect: says 'Sheave.Constants.pi'
    // expect: says a string is written in double quotes
    // expect: says subscripts are written in square brackets
    // expect: says a product is written with '*'
  end OtherLanguages;

  model BareLiteral
    type Mode = enumeration(idle, running);
    Mode mode = idle;
    // expect: status 1
    // expect: says did you mean 'Mode.idle'?
  end BareLiteral;

  model Plural
    Real x;
  equations
    x = 1;
    // expect: status 1
    // expect: says did you mean 'equation'?
  end Plural;

  model Capital
    // expect: says did you mean 'experiment'?
    annotation(Experiment(StopTime = 2));
  end Capital;

  model Backwards
    // expect: status 2
    // expect: says 'StopTime' is -5, which is before 'StartTime', 0
    annotation(experiment(StopTime = -5)); // expect: here
  end Backwards;

  model LateStart "An option mends what the annotation leaves impossible"
    // options: --stop-time 3
    // expect: says 'StopTime' is 1 by default
    annotation(experiment(StartTime = 2)); // expect: here
  end LateStart;

  model LostExponent
    // expect: status 2
    // expect: says 'Tolerance' is 1000000, but must be between 0 and 1
    annotation(experiment(Tolerance = 1e6)); // expect: here
  end LostExponent;

  model NegativeInterval
    // expect: says 'Interval' is negative
    annotation(experiment(Interval = -0.1)); // expect: here
  end NegativeInterval;

  model NoPre
    Integer n(start = 0, fixed = true);
  equation
    when time > 0.5 then
      n = n + 1; // expect: here
    end when;
    // expect: status 3
    // expect: says 'n' is computed from its own new value
  end NoPre;

  model NoMedium
    partial package AnyMedium
      constant Real density = 1;
    end AnyMedium;
    model Tank
      replaceable package Medium = AnyMedium;
      Real mass = Medium.density;
    end Tank;
    Tank tank; // expect: here
    // expect: status 1
    // expect: says redeclare it
  end NoMedium;

  model NoInner
    record World
    end World;
    model Body
      outer World world;
    end Body;
    Body body; // expect: here
    // expect: code inner-outer
  end NoInner;
end Advice;
