// Seeded random Modelica text that is defined for all arguments.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace sheave::tests {

class RandomCode {
 public:
  explicit RandomCode(unsigned seed) : random_(seed) {}

  double number() { return static_cast<double>(random_() % 400'000) / 100'003 - 2; }

  /// One of the forms, in which each `#` becomes an expression of the leaves.
  std::string fill(const std::vector<std::string>& forms, const std::vector<std::string>& leaves, int depth) {
    std::string text;
    for (const char letter : pick(forms)) text += letter == '#' ? expression(leaves, depth) : std::string(1, letter);
    return text;
  }

  std::string expression(const std::vector<std::string>& leaves, int depth) {
    if (depth == 0 || random_() % 8 == 0) return random_() % 6 == 0 ? pick({"0.37", "1.9", "3"}) : pick(leaves);
    return fill({"(# + #)",
                 "(# - #)",
                 "(#*#)",
                 "(#*#)",
                 "(-#)",
                 "(#/(2 + cos(#)))",
                 "sin(#)",
                 "atan(#)",
                 "tanh(#)",
                 "tan(sin(#))",
                 "exp(sin(#))",
                 "log(1 + (#)^2)",
                 "log10(2 + sin(#))",
                 "sqrt(2 + sin(#))",
                 "asin(0.9*sin(#))",
                 "acos(0.9*sin(#))",
                 "sinh(cos(#))",
                 "cosh(sin(#))",
                 "atan2(#, 2 + sin(#))",
                 "((2 + sin(#))^cos(#))",
                 "abs(#)",
                 "min(#, #)",
                 "max(#, #)",
                 "mod(# + 0.013, 2 + sin(#))",
                 "rem(# + 0.013, 2.1)",
                 "(if # > # + 0.013 then # else #)",
                 "semiLinear(#, #, #)",
                 "sum(k*sin(#) for k in 1:2)",
                 "product({#, #, #})"},
                leaves, depth - 1);
  }

  /// Statements that read x and y and assign a, b, v[3] and the Integer n. Each variable is assigned before it is read.
  std::string algorithm(bool with_while) {
    with_while_ = with_while;
    return "a := x; b := y; v := {x, y, x*y}; n := 1;\n" + statements(5, 2, false);
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::string statements(int count, int depth, bool in_loop) {
    std::string text;
    for (int i = 0; i < count; ++i) text += statement(depth, in_loop) + "\n";
    return text;
  }

  std::string statement(int depth, bool in_loop) {
    std::vector<std::string> leaves{"x", "y", "a", "b", "v[2]", "v[n]"};
    std::vector<std::string> simple{"a := sin(#) + #/9;", "b := atan(#);", "v[n] := cos(#);", "n := mod(n, 3) + 1;",
                                    "v := {v[3], sin(#), v[1]};"};
    if (in_loop) simple.insert(simple.end(), {"v[i] := sin(i*#);", "if # > 0.413 then break; end if;"});
    const auto condition = [&] { return fill({"# > # + 0.013"}, leaves, 0); };
    std::string text;
    switch (depth == 0 ? 0 : random_() % 6) {
      case 1:
        text = "if " + condition() + " then\n";
        text += statements(2, depth - 1, in_loop) + "elseif ";
        text += condition() + " then\n";
        return text + statements(1, depth - 1, in_loop) + "end if;";
      case 2:
        text = pick({"for i in 1:3 loop\n", "for i in 3:-1:2 loop\n"});
        return text + statements(2, depth - 1, true) + "end for;";
      case 3:
        if (with_while_) return fill({"while a > 0.213 loop a := a/2 - 0.1; b := sin(#); end while;"}, leaves, 1);
        [[fallthrough]];
      default:
        return fill(simple, leaves, 1);
    }
  }

  std::mt19937 random_;
  bool with_while_ = false;
};

/// The function f(x, y), whose value depends on all that an algorithm assigns.
inline std::string function_of(const std::string& algorithm, const std::string& annotation) {
  return "function f input Real x; input Real y; output Real z; protected Real a, b, v[3]; Integer n; algorithm\n" +
         algorithm + "z := a + 2*b + v*{3, 5, 7} + n; annotation(" + annotation + "); end f;\n";
}

}  // namespace sheave::tests
