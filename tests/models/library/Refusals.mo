package Refusals "Each model is sound but for one parameter, which the refusal must name"
  import Sheave.Drives;
  import Sheave.Drives.Types.*;
  import Sheave.Rotational;
  import Sheave.Signals;
  import Sheave.Translational;

  partial model Shaft "A turning shaft"
    Rotational.Inertia shaft(J = 1, phi(start = 0, fixed = true), w(start = 1, fixed = true));
    Rotational.Fixed frame;
  end Shaft;

  partial model Slide "A resting mass"
    Translational.Mass slide(m = 1, s(start = 0, fixed = true), v(start = 0, fixed = true));
    Translational.Fixed wall;
  end Slide;

  partial model Friction
    extends Shaft;
    Rotational.Friction part;
  equation
    connect(shaft.flange_a, part.R);
    connect(part.C, frame.flange);
  end Friction;

  partial model Body
    Rotational.InertiaWithFriction part(initialize_w = true, phi(start = 0, fixed = true));
  end Body;

  partial model Clutch
    extends Shaft;
    Rotational.Clutch part(engagement = 1);
  equation
    connect(frame.flange, part.flange_a);
    connect(part.flange_b, shaft.flange_a);
  end Clutch;

  partial model Backlash
    extends Shaft;
    Rotational.Backlash part;
  equation
    connect(frame.flange, part.flange_a);
    connect(part.flange_b, shaft.flange_a);
  end Backlash;

  partial model Motor
    extends Shaft;
    Rotational.Motor part(throttle = 1);
  equation
    connect(part.flange, shaft.flange_a);
  end Motor;

  partial model Gear
    extends Shaft;
    Rotational.LossyGear part;
  equation
    connect(part.flange_b, shaft.flange_a);
  end Gear;

  partial model Block
    Translational.MassWithFriction part(s(start = 0, fixed = true), v(start = 0, fixed = true));
  end Block;

  partial model Stop
    extends Slide;
    Translational.EndStop part;
  equation
    connect(wall.flange, part.flange_a);
    connect(part.flange_b, slide.flange_a);
  end Stop;

  partial model Span
    extends Slide;
    Drives.BeltSpan part;
  equation
    connect(wall.flange, part.flange_a);
    connect(part.flange_b, slide.flange_a);
  end Span;

  partial model Tensioner
    Translational.Fixed wall;
    Drives.Tensioner part;
  equation
    connect(wall.flange, part.flange_a);
  end Tensioner;

  partial model Rack
    extends Shaft;
    Drives.RackAndPinion part(losses = true);
  equation
    connect(shaft.flange_a, part.pinion);
  end Rack;

  partial model Pulley
    extends Shaft;
    Drives.BeltPulley part(belt_type = BeltType.Flat, initial_state_locked = true, B(s(start = 0, fixed = true)));
    Translational.Force weight[2](each f = 10);
  equation
    connect(shaft.flange_a, part.S);
    connect(weight[1].flange, part.A);
    connect(weight[2].flange, part.B);
  end Pulley;

  partial model Drive
    Rotational.Speed motor(w_ref = 20), load(w_ref = 5);
    Drives.BeltDrive part(belt_type = BeltType.VBelt);
  equation
    connect(motor.flange, part.A);
    connect(part.B, load.flange);
  end Drive;

  partial model RigidDrive
    Drives.BeltDrive part(model_inertia_A = true, model_inertia_B = true, A(phi(start = 0, fixed = true)),
      B(phi(start = 0, fixed = true)));
  end RigidDrive;

  model FrictionBelowCoulomb
    // expect: status 1
    // expect: says Tbrk must
    extends Friction(part(Tbrk = 0.5));
    annotation(experiment(StopTime = 1));
  end FrictionBelowCoulomb;

  model FrictionNoBand
    // expect: status 1
    // expect: says Wth must
    extends Friction(part(Wth = 0));
    annotation(experiment(StopTime = 1));
  end FrictionNoBand;

  model FrictionNegativeDecay
    // expect: status 1
    // expect: says Cv must
    extends Friction(part(Cv = -1));
    annotation(experiment(StopTime = 1));
  end FrictionNegativeDecay;

  model BodyNoInertia
    // expect: status 1
    // expect: says J must
    extends Body(part(J = 0));
    annotation(experiment(StopTime = 1));
  end BodyNoInertia;

  model BodyBelowSliding
    // expect: status 1
    // expect: says tau_static must
    extends Body(part(tau_static = 0.1));
    annotation(experiment(StopTime = 1));
  end BodyBelowSliding;

  model BodyNegativeWindage
    // expect: status 1
    // expect: says d_windage must
    extends Body(part(d_windage = -1));
    annotation(experiment(StopTime = 1));
  end BodyNegativeWindage;

  model ClutchBelowSliding
    // expect: status 1
    // expect: says tau_static must
    extends Clutch(part(tau_static = 1));
    annotation(experiment(StopTime = 1));
  end ClutchBelowSliding;

  model BacklashNegativePlay
    // expect: status 1
    // expect: says b must
    extends Backlash(part(b = -1));
    annotation(experiment(StopTime = 1));
  end BacklashNegativePlay;

  model MotorFallingSpeeds
    // expect: status 1
    // expect: says speeds must
    extends Motor(part(speeds = {5, 5}));
    annotation(experiment(StopTime = 1));
  end MotorFallingSpeeds;

  model GearNoRatio
    // expect: status 1
    // expect: says ratio must
    extends Gear(part(ratio = 0));
    annotation(experiment(StopTime = 1));
  end GearNoRatio;

  model BlockBelowSliding
    // expect: status 1
    // expect: says f_static must
    extends Block(part(f_static = 1));
    annotation(experiment(StopTime = 1));
  end BlockBelowSliding;

  model StopInverted
    // expect: status 1
    // expect: says s_max must
    extends Stop(part(s_max = -2));
    annotation(experiment(StopTime = 1));
  end StopInverted;

  model SpanNegativeStiffness
    // expect: status 1
    // expect: says stiffness must
    extends Span(part(stiffness = -1));
    annotation(experiment(StopTime = 1));
  end SpanNegativeStiffness;

  model TensionerNoMass
    // expect: status 1
    // expect: says m must
    extends Tensioner(part(m = 0));
    annotation(experiment(StopTime = 1));
  end TensionerNoMass;

  model RackNoRadius
    // expect: status 1
    // expect: says radius must
    extends Rack(part(radius = 0));
    annotation(experiment(StopTime = 1));
  end RackNoRadius;

  model RackNoEfficiency
    // expect: status 1
    // expect: says efficiency must
    extends Rack(part(efficiency = 0));
    annotation(experiment(StopTime = 1));
  end RackNoEfficiency;

  model RackNoThreshold
    // expect: status 1
    // expect: says power_threshold must
    extends Rack(part(power_threshold = 0));
    annotation(experiment(StopTime = 1));
  end RackNoThreshold;

  model PulleyNoRadius
    // expect: status 1
    // expect: says radius must
    extends Pulley(part(radius = 0));
    annotation(experiment(StopTime = 1));
  end PulleyNoRadius;

  model PulleyNoWrap
    // expect: status 1
    // expect: says wrap_angle must
    extends Pulley(part(wrap_angle = 0));
    annotation(experiment(StopTime = 1));
  end PulleyNoWrap;

  model PulleyNoSlipThreshold
    // expect: status 1
    // expect: says v_thr must
    extends Pulley(part(v_thr = 0, friction_model = FrictionModel.Continuous));
    annotation(experiment(StopTime = 1));
  end PulleyNoSlipThreshold;

  model DriveNoRadius
    // expect: status 1
    // expect: says r_pulley_B must
    extends Drive(part(r_pulley_B = 0));
    annotation(experiment(StopTime = 1));
  end DriveNoRadius;

  model DriveNegativeBearing
    // expect: status 1
    // expect: says b_pulley_A must
    extends Drive(part(b_pulley_A = -1));
    annotation(experiment(StopTime = 1));
  end DriveNegativeBearing;

  model DriveNoDamping
    // expect: status 1
    // expect: says damping must
    extends Drive(part(damping = 0));
    annotation(experiment(StopTime = 1));
  end DriveNoDamping;

  model DriveNoTension
    // expect: status 1
    // expect: says tension must
    extends Drive(part(tension = 0));
    annotation(experiment(StopTime = 1));
  end DriveNoTension;

  model DriveNoBelt
    // expect: status 1
    // expect: says num_belts must
    extends Drive(part(num_belts = 0.4));
    annotation(experiment(StopTime = 1));
  end DriveNoBelt;

  model DriveNoGroove
    // expect: status 1
    // expect: says sheave_ang must
    extends Drive(part(sheave_ang = 0));
    annotation(experiment(StopTime = 1));
  end DriveNoGroove;

  model DriveWideGroove
    // expect: status 1
    // expect: says sheave_ang must
    extends Drive(part(sheave_ang = 3.2));
    annotation(experiment(StopTime = 1));
  end DriveWideGroove;

  model DriveBelowKinetic
    // expect: status 1
    // expect: says mu_static must
    extends Drive(part(mu_static = 0.3));
    annotation(experiment(StopTime = 1));
  end DriveBelowKinetic;

  model DriveNoDensity
    // expect: status 1
    // expect: says linear_density must
    extends Drive(part(linear_density = 0, model_f_c = true));
    annotation(experiment(StopTime = 1));
  end DriveNoDensity;

  model DriveNoStrength
    // expect: status 1
    // expect: says F_max must
    extends Drive(part(F_max = 0, breakable = true));
    annotation(experiment(StopTime = 1));
  end DriveNoStrength;

  model DriveCentresTooClose
    // expect: status 1
    // expect: says d_centers must
    extends Drive(part(d_centers = 0.1));
    annotation(experiment(StopTime = 1));
  end DriveCentresTooClose;

  model DriveCrossedCentresTooClose
    // expect: status 1
    // expect: says d_centers must
    extends Drive(part(d_centers = 0.4, drive_type = DriveType.Crossed));
    annotation(experiment(StopTime = 1));
  end DriveCrossedCentresTooClose;

  model DriveNoWrap
    // expect: status 1
    // expect: says phi_wrap_B must
    extends Drive(part(phi_wrap_B = 0, wrap_parameterization = WrapParameterization.Angles));
    annotation(experiment(StopTime = 1));
  end DriveNoWrap;

  model RigidDriveNoInertia
    // expect: status 1
    // expect: says pulley_inertia_B must
    extends RigidDrive(part(pulley_inertia_B = 0));
    annotation(experiment(StopTime = 1));
  end RigidDriveNoInertia;

  model RigidDriveSpeedsDisagree
    // expect: status 1
    // expect: says initial_velocity_B must
    extends RigidDrive(part(initial_velocity_B = 5.001, initial_velocity_A = 10));
    annotation(experiment(StopTime = 1));
  end RigidDriveSpeedsDisagree;

  model TableFallingTimes
    // expect: status 1
    // expect: says times must
    Signals.Table part(times = {1, 0});
    annotation(experiment(StopTime = 1));
  end TableFallingTimes;

  model ControllerNoIntegralTime
    // expect: status 1
    // expect: says T must
    Signals.PI part(T = 0, setpoint = 1, measurement = 0);
    annotation(experiment(StopTime = 1));
  end ControllerNoIntegralTime;
end Refusals;
