package PreferredRates "A relative speed with StateSelect.prefer is a state, though nothing differentiates it"
  model KeptByReinit "Stopping one body keeps the other's speed relative to it"
    // expect: value v_2 at 1 = 2 +- 1e-9
    Real s_1(start = 0, fixed = true, stateSelect = StateSelect.always), s_2(start = 0, fixed = true);
    Real v_1(start = 1, fixed = true) = der(s_1), v_2(start = 3, fixed = true) = der(s_2);
    Real s_rel(stateSelect = StateSelect.prefer) = s_2 - s_1, v_rel(stateSelect = StateSelect.prefer) = der(s_rel);
  equation
    der(v_1) = 0;
    der(v_2) = 0;
    when time > 0.5 then
      reinit(v_1, 0);
    end when;
  end KeptByReinit;

  model NotWhereItJumps "As a state, the relative speed would pass the jump of the imposed speed on to the body"
    // expect: value v at 1 = 3 +- 1e-9
    // expect: value v_rel at 1 = 2 +- 1e-9
    Real imposed = if time < 0.5 then 0 else time - 0.5;
    Real s(start = 0, fixed = true), v(start = 3, fixed = true) = der(s);
    Real s_rel(stateSelect = StateSelect.prefer) = s - imposed, v_rel(stateSelect = StateSelect.prefer) = der(s_rel);
  equation
    der(v) = 0;
  end NotWhereItJumps;

  model NorIfDifferentiated "A step in the imposed speed leaves the free body at rest"
    // expect: value v at 1 = 0 +- 1e-9
    // expect: value v_rel at 1 = -1 +- 1e-9
    Real imposed = if time < 0.5 then 0 else 1;
    Real v(start = 0, fixed = true);
    Real v_rel(stateSelect = StateSelect.prefer) = v - imposed, a_rel = der(v_rel);
  equation
    der(v) = 0;
  end NorIfDifferentiated;
end PreferredRates;
