within Sheave.Rotational;
model Motor "A motor given by its torque-speed curve"
  parameter Units.AngularVelocity speeds[:] = {0, 150} "Speeds of the curve's points, rising";
  parameter Units.Torque torques[size(speeds, 1)] = {10, 0} "Torque at each of those speeds, at full throttle";
  Flange flange "Shaft";
  Signals.RealInput throttle(unit = "1") "Factor on the curve's torque";
  Units.AngularVelocity w "Speed";
  Units.Torque tau "Torque that accelerates what is attached";
  Units.Power power "Power given to the shaft";
protected
  parameter Integer segments = size(speeds, 1) - 1 "Number of straight pieces";
initial equation
  for i in 1:segments loop
    assert(speeds[i + 1] > speeds[i], "speeds must rise");
  end for;
equation
  w = der(flange.phi);
  tau = throttle*(torques[1] + sum((torques[i + 1] - torques[i])
    *min(1, max(0, (w - speeds[i])/max(speeds[i + 1] - speeds[i], Constants.tiny))) for i in 1:segments));
  flange.tau = -tau;
  power = tau*w;
  annotation(Documentation(info = "<html>
<pre>tau = throttle*curve(w)</pre>
<p>The curve joins its points with straight lines, and keeps the first and last torque beyond its ends. The motor has no
inertia of its own: attach an <code>Inertia</code> for its rotor.</p>
<p><b>Refused:</b> <code>speeds</code> that do not rise.</p>
</html>"));
end Motor;
