within Sheave.Translational;
connector Flange "The end of a rod, slide or belt"
  Units.Length s "Position";
  flow Units.Force f "Force into the component";
end Flange;
