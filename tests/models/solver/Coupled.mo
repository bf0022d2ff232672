package Coupled "Stiff models in which every derivative depends on every state, yet the solver's matrix stays sparse"
  model ThroughASum
    // expect: stat steps <= 400
    parameter Integer n = 3000;
    Real x[n](start = {1 + i/n for i in 1:n}, each fixed = true);
    Real mean = sum(x)/n;
  equation
    der(x) = -1e6*(x .- mean) .- mean;
    when terminal() then
      assert(abs(x[1] - (1.5 + 0.5/n)*exp(-1)) < 1e-4, "all follow the mean, which decays");
    end when;
    annotation (experiment(StopTime = 1));
  end ThroughASum;

  model ThroughALoop "Capacitors on a resistive line, whose slowest mode has a closed form"
    // expect: stat steps <= 400
    parameter Integer n = 999;
    constant Real pi = acos(-1);
    parameter Real lambda = 4*sin(pi/(2*(n + 1)))^2;
    parameter Real g = 1e5;
    Real x[n](start = {sin(pi*i/(n + 1)) + 0.1*sin(500*pi*i/(n + 1)) for i in 1:n}, each fixed = true);
    Real v[n];
  equation
    for i in 1:n loop
      (if i > 1 then v[i - 1] else 0) - 2*v[i] + (if i < n then v[i + 1] else 0) = v[i] - x[i];
      der(x[i]) = g*(v[i] - x[i]);
    end for;
    when terminal() then
      assert(abs(x[500] - exp(-g*lambda/(1 + lambda))) < 1e-4, "the slowest mode is left");
    end when;
    annotation (experiment(StopTime = 1));
  end ThroughALoop;
end Coupled;
