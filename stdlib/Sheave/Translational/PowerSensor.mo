within Sheave.Translational;
model PowerSensor "Measures the power that passes through a rod"
  extends Interfaces.TwoEnds;
  Signals.RealOutput power(unit = "W") "Power passed from flange_a to flange_b";
equation
  flange_a.s = flange_b.s;
  flange_a.f = -flange_b.f;
  power = flange_a.f*der(flange_a.s);
  annotation(Documentation(info = "<html><pre>power = flange_a.f*der(flange_a.s)</pre></html>"));
end PowerSensor;
