within Sheave.Interfaces;
partial model TwoEnds "A part with two translational flanges"
  Translational.Flange flange_a "Left end";
  Translational.Flange flange_b "Right end";
end TwoEnds;
