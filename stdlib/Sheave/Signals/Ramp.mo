within Sheave.Signals;
block Ramp "A signal that moves evenly from one level to another"
  parameter Real height = 1 "Change of level";
  parameter Units.Time duration = 1 "Time that the change takes; zero gives a step";
  parameter Real offset = 0 "First level";
  parameter Units.Time start_time = 0 "Time at which the change starts";
  RealOutput y "The signal";
initial equation
  assert(duration >= 0, "duration must not be negative");
equation
  y = if time < start_time then offset
    elseif time < start_time + duration then offset + height*(time - start_time)/max(duration, Constants.tiny)
    else offset + height;
  annotation(Documentation(info = "<html>
<pre>y = offset + height*min(1, max(0, (time - start_time)/duration))</pre>
<p><b>Refused:</b> <code>duration &lt; 0</code>.</p>
</html>"));
end Ramp;
