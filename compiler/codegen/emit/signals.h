#pragma once

#include <optional>

#include "compiler/codegen/emit/divisors.h"
#include "compiler/codegen/plan/influences.h"
#include "runtime/model.h"

namespace sheave::codegen {

class Frame;

/// Writes the code by which one function of machine code reports signals to the solver. Until it is told what kind of
/// code that is, nothing is reported.
///
/// Only what varies between events is worth reporting. A step knows that of its operands as it is written. A function
/// is told at each call which of its inputs vary, and that is none unless the solver is watching.
class Signals {
 public:
  explicit Signals(Frame& frame) : frame_(frame) {}

  void begin_steps(bool watched);
  /// At the start of a function of the model that is checked.
  void begin_function(const ir::Function& function);

  /// `a` and `b` are the values of `first` and `second`, as numbers of any type. The second may be null.
  void report(SheaveWatch kind, const ir::Expr* first, Register a, const ir::Expr* second, Register b);
  /// In an external function.
  void report_opaque();
  void note_assignment(const ir::Expr* target);

  /// Tells the function that is called next which of these arguments vary.
  void pass_on(ir::Exprs arguments);
  /// For code that only hands its inputs on, in another order: if any varies, all are taken to.
  void pass_on_all();

  /// An iteration reports only its first test, and its result is seen through what uses it. These go before a loop,
  /// at the start of its body, and after it. The first says whether the others are needed.
  bool begin_loop(const ir::Statement& loop);
  void hush();
  void end_iteration();

 private:
  Inputs influences_on(const ir::Expr* expr);
  Register varies(Inputs inputs);
  void write_signal(Register source, SheaveWatch kind, Register a, Register b);

  Frame& frame_;
  Register varying_ = nullptr;  ///< The address of the Inputs that vary. Null where it is known that none does.
  std::optional<Influences> influences_;
  std::optional<Divisors> divisors_;
  // Inside an iteration, `varying_` and its content as they were before.
  Register hushed_ = nullptr, before_ = nullptr;
};

}  // namespace sheave::codegen
