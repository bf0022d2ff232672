model CancellingUnknowns "Two sums of the same unknowns constrain a state, which their structure does not show"
  // The mean follows the time, so v = 1; the currents then differ from it as their sources do from theirs.
  // expect: value mean at 1 = 1 +- 1e-9
  // expect: value v at 0.5 = 1 +- 1e-9
  // expect: value i[1] at 1 = -0.5 +- 1e-9
  // expect: value star at 1 = 0.5 +- 1e-9
  parameter Real R = 1;
  Real i[4], mean, v, star;
equation
  4*mean = sum(i);
  sum(i) = 4*time;
  der(mean) = v;
  for k in 1:4 loop
    k = R*i[k] + v + star;
  end for;
end CancellingUnknowns;
