#pragma once

#include <optional>

#include "compiler/codegen/llvm/module.h"
#include "compiler/support/function_ref.h"

namespace sheave::codegen {

using Block = LLVMBasicBlockRef;
using Registers = std::vector<Register>;

/// For Reals, only NotEqual holds of a NaN.
enum class Comparison : std::uint8_t { Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual };

/// Writes the instructions of one function. Arithmetic takes two Reals or two signed integers, and folds constants.
class Writer {
 public:
  Writer(Module& owner, Register function);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  Module& module;
  const MachineTypes& types;

  Register parameter(std::size_t index) const { return LLVMGetParam(function_, static_cast<unsigned>(index)); }

  Register real(double value) const { return LLVMConstReal(types.real, value); }
  Register integer(std::int64_t value) const { return LLVMConstInt(types.integer, value, 1); }
  Register word(std::uint32_t value) const { return LLVMConstInt(types.word, value, 0); }
  Register boolean(bool value) const { return LLVMConstInt(types.boolean, value ? 1 : 0, 0); }
  static Register zero(MachineType type) { return LLVMConstNull(type); }
  static std::optional<double> known_real(Register value);
  bool is_real(Register value) const { return LLVMTypeOf(value) == types.real; }

  Register negate(Register a);
  Register add(Register a, Register b);
  Register subtract(Register a, Register b);
  Register multiply(Register a, Register b);
  Register divide(Register a, Register b);
  /// The result of `sadd`, `ssub` or `smul`, and whether it has overflowed.
  std::pair<Register, Register> overflowing(const std::string& operation, Register a, Register b);
  Register both(Register a, Register b) { return LLVMBuildAnd(builder_, a, b, ""); }
  Register either(Register a, Register b) { return LLVMBuildOr(builder_, a, b, ""); }
  Register invert(Register a) { return LLVMBuildNot(builder_, a, ""); }
  Register compare(Comparison comparison, Register a, Register b);
  Register is_zero(Register a) { return compare(Comparison::Equal, a, zero(LLVMTypeOf(a))); }
  Register is_negative(Register a) { return compare(Comparison::Less, a, zero(LLVMTypeOf(a))); }
  /// Whether an integer is outside 0 to `count` - 1.
  Register is_outside(Register a, Register count) { return LLVMBuildICmp(builder_, LLVMIntUGE, a, count, ""); }
  /// The same condition, which the optimiser is told nearly always holds.
  Register likely(Register condition) { return call("llvm.expect.i1", types.boolean, {condition, boolean(true)}); }
  Register select(Register condition, Register a, Register b);
  /// The same number in another type. Booleans are 0 and 1, words are signed, and Reals are rounded towards zero.
  Register convert(Register value, MachineType type);

  /// Memory on the stack, for the whole of the function.
  Register stack(MachineType type, std::size_t count = 1);
  /// The address of element `index`.
  Register element(MachineType type, Register base, Register index);
  Register load(MachineType type, Register address) { return LLVMBuildLoad2(builder_, type, address, ""); }
  /// Of memory that changes unseen, so that no load of it is left out.
  Register load_volatile(MachineType type, Register address);
  void store(Register value, Register address) { LLVMBuildStore(builder_, value, address); }
  /// Takes back an instruction whose value was not needed.
  static void discard(Register instruction) { LLVMInstructionEraseFromParent(instruction); }

  Register call(Register function, MachineType result, Registers arguments);
  /// Calls a function that is declared by this use.
  Register call(const std::string& name, MachineType result, Registers arguments);
  /// The same for one that may take any number of arguments, as printf does.
  Register call_unknown(const std::string& name, MachineType result, Registers arguments);
  /// The same for one that returns a structure in registers.
  Registers call_for_parts(const std::string& name, std::vector<MachineType> parts, Registers arguments);
  /// The same for a function from Reals to a Real that has no effects, so that the optimiser may merge calls of it.
  Register call_pure(const std::string& name, Registers arguments);
  Register intrinsic(const std::string& name, Register x) { return call("llvm." + name + ".f64", types.real, {x}); }
  /// Calls a function of the same type with this one's parameters, and returns what it returns.
  void hand_over(Register function);

  Block new_block();
  Block block() const { return LLVMGetInsertBlock(builder_); }
  void move_to(Block block) { LLVMPositionBuilderAtEnd(builder_, block); }
  void jump(Block target) { LLVMBuildBr(builder_, target); }
  void branch(Register condition, Block then, Block otherwise) {
    LLVMBuildCondBr(builder_, condition, then, otherwise);
  }
  /// Goes to targets[word]. A word that is out of range goes to the first.
  void dispatch(Register word, const std::vector<Block>& targets);
  /// Returns `value`, or nothing if it is null.
  void finish(Register value = nullptr) { LLVMBuildRet(builder_, value); }

  void when(Register condition, FunctionRef<void()> then);
  /// `failure` does not return.
  void fail_if(Register condition, FunctionRef<void()> failure);
  /// Runs one of the two, and gives its values.
  Registers choose(Register condition, FunctionRef<Registers()> then, FunctionRef<Registers()> otherwise);
  /// Runs `body` for each index from 0 to `count` - 1. `independent` promises that no turn touches what another writes.
  void repeat(Register count, FunctionRef<void(Register)> body, bool independent = false);

 private:
  MachineType signature(MachineType result, const Registers& arguments, bool variadic = false) const;
  Register call_as(MachineType type, Register function, Registers& arguments);
  void mark_independent(Block first, Register back_edge);

  Register function_;
  LLVMBuilderRef builder_;
  LLVMBuilderRef entry_;
  std::size_t selects_ = 0;
};

}  // namespace sheave::codegen
