package Arrays "Array operators (specification 10), written out in models and as loops in functions"
  function same
    input Real a[:, :];
    input Real b[size(a, 1), size(a, 2)];
    output Boolean yes = max(abs(a - b)) < 1e-9;
  end same;

  partial model Operands "They vary, so that nothing is computed at compile time"
    Real one = 1 + 1e-12*time;
    Real u[3] = {1, 2, 3}*one;
    Real v[3] = {4, 5, 6}*one;
    Real A[2, 3] = [1, 2, 3; 4, 5, 6]*one;
    Real Q[2, 2] = [1, 1; 1, 0]*one;
  end Operands;

  model Products
    extends Operands;
  equation
    assert(same([u*v], [32]), "scalar product");
    assert(same([A*u], [14; 32]), "matrix and vector");
    assert(same([{1, -1}*A], [-3; -3; -3]), "vector and matrix");
    assert(same(A*transpose(A), [14, 32; 32, 77]), "matrices");
    assert(same(Q^5, [8, 5; 5, 3]) and same(Q^0, identity(2)), "powers");
    assert(same([cross(u, v)], [-3; 6; -3]) and same([skew(u)*v], [-3; 6; -3]), "cross product");
    assert(same(outerProduct(u[1:2], v), [4, 5, 6; 8, 10, 12]), "outer product");
    assert(same([u .* v, v ./ u, u .^ 2, 1 .- u], [4, 4, 1, 0; 10, 2.5, 4, -1; 18, 2, 9, -2]), "by elements");
  end Products;

  model ProductsInAFunction
    extends Operands;
    function check
      input Real u[:];
      input Real v[:];
      input Real A[:, :];
      input Real Q[:, :];
      input Integer n;
    algorithm
      assert(same([u*v], [32]), "scalar product");
      assert(same([A*u], [14; 32]), "matrix and vector");
      assert(same(A*transpose(A), [14, 32; 32, 77]), "matrices");
      assert(same(Q^n, [8, 5; 5, 3]) and same(Q^(n - 5), identity(2)), "powers");
      assert(same([cross(u, v)], [-3; 6; -3]), "cross product");
      assert(same([u .* v, v ./ u], [4, 4; 10, 2.5; 18, 2]), "by elements");
      assert(same(symmetric(A[:, 2:3]), [2, 3; 3, 6]), "symmetric");
      assert(same([cat(1, u, v[end:-1:2])], [1; 2; 3; 6; 5]), "concatenation");
    end check;
  equation
    check(u, v, A, Q, 5);
  end ProductsInAFunction;

  model Constructors
    extends Operands;
  equation
    assert(same([linspace(0, u[3], 4)], [0; 1; 2; 3]), "linspace");
    assert(same(diagonal(u[2:3]), [2, 0; 0, 3]), "diagonal");
    assert(same(fill(u[1:2], 2), [1, 2; 1, 2]), "fill");
    assert(same({u[i]*j for i in 1:3, j in 1:2}, [1, 2, 3; 2, 4, 6]), "the last iterator is the first dimension");
    assert(same([Q, A[:, 1]; transpose([u])], [1, 1, 1; 1, 0, 4; 1, 2, 3]), "blocks");
    assert(size(0:0.1:0.3, 1) == 4 and size(3:1, 1) == 0 and size(5:-2:0, 1) == 3, "ranges");
    assert(same([vector(A[2:2, :])], matrix(v)) and same([scalar(A[1:1, 3:3])], [3]), "conversions");
  end Constructors;

  model Reductions
    extends Operands;
  equation
    assert(same([sum(A), product(v), min(A), max(A)], [21, 120, 1, 6]), "of arrays");
    assert(same([sum(u[i]*v[i] for i)], [32]), "a deduced range");
    assert(same([sum(A[i, :] for i in 1:2)], [5; 7; 9]), "of vectors");
    assert(same([sum(u[2:1]), product(u[2:1])], [0, 1]) and min(u[2:1]) > 1e300, "of nothing");
  end Reductions;

  model OtherIndexTypes
    type Axis = enumeration(x, y, z);
    Real force[Axis] = {1, 2, 3}*time;
    Real gain[Boolean] = {10, 20};
    Real y = gain[time > 0.5]*sum(force[a]*Integer(a) for a in Axis) + force[end];
    // expect: value y at 0.25 = 35.75 +- 1e-9
    // expect: value y at 1 = 283 +- 1e-9
  end OtherIndexTypes;

  model VaryingSubscript
    parameter Real table[:] = {5, 7, 11};
    Integer row = 1 + integer(2.5*time);
    Real y = table[row];
    // expect: value y at 0.5 = 7 +- 0
    // expect: value y at 1 = 11 +- 0
  end VaryingSubscript;

  model SubscriptLeavesItsRange
    parameter Real table[:] = {5, 7};
    Real y = table[1 + integer(2.5*time)];  // expect: here
    // expect: status 3
  end SubscriptLeavesItsRange;

  model SubscriptOutOfRange
    Real x[3] = {1, 2, 3};
    Real y = x[4];  // expect: here
    // expect: status 1
    // expect: says the subscript 4 is out of range for 'x'
  end SubscriptOutOfRange;

  model SizesDiffer
    Real y[2] = {1, 2} + {1, 2, 3};  // expect: here
    // expect: status 1
    // expect: code dimension
  end SizesDiffer;

  model StartWithoutEach
    Real x[2](start = 1);  // expect: here
    // expect: status 1
    // expect: says write 'each'
  equation
    der(x) = -x;
  end StartWithoutEach;

  model HugeVariable
    Real x[6000, 6000];
    // expect: status 1
    // expect: code limit
  end HugeVariable;

  model HugeValue
    Real y = sum(fill(fill(time, 100000), 100000));
    // expect: status 1
    // expect: code limit
  end HugeValue;

  model HugeLoops
    Real x;
    // expect: status 1
    // expect: code limit
  equation
    for i in 1:100000, j in 1:100000 loop
      x = i + j;
    end for;
  end HugeLoops;
end Arrays;
