model DenseLinearSystem "A full matrix, whose rows are long enough to be summed in parts"
  parameter Integer n = 50;
  parameter Real A[n, n] = {{if i == j then n else sin(i*j + i) for j in 1:n} for i in 1:n};
  Real x(start = 1, fixed = true);
  Real y[n];
equation
  A*y = A*{i*x for i in 1:n};
  der(x) = -y[n]/n;
  // expect: value y[7] at 1 = 2.575156088 +- 1e-5
end DenseLinearSystem;
