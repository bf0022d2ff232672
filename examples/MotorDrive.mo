model MotorDrive "A DC motor under speed control, both from the Modelica Standard Library, drives a Sheave belt and rack"
  import Modelica.Blocks;
  import Modelica.Electrical.Analog;
  import Modelica.Electrical.Machines.BasicMachines.DCMachines;
  import Sheave.Drives;
  import Sheave.Translational;

  Blocks.Sources.Ramp command(height = 100, duration = 1) "Motor speed in rad/s";
  Blocks.Continuous.LimPID control(controllerType = Blocks.Types.SimpleController.PI, k = 1, Ti = 0.1, yMax = 100,
    initType = Blocks.Types.Init.InitialState);
  Analog.Sources.SignalVoltage supply;
  Analog.Basic.Ground ground;
  DCMachines.DC_PermanentMagnet motor(VaNominal = 100, IaNominal = 100, wNominal = 150, TaNominal = 293.15,
    TaOperational = 293.15, Ra = 0.05, TaRef = 293.15, alpha20a = 0, La = 0.0015, Jr = 0.15, Js = 0.15,
    ia(start = 0, fixed = true), phiMechanical(start = 0, fixed = true), wMechanical(start = 0, fixed = true));
  Modelica.Mechanics.Rotational.Sensors.SpeedSensor tachometer;

  Drives.BeltDrive belt(belt_type = Drives.Types.BeltType.VBelt, num_belts = 2, tension = 300, damping = 100,
    r_pulley_A = 0.05, r_pulley_B = 0.25, b_pulley_B = 0, model_inertia_B = true);
  Drives.RackAndPinion mesh(radius = 0.02, positive_direction = true, losses = true, efficiency = 0.8);
  Translational.Mass platform(m = 200, s(start = 0, fixed = true));
  Translational.Force weight(f = -1962);
equation
  connect(command.y, control.u_s);
  connect(tachometer.w, control.u_m);
  connect(control.y, supply.v);
  connect(supply.p, motor.pin_ap);
  connect(supply.n, motor.pin_an);
  connect(supply.n, ground.p);
  connect(motor.flange, tachometer.flange);
  connect(motor.flange, belt.A);
  connect(belt.B, mesh.pinion);
  connect(mesh.rack, platform.flange_a);
  connect(weight.flange, platform.flange_b);
  when time >= 3.9 then
    assert(abs(platform.v - 0.4) < 1e-3, "100 rad/s through a ratio of 5 on a 0.02 m pinion gives 0.4 m/s");
    // The motor gives 1962*0.02/0.8/5 = 9.81 N.m, at (100 - 0.05*100)/150 N.m for each ampere.
    assert(abs(motor.ia - 15.49) < 0.05, "lifting the platform takes 15.49 A");
  end when;
  annotation(experiment(StopTime = 4), uses(Modelica(version = "4.1.0")));
end MotorDrive;
