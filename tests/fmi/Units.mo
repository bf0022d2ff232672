package Units "Models to export, each with a closed form"
  model Ball "Falls for sqrt(2*h0/g), and leaves the floor with e times its speed"
    parameter Real h0(unit = "m") = 1 "Starting height";
    parameter Real e = 0.8;
    constant Real g = 9.81;
    output Real h(unit = "m", start = h0, fixed = true);
    output Real v(unit = "m/s", start = 0, fixed = true);
    output Integer impacts(start = 0, fixed = true);
  equation
    der(h) = v;
    der(v) = -g;
    when h < 0 then
      reinit(v, -e*pre(v));
      impacts = pre(impacts) + 1;
    end when;
    annotation(experiment(StopTime = 2));
  end Ball;

  model Capacitor "Its current needs the derivative of its input"
    input Real u(start = 2);
    output Real i = 3*der(u);
  end Capacitor;

  model Cornered "It rests where each min and max has its corner, and their sums have none"
    input Real u(start = 0);
    Real x(start = 0, fixed = true);
  equation
    der(x) = 3*(max(0, u) + min(0, u)) - max(0, x) - min(0, x);
  end Cornered;

  model Lag "A first-order lag, with outputs that depend on different things"
    parameter Real k = 2;
    parameter Real T(unit = "s") = 0.5;
    parameter Real rate = 1/T;
    input Real u(start = 1);
    input Real w;
    input Boolean hold;
    output Real x(start = 0, fixed = true, nominal = 10);
    output Real minus = -x;
    output Real through = x^2 + 3*w;
    output Real switched = if u > 5 then 1 else 0;
    output Integer rises(start = 0, fixed = true);
  equation
    der(x) = if hold then 0 else rate*(k*u - x);
    when u > 5 then
      rises = pre(rises) + 1;
    end when;
  end Lag;

  model Kinds "Has no state, and a variable of each type"
    type Gear = enumeration(low, high);
    parameter Gear gear = Gear.low;
    parameter Integer step = 2;
    parameter Boolean on = true;
    parameter String label = "a <b> & c";
    parameter Real angle(unit = "rad", displayUnit = "deg") = 1;
    parameter Integer n = 2 "Structural";
    Real ramp[n] = {i*angle*time for i in 1:n};
    output Integer ticks(start = 0, fixed = true);
    output Boolean late = on and time >= 0.5;
    output Gear chosen = if late then gear else Gear.low;
    output String text = label + (if late then "!" else "");
  equation
    when sample(0, 0.25) then
      ticks = pre(ticks) + step;
    end when;
  end Kinds;

  model Fragile "Warns at 1 s, then stops or fails at 2 s"
    parameter Boolean gently = false;
    parameter Real x0 = 0;
    Real x(start = x0, fixed = true);
    output Real root = sqrt(x + 1);
  equation
    der(x) = 1 + 0*root;
    assert(x < 1, "100% #1", AssertionLevel.warning);
    assert(gently or x < 2, "too far");
    when gently and x > 2 then
      terminate("far enough");
    end when;
    annotation(experiment(StopTime = 3));
  end Fragile;

  model Echo "A delay and a sample, whose memory is not in any variable, and C code"
    function twice
      input Real x;
      output Real y;
    external "C" annotation(Include = "double twice(double x) { return 2*x; }");
    end twice;
    Real x(start = 0, fixed = true);
    output Real y = twice(delay(x, 0.3));
    output Boolean begun = time > 0;
    output Integer ticks(start = 0, fixed = true);
  equation
    der(x) = 1;
    when sample(0.05, 0.1) then
      ticks = pre(ticks) + 1;
    end when;
  end Echo;

  model Whirl "A pendulum that goes over the top, so that no one choice of states serves"
    output Real x(start = 0), y(start = -1);
    Real vx(start = 8), vy, force;
    output Real energy = (vx^2 + vy^2)/2 + 9.81*y;
  initial equation
    x = 0;
    vx = 8;
  equation
    der(x) = vx;
    der(y) = vy;
    der(vx) = -force*x;
    der(vy) = -force*y - 9.81;
    x^2 + y^2 = 1;
    annotation(experiment(StopTime = 2));
  end Whirl;

  model Gate "Has outputs that only an event can change"
    input Boolean u(start = false);
    input Integer k(start = 0);
    input Real r(start = 4);
    output Boolean same = u;
    output Integer doubled = 2*k;
    output Real root = if r > 0 then sqrt(r) else -1;
    output Integer edges(start = 0, fixed = true);
  equation
    when edge(u) then
      edges = pre(edges) + 1;
    end when;
  end Gate;

  model Signs "Its outputs depend on the state, with a derivative of zero"
    Real x(start = 1, fixed = true);
    output Real plain = noEvent(if x > 0.5 then 1 else 0);
    output Real signed = sign(x);
    output Real switched = if x > 0.5 then 1 else 0;
    output Real wave = sin(3*time);
  equation
    der(x) = -1;
  end Signs;

  model Settled "Starts at rest, so its state depends on its input"
    parameter Real k = 3;
    input Real u(start = 2);
    output Real x;
    output Real sided = if u >= 2 then u else 100;
  initial equation
    der(x) = 0;
  equation
    der(x) = k*u^2 - x;
  end Settled;

  model Described
    type Rise = Real(quantity = "ThermodynamicTemperature", unit = "K", displayUnit = "degC")
      annotation(absoluteValue = false);
    type Gear = enumeration(low, middle, high);
    constant Real most = 2;
    parameter Real limit = 5;
    input Real u(start = 1, min = -most, max = most, nominal = 5, quantity = "Opening");
    parameter Rise rise(max = limit) = 1;
    parameter Integer count(min = 1, max = 9) = 3;
    parameter Gear gear(min = Gear.middle) = Gear.high;
    parameter Integer big(max = 4000000000) = 3000000000;
    parameter String bell = "a\ab\nc" "It rings: \a";
    output Real y(quantity = "\b") = big*u;
  end Described;

  model Crowd "Each state follows the mean of all"
    parameter Integer n = 1100;
    input Real u, push;
    Real x[n](each start = 1, each fixed = true), alone(start = 1, fixed = true);
    output Real mean = sum(x)/n + u, all = mean + push;
  equation
    der(x) = mean .- x;
    der(alone) = push;
  end Crowd;

  model Weightless
    Sheave.Translational.MassWithFriction slide(m = -1);
  end Weightless;
end Units;
