package PreferredStates "stateSelect across aliases, and on variables that the model does not differentiate"
  model Vessel "The level and the temperature are the states, not the mass and the energy"
    Real level(start = 0, fixed = true, stateSelect = StateSelect.prefer);
    Real T(start = 300, fixed = true, stateSelect = StateSelect.prefer);
    Real m = 2*level + 1e-3;
    Real U = m*T;
    // command: explain
    // expect: prints PreferredStates.mo:4:10: T
    // expect: prints Equations differentiated: 2
  equation
    der(m) = 1;
    der(U) = 300;
  end Vessel;

  model NeverUnderOneName
    Real inner_phi(stateSelect = StateSelect.never);
    Real phi(start = 1, fixed = true);
    // expect: value inner_phi at 1 = 3 +- 1e-6
  equation
    inner_phi = phi;
    der(phi) = 2;
  end NeverUnderOneName;
end PreferredStates;
