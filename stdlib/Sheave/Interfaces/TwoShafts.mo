within Sheave.Interfaces;
partial model TwoShafts "A part with two rotational flanges"
  Rotational.Flange flange_a "Left shaft";
  Rotational.Flange flange_b "Right shaft";
end TwoShafts;
