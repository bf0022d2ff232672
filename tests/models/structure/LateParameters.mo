package LateParameters "Values that the compiler does not have. tests/build also sets them after compilation"
  partial model Pendulum "In skew coordinates. From the horizontal, it swings to the other side in 1 s"
    parameter Real skew;
    constant Real g = (2*1.8540746773)^2 "By the complete elliptic integral";
    Real x(start = 1), y(start = 0, fixed = true), s(start = 1), vx, vy(start = 0, fixed = true), F;
  equation
    s = x + skew*y;
    der(x) = vx;
    der(y) = vy;
    der(vx) + skew*der(vy) = -F*s;
    der(vy) = -F*y - g;
    s^2 + y^2 = 1;
    when terminal() then
      assert(abs(s + 1) < 1e-4 and abs(y) < 1e-3, "it reaches the other side");
    end when;
  end Pendulum;

  model GivenPendulum
    extends Pendulum(skew = 0.001);
  end GivenPendulum;

  model FoundPendulum
    extends Pendulum(skew(fixed = false));
  initial equation
    skew = -3;
  end FoundPendulum;

  partial model Ladder "Its voltages are a hyperbolic cosine"
    constant Integer n = 30;
    parameter Real R(min = 0), G;
    Real v[n + 1], i[n + 1];
  protected
    parameter Real theta = log(1 + R*G/2 + sqrt((1 + R*G/2)^2 - 1));
  equation
    v[1] = 1 + time;
    i[n + 1] = 0;
    for k in 1:n loop
      v[k] - v[k + 1] = R*i[k];
      i[k] = G*v[k + 1] + i[k + 1];
      assert(abs(v[k + 1] - v[1]*cosh(theta*(n + 0.5 - k))/cosh(theta*(n + 0.5))) < 1e-9, "a voltage is wrong");
    end for;
  end Ladder;

  model GivenLadder
    extends Ladder(R = 1e-3, G = 1e-3);
  end GivenLadder;

  model FoundLadder
    extends Ladder(R(fixed = false), G(fixed = false));
  initial equation
    R = 30;
    G = 10;
  end FoundLadder;

  partial model LoadedLadder "So heavily that each voltage is a fixed share of the one before"
    constant Integer n = 30;
    Real G = 100 + time "The slope of the load";
    Real v[n + 1], i[n + 1], load[n];
  equation
    v[1] = 1;
    i[n + 1] = 0;
    for k in 1:n loop
      v[k] - v[k + 1] = i[k];
      i[k] = load[k] + i[k + 1];
      assert(abs(v[k + 1] - (1 + G/2 - sqrt((1 + G/2)^2 - 1))^k) < 1e-7, "a voltage is wrong");
    end for;
  end LoadedLadder;

  model VaryingLadder
    extends LoadedLadder;
  equation
    load = G*v[2:end];
  end VaryingLadder;

  model NonlinearLadder
    extends LoadedLadder;
  equation
    load = G*(v[2:end] + 1e-6*tanh(v[2:end]));
  end NonlinearLadder;

  model SwitchedLadder
    extends LoadedLadder(G = if time < 0.5 then 100 else 1000);
  equation
    load = (if time < 0.5 then 100 else 1000)*v[2:end];
  end SwitchedLadder;

  model Latch "Both values of each are solutions, so the start values choose"
    parameter Real first = 1;
    Real y(start = first);
    Boolean held(start = first > 0), either(start = first > 0);
  equation
    y = if y > 0 then 1 + time else -1;
    either = held or time > 2;
    held = either and time < 2;
    assert(y*first > 0 and held == (first > 0), "the start value chooses");
  end Latch;
end LateParameters;
