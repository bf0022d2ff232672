package Buses "Expandable connectors"
  connector In = input Real;
  connector Out = output Real;

  connector Pin
    Real v;
    flow Real i;
  end Pin;

  expandable connector Bus
  end Bus;

  expandable connector Declared
    Real speed;
    Real spare;
    Real levels[:];
    Bus sub;
  end Declared;

  block Source
    parameter Real k = 1;
    Out y = k;
  end Source;

  block Sink
    In u;
  end Sink;

  model Sender
    parameter Real k = 1;
    Bus bus;
    Source source(k = k);
  equation
    connect(source.y, bus.value);
  end Sender;

  model Receiver
    Bus bus;
    Sink sink;
  equation
    connect(bus.value, sink.u);
  end Receiver;

  model SignalsCrossTheHierarchy
    // expect: silent
    Sender sender(k = 4);
    Receiver a, b;
    Bus bus;
  equation
    connect(a.bus, bus);
    connect(b.bus, a.bus);
    connect(bus, sender.bus);
    assert(a.sink.u > 3.9 and a.sink.u < 4.1 and b.sink.u > 3.9 and b.sink.u < 4.1, "both read 4");
  end SignalsCrossTheHierarchy;

  model ArrayWithGaps
    // expect: value a.u at 0 = 7 +- 0
    // expect: value bus.x[2] at 0 = 0 +- 0
    Bus bus, other;
    Source s[2](k = {5, 7});
    Sink a;
  equation
    for i in 1:2 loop
      connect(s[i].y, bus.x[2*i - 1]);
    end for;
    connect(other.x[3], a.u);
    connect(bus, other);
  end ArrayWithGaps;

  model DeclaredSignals
    // expect: value total at 0 = 6 +- 0
    Declared bus;
    Source speed(k = 1), levels[2](k = {2, 3});
    Real total = bus.speed + bus.levels[1] + bus.levels[2];
  equation
    connect(speed.y, bus.speed);
    connect(levels.y, bus.levels);
  end DeclaredSignals;

  model NestedBuses
    // expect: value first.sink.u at 0 = 2 +- 0
    // expect: value second.u at 0 = 3 +- 0
    // expect: value third.u at 0 = 2 +- 0
    Declared bus, far;
    Sender senders[2](k = {2, 3});
    Receiver first;
    Sink second, third;
  equation
    connect(far.unit[2].value, second.u);
    for i in 1:2 loop
      connect(senders[i].bus, bus.unit[i]);
    end for;
    connect(bus, far);
    connect(far.unit[1], first.bus);
    connect(senders[1].bus, bus.sub);
    connect(far.sub.value, third.u);
  end NestedBuses;

  model PinsOnABus
    // expect: value battery.p.i at 0 = -3 +- 1e-12
    model Battery
      Pin p(v = 6);
    end Battery;
    model Lamp
      Pin p;
    equation
      p.v = 2*p.i;
    end Lamp;
    model Cabin
      Bus bus;
      Lamp lamp;
    equation
      connect(bus.supply, lamp.p);
    end Cabin;
    model Boot
      Bus bus;
    end Boot;
    Battery battery;
    Cabin cabin;
    Boot boot;
    Bus bus;
  equation
    connect(battery.p, bus.supply);
    connect(bus, cabin.bus);
    connect(bus, boot.bus);
  end PinsOnABus;

  model BusInsideAConnector
    // expect: value sink.u at 0 = 9 +- 0
    connector Cable
      Bus bus;
    end Cable;
    model End
      Cable cable;
      Source source(k = 9);
    equation
      connect(source.y, cable.bus.x);
    end End;
    End remote;
    Cable cable;
    Sink sink;
  equation
    connect(remote.cable, cable);
    connect(cable.bus.x, sink.u);
  end BusInsideAConnector;

  model MisspeltSignal
    // expect: status 1
    // expect: says did you mean 'value'?
    Sender sender;
    Sink sink;
  equation
    connect(sender.bus.valeu, sink.u); // expect: here
  end MisspeltSignal;

  model AbsentSignal
    // expect: status 1
    // expect: says 'bus.spare'
    Declared bus;
    Real x = bus.spare; // expect: here
  end AbsentSignal;

  model NeitherDeclared
    // expect: status 1
    // expect: code connection
    Bus a, b;
  equation
    connect(a.x, b.x); // expect: here
  end NeitherDeclared;

  model ScalarAndArray
    // expect: status 1
    // expect: code dimension
    Bus bus;
    Source source;
    Sink sink;
  equation
    connect(source.y, bus.x);
    connect(bus.x[1], sink.u); // expect: here
  end ScalarAndArray;

  model BusInsideItself
    // expect: status 1
    // expect: code cycle
    Bus bus;
  equation
    connect(bus, bus.a);
    connect(bus, bus.b);
  end BusInsideItself;
end Buses;
