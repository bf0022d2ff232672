model FortranString "Fortran changes a String in place, at compile time and at run time"
  function marked
    input Integer position;
    output String text = "ab";
    external "FORTRAN 77" mark(position, text) annotation(Include = "
      void mark_(int* position, char* text, long length) { text[*position - 1] = '0' + length; }");
  end marked;

  Real x[if marked(1) == "2b" then 1 else 0] = {time};
equation
  assert(marked(if time < 0.5 then 1 else 2) == (if time < 0.5 then "2b" else "a2"), "each call starts from the binding");
end FortranString;
