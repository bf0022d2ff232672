model PreferredStandIn "A flux that must never be a state gives way to its current, which nothing differentiates"
  // expect: value i at 1 = 1 +- 1e-4
  Real flux(stateSelect = StateSelect.never);
  Real i(start = 0, fixed = true, stateSelect = StateSelect.prefer);
equation
  flux = i + i^3;
  der(flux) = 2;
end PreferredStandIn;
