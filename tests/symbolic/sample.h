// A flat model made from text, whose variables can be given values so that its expressions can be evaluated.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/flatten/flatten.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/print.h"
#include "compiler/syntax/library.h"

namespace sheave::tests {

class Sample : ir::Environment, MessageSink {
 public:
  /// `body` is what stands between `model M` and `end M`.
  explicit Sample(const std::string& body) {
    library_.add_text("M.mo", "model M\n" + body + "\nend M;");
    try {
      model = flatten::flatten(library_, {"M"}, builder, externals_, diagnostics);
    } catch (const Reported&) {
      throw Error(Code::Internal, Place(), "{}", messages.front());
    }
  }

  const ir::Expr* variable(const std::string& name) const {
    for (const ir::Variable& each : model.variables) {
      if (each.path && to_string(each.path) == name) return each.node;
    }
    throw Error(Code::Internal, Place(), "there is no '{}'", name);
  }
  /// The value that a declaration or an equation gives to a variable.
  const ir::Expr* definition(const std::string& name) const {
    for (const ir::Equation& equation : model.equations.equations) {
      if (equation.left == variable(name)) return equation.right;
    }
    throw Error(Code::Internal, Place(), "'{}' is not defined", name);
  }

  void set(const ir::Expr* variable, double value) {
    values_[variable->variable] = builder.literal(variable->type, value);
  }
  double value(const ir::Expr* expr) { return evaluate(builder, expr, *this)->number(); }
  std::string text(const ir::Expr* expr) const { return expr ? to_string(expr, model) : "none"; }

 private:
  const ir::Expr* value_of(ir::VariableId variable, Place) override { return values_.at(variable); }
  const ir::Expr* call_external(const ir::Function& function, std::vector<const ir::Expr*>& arguments,
                                Place use) override {
    return externals_.call(builder, function, arguments, use, [](const std::string&) {});
  }
  void report(const Message& message) override { messages.push_back(message.text); }

  Sources sources_;
  external::Externals externals_;
  std::unordered_map<ir::VariableId, const ir::Expr*> values_;

 public:
  std::vector<std::string> messages;
  ir::Builder builder;
  Diagnostics diagnostics{sources_, *this};
  ir::Model model;

 private:
  syntax::Library library_{sources_, diagnostics};
};

}  // namespace sheave::tests
