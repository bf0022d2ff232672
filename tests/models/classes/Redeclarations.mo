package Redeclarations "Replaceable components, classes and packages"
  partial model Law
    parameter Integer k = 1;
    Integer y;
  end Law;

  model Double
    extends Law;
    parameter Integer offset = 0;
  equation
    y = 2*k + offset;
  end Double;

  model Square
    extends Law;
    parameter Integer offset = 0;
  equation
    y = k*k + offset;
  end Square;

  partial package Medium
    constant Integer n;
    constant Integer twice = 2*n;
    replaceable record State
      Integer a = n;
    end State;
    replaceable partial function size_of
      input State state;
      output Integer y;
    end size_of;
  end Medium;

  package Air
    extends Medium(n = 2);
    redeclare record extends State
      Integer b = twice;
    end State;
    redeclare function extends size_of
    algorithm
      y := state.a + state.b;
    end size_of;
  end Air;

  model WhichModifiersLast
    model Implicit
      replaceable Double law(k = 5);
    end Implicit;
    model Explicit
      replaceable Double law(offset = 100) constrainedby Law(k = 3);
    end Explicit;
    Implicit a(redeclare Square law);
    Explicit b(redeclare Square law), c;
  equation
    assert(a.law.y == 25, "without a constraining clause, the declaration's");
    assert(b.law.y == 9 and c.law.y == 106, "with one, only its own");
  end WhichModifiersLast;

  model ClassForSeveralComponents
    model Bank
      replaceable model Unit = Double constrainedby Law;
      Unit first(k = 3), rest[2](k = {4, 5});
    end Bank;
    parameter Integer offset = 1;
    Bank plain, changed(redeclare model Unit = Square(offset = offset));
  equation
    assert(plain.rest[2].y == 10 and changed.first.y == 10 and changed.rest[2].y == 26, "each bank has its own class");
  end ClassForSeveralComponents;

  model PackagesArePassedDown
    model Cell
      replaceable package Fluid = Medium;
      Fluid.State state;
      Integer y = Fluid.size_of(state);
      Integer x[Fluid.n] = 1:Fluid.n;
    end Cell;
    model Pipe
      replaceable package Fluid = Medium;
      Cell cell(redeclare package Fluid = Fluid);
    end Pipe;
    Pipe thin(redeclare package Fluid = Air), thick(redeclare package Fluid = Air(n = 5));
  equation
    assert(thin.cell.y == 6 and thick.cell.y == 15 and sum(thick.cell.x) == 15, "n + 2 n");
  end PackagesArePassedDown;

  model AsAnElement
    model Base
      replaceable Law laws[2](k = {2, 3});
    end Base;
    extends Base;
    redeclare Square laws;
  equation
    assert(laws[2].y == 9, "the dimensions and the modifier are kept");
  end AsAnElement;

  package Water
    extends Medium(n = 1);
  end Water;

  model Vessel
    replaceable package Fluid = Medium;
    Integer y = Fluid.twice;
  end Vessel;

  model SameClassNeedNotBeReplaceable
    model Fixed = Vessel(redeclare package Fluid = Air);
    Fixed part(redeclare package Fluid = Air);
  equation
    assert(part.y == 4, "still air");
  end SameClassNeedNotBeReplaceable;

  model OtherClassMustBeReplaceable
    // expect: status 1
    // expect: says cannot be redeclared with another class
    model Fixed = Vessel(redeclare package Fluid = Air);
    Fixed part(redeclare package Fluid = Water); // expect: here
  end OtherClassMustBeReplaceable;

  model OneRedeclarationReachesTwoBases
    // expect: says with another default
    model Counter
      replaceable package Fluid = Water;
      Integer n = Fluid.n;
    end Counter;
    model Both
      extends Vessel;
      extends Counter;
    end Both;
    Both both(redeclare package Fluid = Air);
  equation
    assert(both.y == 4 and both.n == 2, "air in both");
  end OneRedeclarationReachesTwoBases;

  model NotReplaceable
    // expect: status 1
    // expect: code redeclare
    model Base
      Double law;
    end Base;
    Base base(redeclare Square law); // expect: here
  end NotReplaceable;

  model NotASubtype
    // expect: status 1
    // expect: says it has no public component 'k'
    model Other
      Integer y = 1;
    end Other;
    model Base
      replaceable Double law constrainedby Law;
    end Base;
    Base base(redeclare Other law); // expect: here
  end NotASubtype;

  model LeftPartial
    // expect: status 1
    // expect: code partial
    // expect: says redeclare it
    replaceable Law law; // expect: here
  end LeftPartial;
end Redeclarations;
