within Sheave.Translational;
model ForceSensor "Measures the force that passes through a rod"
  extends Interfaces.TwoEnds;
  Signals.RealOutput f(unit = "N") "Force passed from flange_a to flange_b";
equation
  flange_a.s = flange_b.s;
  f = flange_a.f;
  f = -flange_b.f;
  annotation(Documentation(info = "<html><pre>f = flange_a.f = -flange_b.f</pre></html>"));
end ForceSensor;
