// The names in a printed model. Only the printers of this folder use it.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "compiler/ir/expr_printer.h"

namespace sheave::ir {

/// Prints expressions with names that can be declared in one model, and notes the classes that they use.
class SourceNames final : public ExprPrinter {
 public:
  /// A class that is yet to be written.
  struct Class {
    std::string name;
    const Type* type = nullptr;
    const Function* function = nullptr;
    std::size_t output = 0;  ///< Unless 0, the class calls `function` and returns only this output.
  };

  explicit SourceNames(const Model& model);

  std::string variable_name(VariableId variable) override { return variables_[variable]; }
  std::string local_name(const Local* local) override;
  std::string type_name(const Type* scalar) override;
  std::string function_name(const Function* function) override;
  /// A new name in the model.
  std::string fresh_name(const std::string& wanted);

  /// From now on expressions are in this function.
  void enter(const Function& function);
  /// The classes named so far and not yet taken.
  std::deque<Class>& pending() { return pending_; }
  /// Null if no call of it has been printed.
  const Function* constructor_of(const Type* object) { return constructors_[type_name(object)]; }

 private:
  /// The names that are taken, each with the last number added to it to make another.
  using Scope = std::unordered_map<std::string, int>;

  std::string output_function_name(const Function* function, std::size_t number) override;
  bool shows_no_event() const override { return !in_function_; }
  Scope declare_variables(const Function& function);
  std::string class_name(const std::string& key, Class use);

  Scope model_scope_;
  Scope function_scope_;
  bool in_function_ = false;
  std::vector<std::string> variables_;
  std::unordered_map<const Local*, std::string> function_variables_;
  std::unordered_map<const Local*, std::string> iterators_;
  std::map<std::string, std::string> classes_;
  std::map<std::string, const Function*> constructors_;
  std::deque<Class> pending_;
};

/// The name itself if it is an identifier that hides nothing built in; otherwise in quotes.
std::string identifier(const std::string& name);

}  // namespace sheave::ir
