model CompileTimeWarning "A warning of a function that only the compiler calls"
  function count
    input Integer wanted;
    output Integer n;
    external "C" n = count(wanted) annotation(Include = "
      #include \"ModelicaUtilities.h\"
      int count(int wanted) { ModelicaFormatWarning(\"%d is too many\", wanted); return 2; }");
  end count;

  Real x[count(5)] = {time, 1}; // expect: here
  // expect: says 5 is too many
end CompileTimeWarning;
