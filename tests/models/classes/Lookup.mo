package Lookup "What names mean"
  constant Integer n = 1;

  package Left
    constant Integer n = 2, only = 20;
    model Reader
      Integer y = n;
    end Reader;
  end Left;

  package Right
    constant Integer n = 3;
  end Right;

  record Field
    Integer g = 10;
  end Field;

  model Body
    outer Field field;
    Integer weight = field.g;
  end Body;

  model BasesReadTheirOwnSurroundings
    extends Left.Reader;
  equation
    assert(y == 2 and n == 1 and .Lookup.Right.n == 3, "lexical scope");
  end BasesReadTheirOwnSurroundings;

  model Imports
    import Lookup.Left.*;
    import Lookup.Right.n;
    import Far = Lookup.Left;
  equation
    assert(n == 3 and only == 20 and Far.n == 2, "a named import comes before a wildcard");
  end Imports;

  model NearestInner
    model Moon
      inner Field field(g = 2);
      Body body;
    end Moon;
    inner Field field;
    Body body;
    Moon moon;
  equation
    assert(body.weight == 10 and moon.body.weight == 2, "the instance tree decides");
  end NearestInner;

  model InnerAndOuter
    model Layer
      inner outer Integer depth = depth + 1;
      Probe probe;
    end Layer;
    model Probe
      outer Integer depth;
      Integer seen = depth;
    end Probe;
    inner Integer depth = 1;
    Layer layer;
  equation
    assert(layer.probe.seen == 2, "the value reads the outer one");
  end InnerAndOuter;

  model MissingInnerIsAdded
    // expect: code inner-outer
    Body body;
  equation
    assert(body.weight == 10, "the default");
  end MissingInnerIsAdded;

  model FunctionThroughAComponent
    model Scale
      parameter Integer k;
      function times
        input Integer x;
        input Integer factor;
        output Integer y = factor*x;
      end times;
      function apply = times(factor = k);
    end Scale;
    Scale scale[2](k = {2, 3});
  equation
    assert(scale[1].apply(5) == 10 and scale[2].apply(5) == 15, "each instance has its own function");
  end FunctionThroughAComponent;

  model LocalFunctionsFollowTheirInstance
    model Part
      constant Integer c = 1;
      replaceable function inner_step
        input Integer x;
        output Integer y = x + 1;
      end inner_step;
      function through_class
        input Integer x;
        output Integer y = 10*inner_step(x);
      end through_class;
      function through_constant
        input Integer x;
        output Integer y = sum({c for i in 1:x});
      end through_constant;
      Integer x = through_class(2) + through_constant(2);
    end Part;
    function twice
      input Integer x;
      output Integer y = 2*x;
    end twice;
    Part plain, other(c = 3), redeclared(redeclare function inner_step = twice), again;
  equation
    assert(plain.x == 32 and other.x == 36 and redeclared.x == 42 and again.x == 32, "only like instances share");
  end LocalFunctionsFollowTheirInstance;

  model OuterShowsOnlyItsOwnClass
    // expect: status 1
    // expect: code unknown-name
    record Richer
      extends Field;
      Integer wind = 1;
    end Richer;
    model Sail
      outer Field field;
      Integer y = field.wind; // expect: here
    end Sail;
    inner Richer field;
    Sail sail;
  end OuterShowsOnlyItsOwnClass;

  model AmbiguousImport
    // expect: status 1
    // expect: code import
    import Lookup.Left.*;
    import Lookup.Right.*;
    Integer y = n; // expect: here
  end AmbiguousImport;

  encapsulated model Encapsulated
    // expect: status 1
    // expect: says inside the encapsulated class
    Integer y = Right.n; // expect: here
  end Encapsulated;

  model VariableOfAnEnclosingClass
    // expect: status 1
    // expect: code lookup
    parameter Integer k = 1;
    model Inside
      Integer y = k; // expect: here
    end Inside;
    Inside inside;
  end VariableOfAnEnclosingClass;

  model OperatorThroughAComponent
    // expect: status 1
    // expect: code lookup
    operator record Count
      Integer n;
      operator function 'String'
        input Count count;
        output String text = "many";
      end 'String';
    end Count;
    Count count(n = 1);
    String text = count.'String'(count); // expect: here
  end OperatorThroughAComponent;

  model ContainsItself
    // expect: status 1
    // expect: code cycle
    model Doll
      Doll doll; // expect: here
    end Doll;
    Doll doll;
  end ContainsItself;

  model RecursionThatEnds
    model Doll
      parameter Integer left;
      Doll doll(left = left - 1) if left > 0;
      Integer size = left;
    end Doll;
    Doll doll(left = 3);
    // expect: value doll.doll.doll.size at 0 = 1 +- 0
  end RecursionThatEnds;
end Lookup;
