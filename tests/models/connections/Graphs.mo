package Graphs "Overdetermined connectors: a direction in the plane, held as its cosine and sine"
  record Direction
    Real c(start = 1), s;

    encapsulated function equalityConstraint
      import Graphs.Direction;
      input Direction a, b;
      output Real residue[1];
    algorithm
      residue := {a.c*b.s - a.s*b.c};
    end equalityConstraint;
  end Direction;

  connector Frame
    Direction d;
    flow Real t;
  end Frame;

  model Wall
    Frame frame(d(c = 1, s = 0));
  equation
    Connections.root(frame.d);
  end Wall;

  partial model Turn
    Frame a, b;
    Real angle(start = 0);
    Boolean forward = Connections.rooted(a.d);
  equation
    Connections.branch(a.d, b.d);
    b.d.c = a.d.c*cos(angle) - a.d.s*sin(angle);
    b.d.s = a.d.s*cos(angle) + a.d.c*sin(angle);
    a.t + b.t = 0;
  end Turn;

  model Wedge
    extends Turn(angle = 0.3);
  end Wedge;

  model Spring
    extends Turn;
  equation
    b.t = 10*angle;
  end Spring;

  model Floating
    parameter Integer priority;
    Frame frame;
    Boolean chosen = Connections.isRoot(frame.d);
  equation
    Connections.potentialRoot(frame.d, priority);
    if Connections.isRoot(frame.d) then
      frame.d = Direction(0, 1);
    else
      frame.t = 0;
    end if;
  end Floating;

  model LoopIsClosedByTheResidue
    // expect: value spring.angle at 0 = -0.3 +- 1e-7
    // expect: value spring.b.t at 0 = -3 +- 1e-6
    Wall wall;
    Wedge wedge;
    Spring spring;
  equation
    connect(wall.frame, wedge.a);
    connect(wedge.b, spring.a);
    connect(spring.b, wall.frame);
  end LoopIsClosedByTheResidue;

  model RepeatedConnectionIsNoLoop
    Wall wall;
    Wedge a, b;
  equation
    connect(wall.frame, a.a);
    connect(a.a, b.b);
    connect(b.b, wall.frame);
    assert(a.forward and not b.forward, "which end is nearer the wall");
    assert(abs(b.a.d.s + sin(0.3)) < 1e-7, "turned back");
  end RepeatedConnectionIsNoLoop;

  model LeastPriorityIsRoot
    Floating a(priority = 2), b(priority = 1), c(priority = 0);
    Wall wall;
  equation
    connect(a.frame, b.frame);
    connect(c.frame, wall.frame);
    assert(b.chosen and not a.chosen and not c.chosen, "a definite root comes first");
  end LeastPriorityIsRoot;

  model NoRoot
    // expect: status 1
    // expect: says is a root of the connection graph
    Wedge wedge;
  end NoRoot;

  model LoopOfBranches
    // expect: status 1
    // expect: says closes a loop of branches
    extends Wedge;
  equation
    Connections.root(a.d);
    Connections.branch(b.d, a.d); // expect: here
  end LoopOfBranches;

  model NotOverdetermined
    // expect: status 1
    // expect: says has no 'equalityConstraint'
    Frame frame;
  equation
    Connections.root(frame.t); // expect: here
  end NotOverdetermined;

  model InAnAlgorithm
    // expect: status 1
    // expect: code misplaced
    Frame frame;
  algorithm
    Connections.root(frame.d); // expect: here
  end InAnAlgorithm;
end Graphs;
