within Sheave.Translational;
model Speed "Moves an end at exactly a given speed"
  Flange flange "Driven end";
  Signals.RealInput v_ref(unit = "m/s") "Speed to follow";
  Units.Length s(start = 0, fixed = true) "Position";
  Units.Velocity v "Speed";
equation
  s = flange.s;
  v = der(s);
  v = v_ref;
  annotation(Documentation(info = "<html><pre>der(flange.s) = v_ref</pre>
<p>The position starts at zero. Where the end has mass, the input must be differentiable.</p></html>"));
end Speed;
