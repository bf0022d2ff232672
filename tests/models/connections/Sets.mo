package Sets "Connection sets, in circuits whose values follow from Ohm's and Kirchhoff's laws"
  connector Pin
    Real v;
    flow Real i;
  end Pin;

  connector Plug
    parameter Integer m = 2;
    Pin pin[m];
  end Plug;

  connector In = input Real;
  connector Out = output Real;

  model Resistor
    parameter Real R = 1;
    Pin p, n;
  equation
    p.i + n.i = 0;
    p.v - n.v = R*p.i;
  end Resistor;

  model Level "Holds a pin at a potential"
    parameter Real V = 0;
    Pin p;
  equation
    p.v = V;
  end Level;

  block Gain
    parameter Real k = 2;
    In u;
    Out y = k*u;
  end Gain;

  function near
    input Real a, b;
    output Boolean y = abs(a - b) < 1e-9;
  end near;

  model Parallel
    Pin p, n;
    Resistor a(R = 2), b(R = 6);
  equation
    connect(p, a.p);
    connect(a.p, b.p);
    connect(n, a.n);
    connect(b.n, n);
  end Parallel;

  model OutsideConnectorsChangeTheSign
    Level high(V = 6), low;
    Parallel load;
  equation
    connect(high.p, load.p);
    connect(load.n, low.p);
    assert(near(load.p.i, 4) and near(high.p.i, -4) and near(low.p.i, 4), "3 A and 1 A");
  end OutsideConnectorsChangeTheSign;

  model RepeatedConnectionsAddNothing
    // expect: silent
    Level high(V = 3), low;
    Resistor a, b;
  equation
    connect(high.p, a.p);
    connect(a.p, b.p);
    connect(b.p, high.p);
    connect(a.p, high.p);
    connect(a.n, low.p);
    assert(near(a.p.i, 3) and near(b.p.i, 0) and near(b.n.v, 3), "no current through an open pin");
  end RepeatedConnectionsAddNothing;

  model Slices
    Level high(V = 10), low;
    Resistor r[4](R = {1, 2, 3, 4});
  equation
    connect(high.p, r[1].p);
    connect(r[1:end - 1].n, r[2:end].p);
    connect(r[4].n, low.p);
    assert(near(r[2].p.v, 9) and near(r[4].p.v, 4), "a divider");
  end Slices;

  model Supply
    Plug plug;
    Level level[2](V = {1, 2});
  equation
    connect(level.p, plug.pin);
  end Supply;

  model WholeAndPartOfAConnector
    model Load
      Plug plug;
      Resistor r(R = 4);
    equation
      connect(plug.pin[2], r.p);
      connect(plug.pin[1], r.n);
    end Load;
    Supply supply;
    Load load;
  equation
    connect(supply.plug, load.plug);
    assert(near(load.r.p.i, 0.25) and near(supply.level[1].p.i, 0.25), "1 V over 4 Ohm");
  end WholeAndPartOfAConnector;

  model ConditionsRemoveConnections
    model Branch
      parameter Boolean used;
      Pin p(i = 1) if used;
    end Branch;
    Level level[3];
    Branch branch[3](used = {false, true, false});
    Resistor spare if false;
  equation
    connect(level.p, branch.p);
    connect(spare.p, level[7].p);
    assert(near(level[1].p.i, 0) and near(level[2].p.i, -1) and near(level[3].p.i, 0), "only the second");
  end ConditionsRemoveConnections;

  model OuterConnector
    model Earthed
      outer Pin earth;
      Level high(V = 2);
      Resistor r;
    equation
      connect(high.p, r.p);
      connect(r.n, earth);
    end Earthed;
    inner Pin earth;
    Level low;
    Earthed a, b;
  equation
    connect(earth, low.p);
    assert(near(low.p.i, 4), "both currents meet in one set");
  end OuterConnector;

  model Cardinality
    model Probe
      Pin p;
      Integer count = cardinality(p);
    equation
      if cardinality(p) == 0 then
        p.v = -1;
      else
        p.i = 0;
      end if;
    end Probe;
    Level level(V = 5);
    Probe a, b, c;
    Probe gone if false;
  equation
    connect(a.p, level.p);
    connect(a.p, b.p);
    connect(gone.p, c.p);
    assert(a.count == 2 and b.count == 1 and c.count == 0 and near(b.p.v, 5) and near(c.p.v, -1), "counts");
  end Cardinality;

  model Signals
    Gain first(u = 3), second[2](k = {5, 7});
  equation
    for i in 1:2 loop
      connect(first.y, second[i].u);
    end for;
    assert(near(second[1].y, 30) and near(second[2].y, 42), "one source, two readers");
  end Signals;

  model FlowWithoutOperators
    // expect: status 1
    // expect: says must define '+'
    operator record Plain
      Real x;
    end Plain;
    connector Port
      Real e;
      flow Plain f; // expect: here
    end Port;
    Port port(e = 1);
  end FlowWithoutOperators;

  encapsulated operator record Ratio "A group under multiplication"
    Real x(start = 1);
    encapsulated operator function '+'
      import Sets.Ratio;
      input Ratio a, b;
      output Ratio c;
    algorithm
      c := Ratio(a.x*b.x);
    end '+';
    encapsulated operator function '-'
      import Sets.Ratio;
      input Ratio a;
      output Ratio c;
    algorithm
      c := Ratio(1/a.x);
    end '-';
    encapsulated operator function '0'
      import Sets.Ratio;
      output Ratio c;
    algorithm
      c := Ratio(1);
    end '0';
  end Ratio;

  model OperatorRecordFlows
    connector Port
      Real e;
      flow Ratio f;
    end Port;
    model Giver
      Port port(f(x = 4));
    end Giver;
    model Taker
      Port port(e = 0);
    end Taker;
    Giver giver;
    Taker taker, open;
  equation
    connect(giver.port, taker.port);
    assert(near(taker.port.f.x, 0.25) and near(open.port.f.x, 1), "the product is 1");
  end OperatorRecordFlows;

  connector Rated
    extends Pin;
    parameter Real rating = 1;
  end Rated;

  model ConnectedParametersMustAgree
    // options: --set b.p.rating=2
    // expect: status 1
    // expect: says must have the same value
    model Part
      Rated p;
    equation
      p.v = p.i;
    end Part;
    Part a, b;
  equation
    connect(a.p, b.p); // expect: here
  end ConnectedParametersMustAgree;

  model TwoSources
    // expect: status 1
    // expect: says 'a.y' with 'b.y'
    Gain a(u = 1), b(u = 1), c;
  equation
    connect(a.y, c.u);
    connect(c.u, b.y); // expect: here
  end TwoSources;

  model ComponentForConnector
    // expect: status 1
    // expect: says name one of its connectors: 'p', 'n'
    Level level;
    Resistor r;
  equation
    connect(level.p, r); // expect: here
  end ComponentForConnector;

  model SignalToPin
    // expect: status 1
    // expect: code connection
    Level level;
    Gain gain;
  equation
    connect(level.p, gain.u); // expect: here
  end SignalToPin;

  model DifferentVariables
    // expect: status 1
    // expect: says 'b' has 'rating', but 'a' has not
    Pin a;
    Rated b;
  equation
    connect(a, b); // expect: here
  end DifferentVariables;

  model DifferentSizes
    // expect: status 1
    // expect: code dimension
    Level a[2], b[3];
  equation
    connect(a.p, b.p); // expect: here
  end DifferentSizes;

  model ConnectedOuters
    // expect: status 1
    // expect: says both belong to 'outer' elements
    model Strap
      outer Pin a, b;
    equation
      connect(a, b); // expect: here
    end Strap;
    inner Pin a(v = 0), b;
    Strap strap;
  end ConnectedOuters;

  model TwoLevelsDown
    // expect: status 1
    // expect: code connection
    Parallel load;
    Level level;
  equation
    connect(load.a.p, level.p); // expect: here
  end TwoLevelsDown;

  model UnevenConnector
    // expect: status 1
    // expect: code connector
    connector Uneven // expect: here
      Real a, b;
      flow Real f;
    end Uneven;
    Uneven c(a = 1, b = 2);
  end UnevenConnector;

  model UnbalancedComponent
    // expect: status 1
    // expect: says the component 'lamp' is unbalanced: its class 'Lamp' has 1 equation too few
    // expect: never says the component 'high'
    model Lamp // expect: here
      Pin p, n;
    equation
      p.v - n.v = p.i;
    end Lamp;
    Level high(V = 1), low;
    Lamp lamp;
  equation
    connect(high.p, lamp.p);
    connect(lamp.n, low.p);
  end UnbalancedComponent;

  model InputLeftOpenInAComponent
    // expect: status 1
    // expect: says the input 'chain.gain.u' is neither connected nor given a value
    block Chain
      In u;
      Out y;
      Gain gain;
    equation
      connect(gain.y, y);
    end Chain;
    Chain chain(u = 1);
  end InputLeftOpenInAComponent;
end Sets;
