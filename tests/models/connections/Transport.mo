package Transport "semiLinear in connected components, where the flow can be zero"
  connector Port
    Real p, h;
    flow Real m, H;
  end Port;

  model Tank
    parameter Real h;
    Port port;
  equation
    port.H = semiLinear(port.m, port.h, h);
  end Tank;

  model FlowStopsAndReverses
    // expect: value a.port.h at 0.1 = 20 +- 1e-12
    // expect: value a.port.H at 0.1 = 3 +- 1e-9
    // expect: value a.port.H at 0.5 = 0 +- 1e-12
    // expect: value a.port.h at 0.9 = 10 +- 1e-12
    model Sender
      extends Tank;
    equation
      port.m = max(0.25 - time, 0) - max(time - 0.75, 0);
    end Sender;
    Sender a(h = 10);
    Tank b(h = 20, port(p = 1));
  equation
    connect(a.port, b.port);
    assert(a.port.h >= 10 and a.port.h <= 20, "one of the two, even without a flow");
  end FlowStopsAndReverses;

  model OpenPort
    // expect: value tank.port.h at 0 = 10 +- 0
    Tank tank(h = 10, port(p = 1));
  end OpenPort;
end Transport;
