package Streams "Stream connectors, against the energy balance of ideal mixing"
  connector Port
    Real p;
    flow Real m;
    stream Real h;
  end Port;

  model Feed "Sends a flow"
    parameter Real m = 1, h;
    Port port(m = -m, h = h);
  end Feed;

  model Drain
    Port port(p = 1, h = 100);
    Real arriving = inStream(port.h);
    Real actual = actualStream(port.h);
  end Drain;

  model Mixing
    // expect: value drain.arriving at 0 = 40 +- 1e-12
    // expect: value drain.actual at 0 = 40 +- 1e-12
    // expect: value upstream at 0 = 50 +- 1e-12
    Feed a(m = 1, h = 10), b(m = 3, h = 50);
    Drain drain;
    Real upstream = inStream(a.port.h);
  equation
    connect(a.port, drain.port);
    connect(b.port, drain.port);
  end Mixing;

  model StillFlowsMixEvenly
    // expect: value drain.arriving at 0 = 30 +- 1e-9
    extends Mixing(a(m = 0), b(m = 0));
  end StillFlowsMixEvenly;

  model PortThatNeverSends
    // expect: value drain.arriving at 0 = 10 +- 1e-12
    Feed a(m = 0, h = 10), sensor(m = 0, h = 50, port(m(min = 0)));
    Drain drain;
  equation
    connect(a.port, drain.port);
    connect(sensor.port, drain.port);
  end PortThatNeverSends;

  model NothingCanFlowBack "The inlet shows the value of the part behind it, and not a sensor's"
    // expect: value metered.inlet.h at 0 = 100 +- 1e-12
    // expect: value actual at 0 = 100 +- 1e-12
    // expect: value actual at 1 = 10 +- 1e-12
    model Metered
      Port inlet;
      Feed sensor(h = 0, port(m(min = 0) = 0));
      Drain drain(port(m(min = 0)));
    equation
      connect(inlet, sensor.port);
      connect(inlet, drain.port);
    end Metered;
    Feed feed(h = 10, port(m = -time));
    Metered metered;
    Real actual = noEvent(actualStream(metered.inlet.h));
  equation
    connect(feed.port, metered.inlet);
  end NothingCanFlowBack;

  model Reversal
    // expect: value drain.actual at 0.25 = 10 +- 1e-12
    // expect: value drain.actual at 0.75 = 100 +- 1e-12
    Feed feed(h = 10, port(m = time - 0.5));
    Drain drain;
  equation
    connect(feed.port, drain.port);
  end Reversal;

  model ThroughTheHierarchy
    // expect: value drain.arriving at 0 = 25 +- 1e-12
    // expect: value tee.outlet.h at 0 = 25 +- 1e-12
    model Tee
      Port inlet, outlet;
      Feed side(m = 1, h = 40);
    equation
      connect(inlet, outlet);
      connect(side.port, outlet);
    end Tee;
    Feed feed(m = 3, h = 20);
    Tee tee;
    Drain drain;
  equation
    connect(feed.port, tee.inlet);
    connect(tee.outlet, drain.port);
  end ThroughTheHierarchy;

  model Unconnected
    // expect: value drain.arriving at 0 = 100 +- 0
    Drain drain;
  end Unconnected;

  model TwoFlows
    // expect: status 1
    // expect: says exactly one scalar flow variable
    connector Double // expect: here
      extends Port;
      Real q;
      flow Real n;
    end Double;
    Double port;
  end TwoFlows;
end Streams;
