#include "compiler/codegen/quick/translate.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "compiler/codegen/llvm/writer.h"
#include "compiler/codegen/quick/values.h"

namespace sheave::codegen::quick {
namespace {

constexpr std::int32_t kCell = 8;
constexpr int kRealArguments = 8;  ///< That are passed in registers.
constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63U;

Register operand(Register user, unsigned index) { return LLVMGetOperand(user, index); }

/// Null unless there is exactly one use.
Register only_user(Register value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : nullptr;
}

/// Whether a value is a comparison that the branch after it makes for itself.
bool is_fused(Register value) {
  Register user = LLVMIsACmpInst(value) ? only_user(value) : nullptr;
  return user && user == LLVMGetNextInstruction(value) && LLVMIsABranchInst(user);
}

/// Deals out the places of a call's arguments, by the System V convention.
class Arguments {
 public:
  /// Those that no register is left for go here.
  explicit Arguments(Location stack) : stack_(stack) {}

  Location next(bool real) {
    static constexpr std::array kIntegers{Rdi, Rsi, Rdx, Rcx, R8, R9};
    if (real && reals_ < kRealArguments) return static_cast<Reg>(Xmm0 + reals_++);
    if (!real && integers_ < kIntegers.size()) return kIntegers.at(integers_++);
    return memory(stack_.base, stack_.number + std::exchange(stack_bytes, stack_bytes + kCell));
  }

  std::int32_t stack_bytes = 0;

 private:
  Location stack_;
  int reals_ = 0;
  std::size_t integers_ = 0;
};

class Translator {
 public:
  Translator(Assembler& code, Globals& globals) : code_(code), values_(code, globals), globals_(globals) {}

  void write_function(Register function) {
    code_.begin_function();
    receive_parameters(function);
    // Faults go last, out of the way of the code that runs.
    std::vector<Block> blocks, faults;
    for (Block block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
      (!blocks.empty() && LLVMIsAUnreachableInst(LLVMGetLastInstruction(block)) ? faults : blocks).push_back(block);
    }
    blocks.insert(blocks.end(), faults.begin(), faults.end());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      next_block_ = i + 1 < blocks.size() ? blocks[i + 1] : nullptr;
      write_block(blocks[i], i > 0 ? blocks[i - 1] : nullptr);
    }
    code_.end_function(values_.frame_bytes() + static_cast<std::size_t>(outgoing_bytes_));
  }

 private:
  void receive_parameters(Register function) {
    Arguments arguments(memory(Rbp, 2 * kCell));
    for (Register each = LLVMGetFirstParam(function); each; each = LLVMGetNextParam(each)) {
      const Location given = arguments.next(is_real(each));
      const bool in_register = given.kind == Location::Kind::Register;
      const Location home = in_register ? values_.reserve(kCell) : given;
      if (width_of(each) < 32) refuse(each);
      if (width_of(each) == 32) {
        code_.write(x86::kMovsxd, Rax, given);
        code_.store(Rax, home);
      } else if (in_register) {
        code_.store(given.base, home);
      }
      values_.define_in(each, home);
    }
  }

  void write_block(Block block, Block previous) {
    if (!LLVMGetBasicBlockTerminator(block)) refuse(LLVMBasicBlockAsValue(block));
    Register entrance = only_user(LLVMBasicBlockAsValue(block));
    if (!entrance || LLVMGetInstructionParent(entrance) != previous) values_.empty_registers();
    code_.bind(label_of(block));
    for (Register each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each)) {
      write(each);
      values_.end_instruction();
    }
  }

