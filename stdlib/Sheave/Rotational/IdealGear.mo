within Sheave.Rotational;
model IdealGear "A rigid gear without inertia or loss"
  extends Interfaces.TwoShafts;
  parameter Units.Ratio ratio "Turns of flange_a for one of flange_b";
equation
  flange_a.phi = ratio*flange_b.phi;
  0 = ratio*flange_a.tau + flange_b.tau;
  annotation(Documentation(info = "<html><pre>flange_a.phi = ratio*flange_b.phi
0 = ratio*flange_a.tau + flange_b.tau</pre></html>"));
end IdealGear;
