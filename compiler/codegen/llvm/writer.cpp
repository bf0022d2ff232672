#include "compiler/codegen/llvm/writer.h"

#include <llvm-c/DebugInfo.h>

#include <array>

namespace sheave::codegen {

Writer::Writer(Module& owner, Register function)
    : module(owner),
      types(owner.types()),
      function_(function),
      builder_(LLVMCreateBuilderInContext(owner.context())),
      entry_(LLVMCreateBuilderInContext(owner.context())) {
  move_to(new_block());
}

Writer::~Writer() {
  LLVMDisposeBuilder(builder_);
  LLVMDisposeBuilder(entry_);
}

std::optional<double> Writer::known_real(Register value) {
  if (!LLVMIsAConstantFP(value)) return std::nullopt;
  LLVMBool rounded = 0;
  return LLVMConstRealGetDouble(value, &rounded);
}

Register Writer::negate(Register a) { return (is_real(a) ? LLVMBuildFNeg : LLVMBuildNeg)(builder_, a, ""); }

Register Writer::add(Register a, Register b) {
  if (a == integer(0)) return b;
  if (b == integer(0)) return a;
  return (is_real(a) ? LLVMBuildFAdd : LLVMBuildAdd)(builder_, a, b, "");
}

Register Writer::subtract(Register a, Register b) {
  return (is_real(a) ? LLVMBuildFSub : LLVMBuildSub)(builder_, a, b, "");
}

Register Writer::multiply(Register a, Register b) {
  if (a == integer(1) || b == integer(0)) return b;
  if (b == integer(1) || a == integer(0)) return a;
  return (is_real(a) ? LLVMBuildFMul : LLVMBuildMul)(builder_, a, b, "");
}

Register Writer::divide(Register a, Register b) {
  return (is_real(a) ? LLVMBuildFDiv : LLVMBuildSDiv)(builder_, a, b, "");
}

std::pair<Register, Register> Writer::overflowing(const std::string& operation, Register a, Register b) {
  const Registers parts =
      call_for_parts("llvm." + operation + ".with.overflow.i64", {types.integer, types.boolean}, {a, b});
  return {parts[0], parts[1]};
}

Register Writer::compare(Comparison comparison, Register a, Register b) {
  static constexpr std::array kReal{LLVMRealOLT, LLVMRealOLE, LLVMRealOGT, LLVMRealOGE, LLVMRealOEQ, LLVMRealUNE};
  static constexpr std::array kInteger{LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntEQ, LLVMIntNE};
  const auto row = static_cast<std::size_t>(comparison);
  if (is_real(a)) return LLVMBuildFCmp(builder_, kReal.at(row), a, b, "");
  if (LLVMTypeOf(a) == types.boolean) return compare(comparison, convert(a, types.word), convert(b, types.word));
  return LLVMBuildICmp(builder_, kInteger.at(row), a, b, "");
}

Register Writer::select(Register condition, Register a, Register b) {
  // LLVM splits the block at many a select, at a cost in proportion to the block's length.
  constexpr std::size_t kMostInBlock = 32;
  if (++selects_ % kMostInBlock == 0) {
    Block rest = new_block();
    LLVMMoveBasicBlockAfter(rest, block());
    jump(rest);
    move_to(rest);
  }
  return LLVMBuildSelect(builder_, condition, a, b, "");
}

Register Writer::convert(Register value, MachineType type) {
  MachineType from = LLVMTypeOf(value);
  if (from == type) return value;
  if (type == types.boolean) return compare(Comparison::NotEqual, value, zero(from));
  if (from == types.boolean) {
    return convert(LLVMBuildZExt(builder_, value, type == types.real ? types.word : type, ""), type);
  }
  if (from == types.real) return LLVMBuildFPToSI(builder_, value, type, "");
  if (type == types.real) return LLVMBuildSIToFP(builder_, value, type, "");
  return LLVMBuildIntCast2(builder_, value, type, 1, "");
}

Register Writer::stack(MachineType type, std::size_t count) {
  Block first = LLVMGetEntryBasicBlock(function_);
  LLVMPositionBuilder(entry_, first, LLVMGetFirstInstruction(first));
  return LLVMBuildAlloca(entry_, count == 1 ? type : LLVMArrayType2(type, count), "");
}

Register Writer::element(MachineType type, Register base, Register index) {
  return index == integer(0) ? base : LLVMBuildGEP2(builder_, type, base, &index, 1, "");
}

Register Writer::load_volatile(MachineType type, Register address) {
  Register value = load(type, address);
  LLVMSetVolatile(value, 1);
  return value;
}

MachineType Writer::signature(MachineType result, const Registers& arguments, bool variadic) const {
  std::vector<MachineType> parameters;
  parameters.reserve(arguments.size());
  for (Register argument : arguments) parameters.push_back(LLVMTypeOf(argument));
  return LLVMFunctionType(result, parameters.data(), static_cast<unsigned>(parameters.size()), variadic ? 1 : 0);
}

Register Writer::call_as(MachineType type, Register function, Registers& arguments) {
  return LLVMBuildCall2(builder_, type, function, arguments.data(), static_cast<unsigned>(arguments.size()), "");
}

Register Writer::call(Register function, MachineType result, Registers arguments) {
  return call_as(signature(result, arguments), function, arguments);
}

Register Writer::call(const std::string& name, MachineType result, Registers arguments) {
  MachineType type = signature(result, arguments);
  return call_as(type, module.function(name, type), arguments);
}

Register Writer::call_unknown(const std::string& name, MachineType result, Registers arguments) {
  MachineType type = signature(result, arguments, true);
  return call_as(type, module.function(name, type), arguments);
}

Registers Writer::call_for_parts(const std::string& name, std::vector<MachineType> parts, Registers arguments) {
  const auto count = static_cast<unsigned>(parts.size());
  Register whole = call(name, LLVMStructTypeInContext(module.context(), parts.data(), count, 0), std::move(arguments));
  Registers values;
  for (unsigned i = 0; i < count; ++i) values.push_back(LLVMBuildExtractValue(builder_, whole, i, ""));
  return values;
}

Register Writer::call_pure(const std::string& name, Registers arguments) {
  Register function = module.function(name, signature(types.real, arguments));
  if (!LLVMGetFirstUse(function)) {
    // `memory` without a value means none. `nobuiltin` keeps LLVM from putting other operations in its place.
    for (const char* attribute : {"memory", "nounwind", "willreturn", "nobuiltin"})
      module.set_attribute(function, attribute);
  }
  return call(function, types.real, std::move(arguments));
}

void Writer::hand_over(Register function) {
  Registers arguments(LLVMCountParams(function_));
  LLVMGetParams(function_, arguments.data());
  MachineType result = LLVMGetReturnType(LLVMGlobalGetValueType(function_));
  Register value = call(function, result, std::move(arguments));
  finish(result == types.none ? nullptr : value);
  move_to(new_block());
}

Block Writer::new_block() { return LLVMAppendBasicBlockInContext(module.context(), function_, ""); }

void Writer::dispatch(Register word, const std::vector<Block>& targets) {
  Register choice = LLVMBuildSwitch(builder_, word, targets.front(), static_cast<unsigned>(targets.size()));
  for (std::uint32_t i = 1; i < targets.size(); ++i) LLVMAddCase(choice, this->word(i), targets[i]);
}

void Writer::when(Register condition, FunctionRef<void()> then) {
  if (condition == boolean(false)) return;
  if (condition == boolean(true)) return then();
  Block taken = new_block();
  Block after = new_block();
  branch(condition, taken, after);
  move_to(taken);
  then();
  jump(after);
  LLVMMoveBasicBlockAfter(after, block());
  move_to(after);
}

void Writer::fail_if(Register condition, FunctionRef<void()> failure) {
  if (condition == boolean(false)) return;
  Block passed = new_block();
  Block failed = new_block();
  branch(condition, failed, passed);
  LLVMMoveBasicBlockAfter(passed, block());
  move_to(failed);
  failure();
  LLVMBuildUnreachable(builder_);
  move_to(passed);
}

Registers Writer::choose(Register condition, FunctionRef<Registers()> then, FunctionRef<Registers()> otherwise) {
  std::array blocks{new_block(), new_block()};
  Block after = new_block();
  branch(condition, blocks[0], blocks[1]);
  std::array<Registers, 2> values;
  for (std::size_t side = 0; side < 2; ++side) {
    LLVMMoveBasicBlockAfter(blocks[side], block());
    move_to(blocks[side]);
    values[side] = side == 0 ? then() : otherwise();
    blocks[side] = block();
    jump(after);
  }
  LLVMMoveBasicBlockAfter(after, block());
  move_to(after);
  Registers merged;
  for (std::size_t i = 0; i < values[0].size(); ++i) {
    std::array incoming{values[0][i], values[1][i]};
    if (incoming[0] == incoming[1]) {
      merged.push_back(incoming[0]);
      continue;
    }
    merged.push_back(LLVMBuildPhi(builder_, LLVMTypeOf(incoming[0]), ""));
    LLVMAddIncoming(merged.back(), incoming.data(), blocks.data(), 2);
  }
  return merged;
}

void Writer::repeat(Register count, FunctionRef<void(Register)> body, bool independent) {
  if (count == integer(1)) return body(integer(0));
  when(compare(Comparison::Greater, count, integer(0)), [&] {
    Block before = block();
    Block head = new_block();
    jump(head);
    move_to(head);
    Register index = LLVMBuildPhi(builder_, types.integer, "");
    body(index);
    std::array incoming{integer(0), LLVMBuildNSWAdd(builder_, index, integer(1), "")};
    std::array blocks{before, block()};
    LLVMAddIncoming(index, incoming.data(), blocks.data(), 2);
    Block after = new_block();
    Register back_edge = LLVMBuildCondBr(builder_, compare(Comparison::Less, incoming[1], count), head, after);
    if (independent) mark_independent(head, back_edge);
    move_to(after);
  });
}

void Writer::mark_independent(Block first, Register back_edge) {
  LLVMContextRef context = module.context();
  const auto kind = [&](std::string_view name) {
    return LLVMGetMDKindIDInContext(context, name.data(), static_cast<unsigned>(name.size()));
  };
  // A loop's identity is a node that refers to itself.
  LLVMMetadataRef placeholder = LLVMTemporaryMDNode(context, nullptr, 0);
  LLVMMetadataRef identity = LLVMMDNodeInContext2(context, &placeholder, 1);
  LLVMMetadataReplaceAllUsesWith(placeholder, identity);
  Register loop = LLVMMetadataAsValue(context, identity);
  LLVMSetMetadata(back_edge, kind("llvm.loop"), loop);
  const unsigned access = kind("llvm.mem.parallel_loop_access");
  for (Block at = first; at; at = LLVMGetNextBasicBlock(at)) {
    for (Register step = LLVMGetFirstInstruction(at); step; step = LLVMGetNextInstruction(step)) {
      if (LLVMIsALoadInst(step) || LLVMIsAStoreInst(step)) LLVMSetMetadata(step, access, loop);
    }
  }
}

}  // namespace sheave::codegen
