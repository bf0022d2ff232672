#include "compiler/codegen/quick/globals.h"

#include <elf.h>

#include <bit>
#include <memory>

#include "compiler/codegen/llvm/writer.h"
#include "compiler/support/diagnostics.h"

namespace sheave::codegen::quick {

void refuse(Register value) {
  const std::unique_ptr<char, void (*)(char*)> text(LLVMPrintValueToString(value), LLVMDisposeMessage);
  throw Error(Code::Internal, Place{}, "cannot make machine code for '{}'", text.get());
}

std::size_t size_of(MachineType type) {
  switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
      return (LLVMGetIntTypeWidth(type) + 7) / 8;
    case LLVMArrayTypeKind:
      return LLVMGetArrayLength2(type) * size_of(LLVMGetElementType(type));
    case LLVMStructTypeKind:
      return LLVMCountStructElementTypes(type) * sizeof(std::uint64_t);
    default:
      return sizeof(std::uint64_t);
  }
}

std::uint64_t bits_of(Register constant) {
  switch (LLVMGetValueKind(constant)) {
    case LLVMConstantIntValueKind:
      if (LLVMGetIntTypeWidth(LLVMTypeOf(constant)) == 1) return LLVMConstIntGetZExtValue(constant);
      return static_cast<std::uint64_t>(LLVMConstIntGetSExtValue(constant));
    case LLVMConstantFPValueKind:
      return std::bit_cast<std::uint64_t>(Writer::known_real(constant).value_or(0));
    case LLVMConstantPointerNullValueKind:
    case LLVMUndefValueValueKind:
    case LLVMPoisonValueValueKind:
      return 0;
    case LLVMConstantExprValueKind:
      if (LLVMGetConstOpcode(constant) == LLVMIntToPtr) return bits_of(LLVMGetOperand(constant, 0));
      [[fallthrough]];
    default:
      refuse(constant);
  }
}

std::optional<std::uint64_t> fixed_offset(Register value) {
  const LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
  if (opcode != LLVMGetElementPtr || !LLVMIsConstant(LLVMGetOperand(value, 1))) return std::nullopt;
  return bits_of(LLVMGetOperand(value, 1)) * size_of(LLVMGetGEPSourceElementType(value));
}

std::uint32_t Globals::symbol(Register global) {
  const auto [entry, added] = symbols_.try_emplace(global, static_cast<std::uint32_t>(object_.symbols.size()));
  if (added) {
    std::size_t length = 0;
    const char* name = LLVMGetValueName2(global, &length);
    object_.symbols.push_back({length > 0 ? std::string(name, length) : "private." + std::to_string(entry->second)});
  }
  return entry->second;
}

void Globals::define(Register global, ObjectFile::Home home, std::size_t start) {
  const std::uint32_t number = symbol(global);
  ObjectFile::Symbol& defined = object_.symbols[number];
  if (LLVMGetVisibility(global) == LLVMHiddenVisibility) defined.scope = ObjectFile::Scope::Program;
  if (LLVMGetLinkage(global) == LLVMInternalLinkage) defined.scope = ObjectFile::Scope::File;
  defined.home = home;
  defined.start = start;
  defined.size = (home == ObjectFile::Home::Code ? object_.code : object_.data).bytes.size() - start;
}

void Globals::write_constants(const Module& module) {
  for (Register global = LLVMGetFirstGlobal(module.get()); global; global = LLVMGetNextGlobal(global)) {
    if (LLVMIsDeclaration(global)) continue;
    const std::size_t start = object_.data.bytes.size();
    write_data(LLVMGetInitializer(global));
    define(global, ObjectFile::Home::Data, start);
    pad(object_.data.bytes, sizeof(std::uint64_t));
  }
}

void Globals::write_data(Register constant) {
  std::string& bytes = object_.data.bytes;
  if (LLVMIsAConstantAggregateZero(constant)) return bytes.resize(bytes.size() + size_of(LLVMTypeOf(constant)));
  if (LLVMIsAConstantDataArray(constant)) {
    std::size_t length = 0;
    const char* text = LLVMGetAsString(constant, &length);
    bytes.append(text, length);
    return;
  }
  if (LLVMIsAConstantArray(constant) || LLVMIsAConstantStruct(constant)) {
    for (int i = 0; i < LLVMGetNumOperands(constant); ++i) write_data(LLVMGetOperand(constant, i));
    return;
  }
  std::uint64_t offset = 0;
  for (; const auto more = fixed_offset(constant); constant = LLVMGetOperand(constant, 0)) offset += *more;
  if (!LLVMIsAGlobalValue(constant)) return append(bytes, bits_of(constant) + offset);
  object_.data.references.push_back({bytes.size(), symbol(constant), R_X86_64_64, static_cast<std::int64_t>(offset)});
  append(bytes, std::uint64_t{0});
}

}  // namespace sheave::codegen::quick
