model Substance "Costly functions of the kinds that media have, for functions_test.cpp"
  record Coefficients
    Real n[6] = {0.11, -0.7, 0.05, -0.16, 0.02, 0.3};
    Real d[6] = {1, 1, 2, 3, 4, -2};
    Real t[6] = {0, 0.33, 1.25, -0.5, 3.5, 15};
  end Coefficients;

  record Energy
    Real f;
    Real byDelta;
    Integer phase;
  end Energy;

  record State
    Real T;
    Real X[2];
  end State;

  function energy
    input Real delta;
    input Real tau;
    output Energy e;
  protected
    Coefficients c;
    constant Real l[3] = {1, 2, 0.75};
  algorithm
    assert(tau < 1.9, "too cold: " + String(tau));
    e := Energy(log(delta), 1/delta, if delta > tau then 2 else 1);
    for k in 1:6 loop
      e.f := e.f + c.n[k]*delta^c.d[k]*tau^c.t[k]*1e-3;
      e.byDelta := e.byDelta + c.d[k]*c.n[k]*delta^(c.d[k] - 1)*tau^c.t[k]*1e-3;
    end for;
    for k in 1:3 loop
      e.f := e.f + 0.01*exp(-delta^l[k])*abs(tau - k/2);
    end for;
  end energy;

  function density "An iteration, which reports only its first test"
    input Real f;
    input Real tau;
    output Real delta = 1;
    output Integer turns = 0;
  protected
    Energy e = energy(1, tau);
  algorithm
    while abs(e.f - f) > 1e-9 and turns < 20 loop
      delta := max(delta - (e.f - f)/e.byDelta, 0.1);
      e := energy(delta, tau);
      turns := turns + 1;
    end while;
  end density;

  function mixture
    input State state;
    input Real more[:];
    output Real h = 0;
  protected
    Energy e;
  algorithm
    for i in 1:size(more, 1) loop
      e := energy(more[i], state.T);
      h := h + e.f*state.X[1] + sin(i*state.X[2])*e.phase;
    end for;
  end mixture;

  Real x[6](each start = 1, each fixed = true);
  Energy e = energy(x[1], x[2]);
equation
  der(x[1]) = e.f + e.byDelta;
  der(x[2]) = density(x[3] - 1, x[2]);
  der(x[3]) = mixture(State(x[2], x[4:5]), {x[1]});
  der(x[4]) = mixture(State(x[2], x[4:5]), {x[1], x[3]});
  der(x[5]) = mixture(State(x[2], x[4:5]), {x[1], x[1], x[1], x[1], x[1], x[6]});
  der(x[6]) = mixture(State(x[2], {x[4], x[6]}), {x[1]});
end Substance;
