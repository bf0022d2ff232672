package Overrides "--set gives what editing the source would, or is refused by name"
  type Gear = enumeration(low, high);

  record Pair
    Real a = 1;
    Real b[2] = {a, 2*a};
  end Pair;

  model Part
    parameter Real k = 1;
    parameter Real v[2] = {k, 2*k};
    parameter Real total = sum(v);
  end Part;

  partial model Base
    parameter Real a[:] = {1, 2, 3}, twice[3] = 2*a, M[2, 3] = [1, 2, 3; 4, 5, 6], k = 1;
    parameter Integer sizes[2] = {1, 2};
    parameter Real filled[sizes[2]] = fill(k, sizes[2]);
    parameter Real ratio[Gear] = {3, 1}, sense[Boolean] = {-1, 1};
    parameter Gear gears[2] = {Gear.low, Gear.low};
    parameter Pair pair = Pair(a = 5), pairs[2] = {pair, Pair(a = 7)};
    final parameter Real fixed[2] = {1, 2};
    Part parts[2](k = {10, 20});
    Real x[2](start = {1, 2}, each fixed = true);
  equation
    der(x) = {0, 0};
  end Base;

  model Element
    extends Base;
    // options: --set a[2]=5*a[3] --set M[2,1]=-k
  equation
    assert(sum(a) == 19 and twice[2] == 30, "the others stay, and dependants follow");
    assert(M[2, 1] == -1 and sum(M) == 16, "by rows");
  end Element;

  model LastWins
    extends Base;
    // options: --set a[1]=9 --set a={4,5,6} --set a[2]=8 --set a[2]=7
  equation
    assert(a[1] == 4 and a[2] == 7 and a[3] == 6, "in the order given");
  end LastWins;

  model StructuralElement
    extends Base;
    // options: --set sizes[2]=4
  equation
    assert(sum(filled) == 4, "the size follows");
  end StructuralElement;

  model InComponents
    extends Base;
    // options: --set parts[2].v[1]=3 --set parts[1].k=4
  equation
    assert(parts[1].total == 12 and parts[2].total == 43, "each element has its own");
  end InComponents;

  model InRecords
    extends Base;
    // options: --set pair.b[2]=0 --set pairs[2].b[1]=1 --set pairs[2]=Pair(a=3) --set pairs[2].b[2]=8
  equation
    assert(pairs[1].a == 5 and pairs[1].b[1] == 5 and pairs[1].b[2] == 0, "through the record's binding");
    assert(pairs[2].a == 3 and pairs[2].b[1] == 3 and pairs[2].b[2] == 8, "a whole element, and then a part of it");
  end InRecords;

  model ByLiterals
    extends Base;
    // options: --set ratio[Overrides.Gear.high]=2 --set sense[false]=0 --set gears={high,high} --set gears[1]=low
  equation
    assert(ratio[Gear.low] == 3 and ratio[Gear.high] == 2 and sense[false] == 0, "as subscripts");
    assert(gears[1] == Gear.low and gears[2] == Gear.high, "as values");
  end ByLiterals;

  model PastTheEnd
    extends Base;
    // options: --set a[4]=1
    // expect: status 2
    // expect: says 'a' has no element 4: its size is 3
  end PastTheEnd;

  model Row
    extends Base;
    // options: --set M[1]={1,2,3}
    // expect: status 2
    // expect: says 'M' takes 2 subscripts, not 1
  end Row;

  model Scalar
    extends Base;
    // options: --set k[1]=1
    // expect: status 2
    // expect: says 'k' is not an array
  end Scalar;

  model WrongType
    extends Base;
    // options: --set sizes[1]=0.5
    // expect: status 2
    // expect: says the value of 'sizes[1]'
  end WrongType;

  model WrongLiteral
    extends Base;
    // options: --set gears[1]=hihg
    // expect: status 2
    // expect: says are low, high
  end WrongLiteral;

  model FinalElement
    extends Base;
    // options: --set fixed[1]=0
    // expect: status 2
    // expect: says 'fixed' is final
  end FinalElement;

  model AttributeOfElement
    extends Base;
    // options: --set x[1].start=0
    // expect: status 2
    // expect: says set 'x.start' to a whole array
  end AttributeOfElement;

  model InEveryComponent
    extends Base;
    // options: --set parts.v[1]=0
    // expect: status 2
    // expect: says the array 'parts' around it needs them too
  end InEveryComponent;

  model OthersHaveNoValue
    parameter Real a[2];
    // options: --set a[1]=0
    // expect: status 2
    // expect: says 'a' has no value for its other elements
  end OthersHaveNoValue;

  model FoundByInitialization
    parameter Real p(fixed = false);
  initial equation
    p = 2;
    // options: --set p=3
    // expect: status 1
    // expect: says 'p' has 'fixed = false'
  end FoundByInitialization;

  model InsideAComponent
    extends Base;
    // options: --set total=0
    // expect: status 2
    // expect: says the model has 'parts[1].total'
  end InsideAComponent;
end Overrides;
