within Sheave.Rotational;
model Torque "Applies a given torque"
  Flange flange "Driven shaft";
  Signals.RealInput tau(unit = "N.m") "Torque that accelerates what is attached";
equation
  flange.tau = -tau;
  annotation(Documentation(info = "<html><pre>flange.tau = -tau</pre>
<p>Connect the input, or bind it: <code>Torque motor(tau = 2)</code>.</p></html>"));
end Torque;
