model Variadic "A C function that takes any number of arguments gets its Reals"
  // expect: value y at 1 = 7.5 +- 1e-12
  function total
    input Real a, b;
    output Real y;
  external "C" y = add_up(2, a, b) annotation(Include = "#include <stdarg.h>
    double add_up(int count, ...) {
      va_list all;
      double sum = 0;
      va_start(all, count);
      while (count-- > 0) sum += va_arg(all, double);
      va_end(all);
      return sum;
    }");
  end total;

  Real y = total(2.5*time, 5*time);
end Variadic;
