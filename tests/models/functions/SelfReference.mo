package SelfReference "A function that is used before its own inputs and outputs have been declared"
  partial function Count
    input Real a[:];
    output Integer n;
  end Count;

  function apply
    input Count count;
    input Real a[:];
    output Integer n = count(a);
  end apply;

  model CalledInASize
    function f
      input Real a[:];
      input Real b[f(a, a)]; // expect: here
      output Integer n = 1;
    end f;
    Integer n = f({1}, {2});
    // expect: status 1
    // expect: code cycle
  end CalledInASize;

  model PassedInASize
    function f
      input Real a[apply(f, {1})]; // expect: here
      output Integer n = 1;
    end f;
    Integer n = f({1});
    // expect: status 1
    // expect: code cycle
  end PassedInASize;

  model PassedInABinding "This is legal, and counts the elements"
    function f
      input Real a[:];
      output Integer n = if size(a, 1) == 0 then 0 else 1 + apply(f, a[2:end]);
      output Real later = 1;
    end f;
    Integer n = f({7, 8, 9});
    // expect: value n at 1 = 3 +- 0
  end PassedInABinding;

  operator record R
    Integer n;
    encapsulated operator function '+'
      import SelfReference.R;
      input R a;
      input R b;
      input Real c[if a + b == a then 1 else 2] = {1};
      output R sum = a;
    end '+';
  end R;

  model OperatorInASize
    R r = R(1) + R(2);
    // expect: status 1
    // expect: code cycle
  end OperatorInASize;

  model RecursionInABinding "This is legal: 1 + 2 + 3"
    function total
      input Integer n;
      output Integer sum = if n == 0 then 0 else n + total(n - 1);
      output Integer later = 1;
    end total;
    Integer n = total(3);
    // expect: value n at 1 = 6 +- 0
  end RecursionInABinding;
end SelfReference;
