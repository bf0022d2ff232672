package Sheave "Drivetrain components: shafts, slides, belts, racks and their friction"
  annotation(Documentation(info = "<html>
<p>All values are SI. A torque or force at a port is positive into the component. The flanges and signals connect
directly to those of the Modelica Standard Library, but this library depends on no other.</p>
<p>An impossible parameter is refused by name before the run starts. A parameter that the chosen options leave unused
is ignored. No component fixes a port's starting position or speed unless its page says so.</p>
</html>"));
end Sheave;
