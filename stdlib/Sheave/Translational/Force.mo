within Sheave.Translational;
model Force "Applies a given force"
  Flange flange "Driven end";
  Signals.RealInput f(unit = "N") "Force that accelerates what is attached";
equation
  flange.f = -f;
  annotation(Documentation(info = "<html><pre>flange.f = -f</pre>
<p>Connect the input, or bind it: <code>Force weight(f = -98.1)</code>.</p></html>"));
end Force;
