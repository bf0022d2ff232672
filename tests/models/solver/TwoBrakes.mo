model TwoBrakes "How two brakes share a load is not determined, but the shaft breaks loose at the sum of their limits"
  // expect: value w at 0.7 = 0 +- 1e-8
  // expect: value w at 1 = 0.125 +- 1e-5
  model Brake "Along s, the torque rises to its limit and then the acceleration does"
    parameter Real limit;
    input Real w;
    input Real a;
    Real tau, s;
    Boolean moving(start = false, fixed = true), yields;
  equation
    yields = pre(moving) or s > limit;
    tau = if yields then limit else s;
    a = if yields then s - limit else 0;
    moving = yields and w > 0;
  end Brake;
  Real w(start = 0, fixed = true);
  Brake weak(limit = 1, w = w, a = der(w)), strong(limit = 2, w = w, a = der(w));
equation
  der(w) = 4*time - weak.tau - strong.tau;
end TwoBrakes;
