within ModelicaServices;
package Machine "Limits of the numbers that Sheave computes with"
  final constant Real eps = 2.220446049250313e-16 "Distance from 1 to the next Real";
  final constant Real small = 2.2250738585072014e-308 "Least positive Real with full precision";
  final constant Real inf = 1.7976931348623157e308 "Greatest finite Real";
  final constant Integer Integer_inf = 2147483647 "Greatest Integer that external C code can take";
end Machine;
