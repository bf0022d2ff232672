within Sheave.Translational;
model Fixed "Holds an end at one position"
  parameter Units.Length s0 = 0 "The position";
  Flange flange "Held end";
equation
  flange.s = s0;
  annotation(Documentation(info = "<html><pre>flange.s = s0</pre></html>"));
end Fixed;
