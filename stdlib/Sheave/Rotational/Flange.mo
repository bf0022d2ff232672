within Sheave.Rotational;
connector Flange "The end of a shaft"
  Units.Angle phi "Angle";
  flow Units.Torque tau "Torque into the component";
end Flange;
