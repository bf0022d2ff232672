package Modifiers "Inheritance and modification"
  record Pair
    Integer a = 1;
    Integer b = 10*a;
  end Pair;

  model Part
    parameter Integer k = 1;
    parameter Integer v[2] = {k, 2*k};
    parameter Pair pair;
  end Part;

  partial model Holder
    parameter Integer k = 5;
    Part part(k = k + 1);
  end Holder;

  model OutermostWinsInItsOwnScope
    model Middle
      extends Holder(k = 7, part(v = {k, 0}));
    end Middle;
    parameter Integer k = 100;
    Middle plain, changed(part.k = k);
  equation
    assert(plain.part.k == 8 and plain.part.v[1] == 7, "the base class's k");
    assert(changed.part.k == 100 and changed.part.v[1] == 7, "this model's k");
  end OutermostWinsInItsOwnScope;

  model EachAndSplit
    Part parts[2, 3](k = {{1, 2, 3}, {4, 5, 6}}, each pair(a = 3));
    Part rows[2](v = {{1, 2}, {3, 4}});
    Part same[2](each v = {8, 9});
  equation
    assert(parts[2, 1].v[2] == 8 and parts[1, 3].pair.b == 30, "split by rows");
    assert(rows[2].v[1] == 3 and same[2].v[1] == 8, "each stops the split");
  end EachAndSplit;

  model ValueOfAWholeRecord
    parameter Pair given(a = 2, b = 3);
    Part whole(pair = given), field(pair.a = 2);
  equation
    assert(whole.pair.b == 3 and field.pair.b == 20, "a whole value overrides the fields' defaults");
  end ValueOfAWholeRecord;

  model FieldBesideAWholeValue
    // expect: says this value of 'a' is ignored
    parameter Pair pair(a = 7) = Pair(2, 3); // expect: here
  equation
    assert(pair.a == 2, "the whole value counts");
  end FieldBesideAWholeValue;

  model AttributesOfTypes
    // expect: value a.x at 0 = 2 +- 0
    // expect: value b.x at 0 = 3 +- 0
    // expect: value c.x at 0 = 4 +- 0
    // expect: value d.x at 0 = 2 +- 0
    model Store
      replaceable type Level = Real(start = 2, fixed = true);
      Level x;
    equation
      der(x) = 0;
    end Store;
    Store a, b(x(start = 3)), c(redeclare type Level = Real(start = 4)), d;
  end AttributesOfTypes;

  model DiamondIsInheritedOnce
    model Top
      Real x;
    equation
      x = 3;
    end Top;
    model Left
      extends Top;
    end Left;
    model Right
      extends Top;
    end Right;
    extends Left;
    extends Right;
  equation
    assert(x > 2.9 and x < 3.1, "one variable, one equation");
  end DiamondIsInheritedOnce;

  model EquationThatIsInheritedToo
    // expect: says inherits this equation too
    // expect: value x at 1 = 2 +- 1e-12
    model Base
      Real x;
    equation
      x = 2*time;
    end Base;
    extends Base;
  equation
    x = 2 * time; // expect: here
  end EquationThatIsInheritedToo;

  model EachOverAnArrayOfVectors
    // expect: value v[2,3] at 0 = 3 +- 0
    type Vector = Real[3](each fixed = true);
    Vector v[2](each start = {1, 2, 3});
  equation
    der(v) = zeros(2, 3);
  end EachOverAnArrayOfVectors;

  model Deselection
    // expect: value sink.u at 0 = 2 +- 0
    // expect: value other.u at 0 = 2 +- 0
    // expect: value x at 0 = 5 +- 0
    connector In = input Real;
    connector Out = output Real;
    block Source
      Out y = 1;
    end Source;
    block Sink
      In u;
    end Sink;
    model Base
      Source source, spare;
      Sink sink, other;
      Real x = 4;
    equation
      connect(source.y, sink.u);
      connect(spare.y, other.u);
    end Base;
    extends Base(break source, break connect(other.u, spare.y), x = break);
    Source source(y = 2);
  equation
    connect(source.y, sink.u);
    connect(source.y, other.u);
    x = 5;
  end Deselection;

  model FinalValue
    // expect: status 1
    // expect: code final
    model Sealed = Part(final k = 2);
    Sealed part(k = 3); // expect: here
  end FinalValue;

  model ModifiedTwice
    // expect: status 1
    // expect: code modifier
    Part part(pair.a = 1, pair(a = 1)); // expect: here
  end ModifiedTwice;

  model ProtectedElement
    // expect: status 1
    // expect: code protected
    model Secretive
    protected
      extends Part;
    end Secretive;
    Secretive part(k = 3); // expect: here
  end ProtectedElement;

  model ConflictingBases
    // expect: status 1
    // expect: code duplicate-name
    extends Part;
    extends Holder; // expect: here
  end ConflictingBases;

  model WrongKindOfBase
    // expect: status 1
    // expect: code extends
    record Data
      extends Part; // expect: here
    end Data;
    Data data;
  end WrongKindOfBase;

  model IconOfTheWrongKind
    // expect: code extends
    partial record Icon
    end Icon;
    package Data
      extends Icon; // expect: here
      constant Integer n = 3;
    end Data;
  equation
    assert(Data.n == 3, "only a warning");
  end IconOfTheWrongKind;

  model InheritsFromItself
    // expect: status 1
    // expect: code cycle
    model A
      extends B;
    end A;
    model B
      extends A;
    end B;
    A a;
  end InheritsFromItself;

  model IndependentMistakes
    // expect: status 1
    // expect: says did you mean 'Part'?
    // expect: says did you mean 'pair'?
    // expect: says did you mean 'start'?
    // expect: says did you mean 'speed'?
    // expect: never says first
    // expect: never says has no value
    Prat first; // expect: here
    Part second(piar(a = 1)); // expect: here
    Real angle(strat = 0); // expect: here
    Real speed = first.k;
    Real x;
  equation
    x = sped; // expect: here
    der(angle) = second.k;
  end IndependentMistakes;

  model MistakesBesideABadBase "A size that the bad modifier was meant for is not one of them"
    // expect: status 1
    // expect: says 'count'
    // expect: says 'limit' is final
    // expect: says 'strat'
    // expect: says 'j'
    // expect: never says no value
    model Base
      parameter Integer n;
      final parameter Real limit = 1;
      Real x[n] = ones(n);
    end Base;
    extends Base(count = 2, limit = 2); // expect: here
    Real y(strat = 1) = time; // expect: here
    Sheave.Rotational.Inertia shaft(j = 1); // expect: here
  end MistakesBesideABadBase;

  model MistakeBesideABadShortClass
    // expect: status 1
    // expect: says 'j'
    // expect: says 'strat'
    model Shaft = Sheave.Rotational.Inertia(j = 1); // expect: here
    extends Shaft;
    Real y(strat = 1) = time; // expect: here
  end MistakeBesideABadShortClass;

  model TooManyVariables
    // expect: status 1
    // expect: code limit
    model Row
      Real x[100000];
    end Row;
    Row rows[100000];
  end TooManyVariables;
end Modifiers;
