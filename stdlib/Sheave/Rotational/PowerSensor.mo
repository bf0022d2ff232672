within Sheave.Rotational;
model PowerSensor "Measures the power that passes through a shaft"
  extends Interfaces.TwoShafts;
  Signals.RealOutput power(unit = "W") "Power passed from flange_a to flange_b";
equation
  flange_a.phi = flange_b.phi;
  flange_a.tau = -flange_b.tau;
  power = flange_a.tau*der(flange_a.phi);
  annotation(Documentation(info = "<html><pre>power = flange_a.tau*der(flange_a.phi)</pre></html>"));
end PowerSensor;
