within Sheave.Signals;
block Step "A signal that jumps once"
  parameter Real height = 1 "Size of the jump";
  parameter Real offset = 0 "Value before the jump";
  parameter Units.Time start_time = 0 "Time of the jump";
  RealOutput y "The signal";
equation
  y = if time < start_time then offset else offset + height;
  annotation(Documentation(info = "<html><pre>y = offset             before start_time
y = offset + height    from then on</pre></html>"));
end Step;
