within Sheave.Rotational;
model TorqueSensor "Measures the torque that passes through a shaft"
  extends Interfaces.TwoShafts;
  Signals.RealOutput tau(unit = "N.m") "Torque passed from flange_a to flange_b";
equation
  flange_a.phi = flange_b.phi;
  tau = flange_a.tau;
  tau = -flange_b.tau;
  annotation(Documentation(info = "<html><pre>tau = flange_a.tau = -flange_b.tau</pre></html>"));
end TorqueSensor;
