#pragma once

#include <cstddef>
#include <optional>

#include "compiler/codegen/emit/layout.h"
#include "compiler/codegen/emit/signals.h"
#include "compiler/codegen/emit/unit.h"
#include "compiler/codegen/llvm/writer.h"

namespace sheave::codegen {

/// A value of the IR while its code is written. An array or a record may be a variable's own memory.
struct Value {
  const ir::Type* type = nullptr;
  Register data = nullptr;  ///< The value if it is simple; otherwise the address of its fields or elements.
  Registers sizes;
};

/// The operands of the step whose code is being written. Each call writes the code that fetches one.
class StepOperands {
 public:
  virtual ~StepOperands() = default;
  virtual Register slots() = 0;
  /// The address of a Variable's slot.
  virtual Register slot(const ir::Expr* variable) = 0;
  /// The value of a literal that is neither a String nor a Boolean.
  virtual Register literal(const ir::Expr* literal) = 0;
  /// The address of an Array's or an Add's table.
  virtual Register table(const ir::Expr* array) = 0;
  virtual Register site() = 0;
};

/// A function that is being written, with its faults, its scratch memory and its values.
class Frame : public Writer {
 public:
  /// The SheaveContext is parameter number `context_parameter`.
  Frame(Unit& owner, Register function, std::size_t context_parameter)
      : Writer(owner.module, function), unit(owner), context(parameter(context_parameter)) {}

  Unit& unit;
  Register const context;
  StepOperands* step = nullptr;  ///< Null in a function of the model.
  Place place;                   ///< Of what is being written, in a function of the model.
  bool checked = true;           ///< A value outside a function's domain is a fault.
  Signals signals{*this};
  std::int64_t stack_cells = 1024;  ///< How much more of the stack temporary values may take.

  // Faults
  Register site();
  /// `a` and `b` are numbers of any type, or null.
  void fault(SheaveFault fault, Register a, Register b = nullptr);
  void fault_if(Register condition, SheaveFault kind, Register a, Register b = nullptr);
  Register context_field(std::size_t offset) { return element(types.byte, context, integer(offset)); }

  /// floor, ceil or trunc, which not every processor has an instruction for.
  Register round(const std::string& name, Register x) {
    return unit.optimized ? intrinsic(name, x) : call_pure(name, {x});
  }

  // Upgrades
  /// At the start of a piece's quick code: goes to its optimised code once there is any, and counts the call until
  /// then.
  void begin_tally(const Piece& piece);
  /// The code to call for a function of the model. Optimised code goes to other such code directly.
  Register code_for(const ir::Function& function);
  /// Counts more work, if `begin_tally` has found that the piece can be upgraded.
  void tally(std::size_t nodes);

  // Memory
  /// Where scratch memory stood, and how much code that takes some had been written.
  struct Mark {
    Register scratch;
    int allocations;
  };
  Mark mark();
  /// Gives back what has been taken since. It writes nothing if no code since could have taken any.
  void release(const Mark& mark);
  Register scratch();
  void release_to(Register mark);
  /// Counts the places in the code that may take scratch memory.
  int allocations() const { return allocations_; }
  void note_allocation() { ++allocations_; }
  /// Calls a service that gives a String in scratch memory.
  Register text(const std::string& service, Registers arguments);
  Register allocate(Register cell_count);
  /// Memory that need not outlive the function, or the next run of this code.
  Register temporary(Register cell_count);
  void clear(Register address, Register cell_count);
  void copy(Register from, Register to, Register cell_count);
  Register cell(Register base, Register index) { return element(types.integer, base, index); }
  Register cell(Register base, std::int64_t index) { return cell(base, integer(index)); }
  Register constants() { return module.declared_constant(kConstantsSymbol); }

  // Values
  Register constant(const ir::Expr* literal);
  Register count(const Registers& sizes);
  /// An array whose elements are still to be assigned. Its sizes are checked.
  Value new_array(const ir::Type* type, Registers sizes, bool lasting = false);
  Value new_record(const ir::Type* type);
  Register element_address(const Value& array, Register index);
  /// The same value as one of `type`, whose known sizes it must have.
  Value conform(Value value, const ir::Type* type);
  void check_size(Register expected, Register actual);
  Register to_cell(const Value& value);
  Value from_cell(const ir::Type* type, Register content);
  Register load_slot(const ir::Type* type, Register address);
  void store_slot(const ir::Type* type, Register value, Register address);

  /// The value in a variable, a field or an element.
  Value read(const ir::Type* type, Register address);
  /// Stores a value without copying the arrays in it.
  void share(const Value& value, Register address);
  /// Stores a copy. An array takes the value's sizes; if it needs new memory, `floor` (if given) is set to above that.
  void assign(const Value& value, Register address, Register floor = nullptr);
  /// Copies an array's elements to memory that has room for them.
  void assign_elements(const Value& array, Register elements, Register floor = nullptr);

 private:
  void assign_array(const Value& array, Register descriptor, Register floor);

  Register field_of(const Tally& tally, std::size_t offset);

  int allocations_ = 0;
  Register work_ = nullptr;  ///< The address of the tally's count.
};

}  // namespace sheave::codegen
