package CompiledExternals "Calls of C from machine code (specification 12.9)"
  record Small
    Integer count;
    Real weight;
  end Small;

  record Large
    Boolean on;
    Small part;
    Real scale;
  end Large;

  model Arrays
    function tally
      input Integer v[:];
      input Boolean keep[size(v, 1)];
      output Integer total;
      output Integer doubled[size(v, 1)];
      output Boolean odd;
    external "C" total = tally(v, keep, size(v, 1), doubled, odd)
      annotation (Include = "#include <stddef.h>
        int tally(const int* v, const int* keep, size_t n, int* doubled, int* odd) {
          int total = 0;
          for (size_t i = 0; i < n; ++i) { total += keep[i] ? v[i] : 0; doubled[i] = 2*v[i]; }
          *odd = total % 2 ? 7 : 0;
          return total;
        }");
    end tally;
    Integer n = if time > 10 then 0 else -5;
    Integer total, doubled[3];
    Boolean odd;
  equation
    (total, doubled, odd) = tally({n, 10, 2}, {true, false, true});
    assert(total == -3 and odd, "the results");
    assert(doubled[1] == -10 and doubled[3] == 4, "the array that was written");
    annotation (experiment(StopTime = 0));
  end Arrays;

  model Records
    function grow
      input Large a;
      output Large b;
    external "C" grow(a, b)
      annotation (Include = "
        struct Large { int on; struct { int count; double weight; } part; double scale; };
        void grow(const struct Large* a, struct Large* b) {
          b->on = !a->on; b->part.count = a->part.count + 1; b->part.weight = a->part.weight*a->scale; b->scale = 0;
        }");
    end grow;
    Large b = grow(Large(false, Small(2, 1.5), 2 + time));
  equation
    assert(b.on and b.part.count == 3 and abs(b.part.weight - 3) < 1e-12, "the fields");
    annotation (experiment(StopTime = 0));
  end Records;

  model FortranTakesColumns
    function second
      input Real a[:, :];
      output Real x;
      output Real b[size(a, 1), size(a, 2)];
    external "FORTRAN 77" second(a, size(a, 1), x, b)
      annotation (Include = "
        void second_(const double* a, const int* rows, double* x, double* b) { *x = a[1]; b[*rows] = 9; }");
    end second;
    Real x, b[2, 3];
  equation
    (x, b) = second([1, 2, 3; 4 + time, 5, 6]);
    assert(abs(x - 4) < 1e-12, "a[2, 1] comes second");
    assert(abs(b[1, 2] - 9) < 1e-12, "the second column follows the first");
    annotation (experiment(StopTime = 0));
  end FortranTakesColumns;

  model Strings
    function initials
      input String words[:];
      output String text;
    external "C" text = initials(words, size(words, 1))
      annotation (Include = "#include <stddef.h>
        const char* initials(const char** words, size_t n) {
          static char text[8];
          for (size_t i = 0; i < n; ++i) text[i] = words[i][0];
          return text;
        }");
    end initials;
    String first = if time > 10 then "" else "ab";
  equation
    assert(initials({first, "cd"}) + initials({"ef", first}) == "acea", "each result is copied");
    annotation (experiment(StopTime = 0));
  end Strings;
end CompiledExternals;
