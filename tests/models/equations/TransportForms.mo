package TransportForms "spatialDistribution() differentiated, in a loop, and on a clock"
  model Rate "First the slopes of the profile come out, and then the input's rate"
    Real outlet, rate = der(outlet);
  equation
    (, outlet) = spatialDistribution(sin(3*time), 0, 2*time, true, {0, 0.5, 1}, {0, 1, 3});
    // expect: value rate at 0 = -8 +- 1e-9
    // expect: value rate at 0.4 = -4 +- 1e-9
    // expect: value rate at 0.9 = 1.08707326 +- 1e-5
  end Rate;

  model RateFromRest "What comes out is sqrt(time^2 - 1)"
    Real outlet, rate = der(outlet), curvature = der(rate);
  equation
    (, outlet) = spatialDistribution(time, 0, time^2, true);
    annotation(experiment(StopTime = 2));
    // expect: value rate at 2 = 1.15470054 +- 1e-5
    // expect: value curvature at 2 = -0.19245009 +- 1e-5
  end RateFromRest;

  model RateThroughReversal "The inlet shows the time, and from pi/2 on, pi less the time"
    Real v = 0.8*cos(time), x(start = 0, fixed = true), inlet, outlet, rate = der(inlet);
  equation
    der(x) = v;
    (inlet, outlet) = spatialDistribution(time, -1, x, v >= 0);
    annotation(experiment(StopTime = 3));
    // expect: value rate at 1.5 = 1 +- 1e-5
    // expect: value rate at 1.62 = -1 +- 1e-4
    // expect: value rate at 3 = -1 +- 1e-5
  end RateThroughReversal;

  model LoopThroughPosition "The outlet equals the position, so that is time/4"
    Real x, outlet;
  equation
    x = time - 3*outlet;
    (, outlet) = spatialDistribution(0, 0, x, true, {0, 1}, {1, 0});
    // expect: value x at 1 = 0.25 +- 1e-6
  end LoopThroughPosition;

  model Clocked "Each tick fills 0.24 of the pipe with that tick's time"
    Real t = sample(time, Clock(Clock(1, 10), "ExplicitEuler"));
    Real x(start = 7, fixed = true), inlet, outlet;
  equation
    der(x) = 2.4;
    (inlet, outlet) = spatialDistribution(t, 0, x, true, {0, 1}, {10, 20});
    // expect: value outlet at 0.05 = 20 +- 1e-9
    // expect: value outlet at 0.25 = 15.2 +- 1e-9
    // expect: value outlet at 0.55 = 0.1 +- 1e-9
    // expect: value outlet at 0.95 = 0.5 +- 1e-9
  end Clocked;

  model ClockedFeedback "The outlet is 1 + x, and x follows it by the implicit Euler rule: (1/0.9)^k - 1"
    Real x(start = 0, fixed = true), outlet;
  equation
    der(x) = outlet*sample(1, Clock(Clock(1, 10), "ImplicitEuler"));
    (, outlet) = spatialDistribution(0, 0, x, true, {0, 1}, {2, 1});
    annotation(experiment(StopTime = 0.5));
    // expect: value x at 0.45 = 0.524157903 +- 1e-6
  end ClockedFeedback;
end TransportForms;