  void write(Register instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
      case LLVMAlloca:
        return;
      case LLVMGetElementPtr:
        return element(instruction);
      case LLVMLoad:
        if (width_of(instruction) == 1) refuse(instruction);
        return take(instruction, values_.target_of(operand(instruction, 0)));
      case LLVMStore:
        return store(instruction);
      case LLVMPHI:
        return take(instruction, inbox_of(instruction));
      case LLVMFAdd:
        return binary(instruction, x86::kAddsd);
      case LLVMFSub:
        return binary(instruction, x86::kSubsd);
      case LLVMFMul:
        return binary(instruction, x86::kMulsd);
      case LLVMFDiv:
        return binary(instruction, x86::kDivsd);
      case LLVMFNeg:
        return mask(instruction, x86::kXorps, kSignBit);
      case LLVMAdd:
        return binary(instruction, x86::kAdd);
      case LLVMSub:
        return binary(instruction, x86::kSub);
      case LLVMMul:
        return binary(instruction, x86::kImul);
      case LLVMAnd:
        return binary(instruction, x86::kAnd);
      case LLVMOr:
        return binary(instruction, x86::kOr);
      case LLVMXor:
        return binary(instruction, x86::kXor);
      case LLVMSDiv:
        values_.load(Rax, operand(instruction, 0));
        code_.divide(values_.anywhere(operand(instruction, 1)));
        return take(instruction, Rax);
      case LLVMZExt:  // Only Booleans are widened so.
      case LLVMSExt:
      case LLVMTrunc:
        return take(instruction, values_.anywhere(operand(instruction, 0)));
      case LLVMFPToSI:
        code_.write(x86::kCvttsd2si, Rax, values_.anywhere(operand(instruction, 0)));
        return take(instruction, Rax);
      case LLVMSIToFP:
        code_.write(x86::kXorps, Xmm0, Xmm0);
        code_.write(x86::kCvtsi2sd, Xmm0, values_.anywhere(operand(instruction, 0)));
        return take(instruction, Xmm0);
      case LLVMICmp:
      case LLVMFCmp:
        if (is_fused(instruction)) return;
        keep_flag(compare(instruction), Rax);
        return take(instruction, Rax);
      case LLVMSelect:
        return select(instruction);
      case LLVMCall:
        return call(instruction);
      case LLVMExtractValue:
        return part_of_result(instruction);
      case LLVMBr:
        return branch(instruction);
      case LLVMSwitch:
        return dispatch(instruction);
      case LLVMRet:
        if (LLVMGetNumOperands(instruction) > 0)
          values_.load(result_register(operand(instruction, 0)), operand(instruction, 0));
        return code_.leave();
      case LLVMUnreachable:
        return code_.trap();
      default:
        refuse(instruction);
    }
  }

  static unsigned width_of(Register value) {
    MachineType type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 64;
  }

  static Reg result_register(Register value) { return is_real(value) ? Xmm0 : Rax; }

  /// Makes what is at `source` the instruction's value.
  void take(Register instruction, Location source) {
    const Reg reg = values_.spare(is_real(instruction));
    if (const unsigned width = width_of(instruction); width == 8 || width == 32) {
      code_.write(width == 8 ? x86::kMovsxByte : x86::kMovsxd, reg, source);
    } else {
      code_.load(reg, source);
    }
    values_.define(instruction, reg);
  }

  void store(Register instruction) {
    Register value = operand(instruction, 0);
    const unsigned width = width_of(value);
    if (width < 32) refuse(instruction);
    const Reg reg = values_.in_register(value);
    const Location target = values_.target_of(operand(instruction, 1));
    width == 32 ? code_.write(x86::kStoreWord, reg, target) : code_.store(reg, target);
  }

  void element(Register instruction) {
    if (fixed_offset(instruction)) return;
    const Reg base = values_.in_register(operand(instruction, 0));
    const Reg index = values_.in_register(operand(instruction, 1));
    const Reg reg = values_.spare(false);
    code_.index(reg, base, index, size_of(LLVMGetGEPSourceElementType(instruction)));
    values_.define(instruction, reg);
  }

  void binary(Register instruction, Opcode opcode) {
    const Reg reg = values_.copy_of(operand(instruction, 0));
    code_.write(opcode, reg, values_.anywhere(operand(instruction, 1)));
    if (width_of(instruction) == 32) code_.write(x86::kMovsxd, reg, reg);
    values_.define(instruction, reg);
  }

  void mask(Register instruction, Opcode opcode, std::uint64_t bits) {
    const Reg reg = values_.copy_of(operand(instruction, 0));
    code_.load(Xmm0, code_.constant(bits));
    code_.write(opcode, reg, Xmm0);
    values_.define(instruction, reg);
  }

  void keep_flag(Condition condition, Reg reg) {
    code_.set(condition, reg);
    code_.write(x86::kMovzxByte, reg, reg);
  }

  /// Sets the flags, and says how they stand if the comparison holds.
  Condition compare(Register instruction) {
    const auto write_with = [&](Opcode opcode, unsigned first) {
      const Reg reg = values_.in_register(operand(instruction, first));
      code_.write(opcode, reg, values_.anywhere(operand(instruction, 1 - first)));
    };
    if (LLVMIsAICmpInst(instruction)) {
      static constexpr std::array kConditions{
          std::pair{LLVMIntEQ, Condition::Equal},      std::pair{LLVMIntNE, Condition::NotEqual},
          std::pair{LLVMIntSLT, Condition::Less},      std::pair{LLVMIntSLE, Condition::LessEqual},
          std::pair{LLVMIntSGT, Condition::Greater},   std::pair{LLVMIntSGE, Condition::GreaterEqual},
          std::pair{LLVMIntUGE, Condition::AboveEqual}};
      write_with(x86::kCmp, 0);
      for (const auto& [predicate, condition] : kConditions) {
        if (predicate == LLVMGetICmpPredicate(instruction)) return condition;
      }
      refuse(instruction);
    }
    // A NaN sets the flags of both "below" and "equal", and the parity flag.
    const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
    write_with(x86::kUcomisd, predicate == LLVMRealOLT || predicate == LLVMRealOLE ? 1 : 0);
    if (predicate == LLVMRealOLT || predicate == LLVMRealOGT) return Condition::Above;
    if (predicate == LLVMRealOLE || predicate == LLVMRealOGE) return Condition::AboveEqual;
    if (predicate != LLVMRealOEQ && predicate != LLVMRealUNE) refuse(instruction);
    code_.set(Condition::NotEqual, Rax);
    code_.set(Condition::Parity, Rdx);
    code_.write(x86::kOrByte, Rax, Rdx);
    return predicate == LLVMRealOEQ ? Condition::Equal : Condition::NotEqual;
  }

  Condition test(Register boolean) {
    if (is_fused(boolean)) return compare(boolean);
    const Reg reg = values_.in_register(boolean);
    code_.write(x86::kTest, reg, reg);
    return Condition::NotEqual;
  }

  void select(Register instruction) {
    const Reg reg = values_.copy_of(operand(instruction, 1));
    const Location otherwise = values_.anywhere(operand(instruction, 2));
    const Label done = code_.new_label();
    code_.jump_if(test(operand(instruction, 0)), done);
    code_.load(reg, otherwise);
    code_.bind(done);
    values_.define(instruction, reg);
  }

  void call(Register instruction) {
    Register callee = LLVMGetCalledValue(instruction);
    const bool direct = LLVMIsAFunction(callee) != nullptr;
    if (direct && LLVMGetIntrinsicID(callee) != 0) return intrinsic(instruction, callee);
    values_.empty_registers();
    Arguments arguments(memory(Rsp));
    const unsigned count = LLVMGetNumArgOperands(instruction);
    for (unsigned i = 0; i < count; ++i) {
      Register argument = operand(instruction, i);
      const Location place = arguments.next(is_real(argument));
      // With the registers empty, a Real comes from memory, and Rax carries it as well as any other.
      values_.load(place.kind == Location::Kind::Register ? place.base : Rax, argument);
      if (place.kind == Location::Kind::Memory) code_.store(Rax, place);
    }
    // A variadic function is told how many registers may hold Reals.
    if (LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction))) code_.load(Rax, code_.constant(kRealArguments));
    outgoing_bytes_ = std::max(outgoing_bytes_, arguments.stack_bytes);
    code_.call(direct ? Location(Location::Kind::Linked, NoReg, static_cast<std::int32_t>(globals_.symbol(callee)))
                      : values_.anywhere(callee));
    if (LLVMGetFirstUse(instruction) && LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMStructTypeKind) {
      if (width_of(instruction) == 1) refuse(instruction);
      take(instruction, result_register(instruction));
    }
  }

  void intrinsic(Register instruction, Register callee) {
    std::size_t length = 0;
    const char* text = LLVMGetValueName2(callee, &length);
    const std::string_view name(text, length);
    if (name == "llvm.fabs.f64") return mask(instruction, x86::kAndps, ~kSignBit);
    if (name == "llvm.sqrt.f64") {
      const Reg reg = values_.copy_of(operand(instruction, 0));
      code_.write(x86::kSqrtsd, reg, reg);
      return values_.define(instruction, reg);
    }
    static constexpr std::array kOverflowing{std::pair{"llvm.sadd.with.overflow.i64", x86::kAdd},
                                             std::pair{"llvm.ssub.with.overflow.i64", x86::kSub},
                                             std::pair{"llvm.smul.with.overflow.i64", x86::kImul}};
    for (const auto& [known, opcode] : kOverflowing) {
      if (name != known) continue;
      values_.load(Rax, operand(instruction, 0));
      code_.write(opcode, Rax, values_.anywhere(operand(instruction, 1)));
      return keep_flag(Condition::Overflow, Rdx);
    }
    refuse(instruction);
  }

  /// The parts are taken right after their call, so they are still in the registers that they were returned in.
  void part_of_result(Register instruction) {
    MachineType first = LLVMStructGetTypeAtIndex(LLVMTypeOf(operand(instruction, 0)), 0);
    const bool real = is_real(instruction);
    const bool second_of_kind =
        *LLVMGetIndices(instruction) == 1 && (LLVMGetTypeKind(first) == LLVMDoubleTypeKind) == real;
    take(instruction, !second_of_kind ? result_register(instruction) : real ? Xmm1 : Rdx);
  }

  Label label_of(Block block) {
    const auto [entry, added] = labels_.try_emplace(block);
    if (added) entry->second = code_.new_label();
    return entry->second;
  }

  /// Where a block leaves the value for a phi of the next. The phi's own place may still be in use.
  Location inbox_of(Register phi) {
    const auto [entry, added] = inboxes_.try_emplace(phi);
    if (added) entry->second = values_.reserve(kCell);
    return entry->second;
  }

  void fill_inboxes(Register terminator) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); ++i) {
      for (Register phi = LLVMGetFirstInstruction(LLVMGetSuccessor(terminator, i)); LLVMIsAPHINode(phi);
           phi = LLVMGetNextInstruction(phi)) {
        unsigned from = 0;
        while (LLVMGetIncomingBlock(phi, from) != LLVMGetInstructionParent(terminator)) ++from;
        code_.store(values_.in_register(LLVMGetIncomingValue(phi, from)), inbox_of(phi));
      }
    }
  }

  void branch(Register instruction) {
    fill_inboxes(instruction);
    Block target = LLVMGetSuccessor(instruction, 0);
    if (LLVMIsConditional(instruction)) {
      Block other = LLVMGetSuccessor(instruction, 1);
      const Condition holds = test(LLVMGetCondition(instruction));
      if (target == next_block_) {
        code_.jump_if(opposite(holds), label_of(other));
      } else {
        code_.jump_if(holds, label_of(std::exchange(target, other)));
      }
    }
    if (target != next_block_) code_.jump(label_of(target));
  }

  /// As Writer::dispatch makes it: each successor is for its own number, and the first also for all others.
  void dispatch(Register instruction) {
    fill_inboxes(instruction);
    std::vector<Label> targets(LLVMGetNumSuccessors(instruction));
    for (unsigned i = 0; i < targets.size(); ++i) targets[i] = label_of(LLVMGetSuccessor(instruction, i));
    const Reg number = values_.in_register(operand(instruction, 0));
    code_.write(x86::kCmp, number, code_.constant(targets.size()));
    code_.jump_if(Condition::AboveEqual, targets.front());
    code_.jump_among(number, targets);
  }

  Assembler& code_;
  Values values_;
  Globals& globals_;
  llvm::DenseMap<Block, Label> labels_;
  llvm::DenseMap<Register, Location> inboxes_;
  Block next_block_ = nullptr;
  std::int32_t outgoing_bytes_ = 0;
};

}  // namespace

std::string translate(const Module& module) {
  ObjectFile object;
  Assembler code(object.code);
  Globals globals(object);
  for (Register function = LLVMGetFirstFunction(module.get()); function; function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function)) continue;
    const std::size_t start = object.code.bytes.size();
    Translator(code, globals).write_function(function);
    globals.define(function, ObjectFile::Home::Code, start);
  }
  code.finish();
  globals.write_constants(module);
  return object.bytes();
}

}  // namespace sheave::codegen::quick
