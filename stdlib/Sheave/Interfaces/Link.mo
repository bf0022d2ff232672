within Sheave.Interfaces;
partial model Link "A massless part that passes one force between two ends"
  extends TwoEnds;
  Units.Length s_rel "Position of flange_b minus that of flange_a";
  Units.Force f "Force, positive in tension";
equation
  s_rel = flange_b.s - flange_a.s;
  flange_b.f = f;
  flange_a.f = -f;
end Link;
