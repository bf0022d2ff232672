#include "compiler/codegen/quick/assembler.h"

#include <elf.h>

#include <bit>
#include <cstring>

namespace sheave::codegen::quick {
namespace {

using Kind = Location::Kind;

constexpr std::int32_t kDistanceBytes = 4;
constexpr std::size_t kAlignment = 16;

// The modes of a ModRM byte, and the two values of its last field that are no registers.
constexpr unsigned kNoOffset = 0, kShortOffset = 1, kLongOffset = 2, kDirect = 3;
constexpr unsigned kScaled = 4, kFromHere = 5;

/// A ModRM byte; a SIB byte has the same form.
unsigned fields(unsigned mode, unsigned first, unsigned second) {
  return mode << 6U | (first & 7U) << 3U | (second & 7U);
}

/// The prefix that holds the width, and the fourth bit of each register's number.
unsigned rex(bool wide, unsigned reg, unsigned index, unsigned base) {
  return 0x40U | (wide ? 8U : 0U) | (reg & 8U) >> 1U | (index & 8U) >> 2U | (base & 8U) >> 3U;
}

/// Some opcodes have more of their number where others have a register.
Reg extension(unsigned number) { return static_cast<Reg>(number); }

}  // namespace

void Assembler::write(Opcode opcode, Reg reg, Location other) {
  if (opcode.prefix != 0) byte(opcode.prefix);
  if (const unsigned prefix = rex(opcode.wide, reg, 0, other.base); prefix != rex(false, 0, 0, 0)) byte(prefix);
  if (opcode.code > UINT8_MAX) byte(opcode.code >> 8U);
  byte(opcode.code);
  if (other.kind == Kind::Register) return byte(fields(kDirect, reg, other.base));
  if (other.kind == Kind::Memory) {
    const bool is_short = other.number >= INT8_MIN && other.number <= INT8_MAX;
    byte(fields(is_short ? kShortOffset : kLongOffset, reg, other.base));
    if (other.base == Rsp) byte(fields(0, Rsp, Rsp));
    return is_short ? byte(static_cast<unsigned>(other.number)) : append(code_.bytes, other.number);
  }
  byte(fields(kNoOffset, reg, kFromHere));
  if (other.kind == Kind::Code) return distance_to(other.number);
  // Not GOTPCRELX: LLVM 19's linker goes wrong as it shortens such a call to an address below 4 GiB.
  code_.references.push_back(
      {code_.bytes.size(), static_cast<std::uint32_t>(other.number), R_X86_64_GOTPCREL, -kDistanceBytes});
  append(code_.bytes, std::int32_t{0});
}

void Assembler::load(Reg to, Location from) {
  write(to < Xmm0 ? x86::kMov : from.kind == Kind::Register ? x86::kMovaps : x86::kMovsd, to, from);
}

void Assembler::set(Condition condition, Reg to) {
  write({static_cast<std::uint16_t>(0x0f90 + static_cast<unsigned>(condition)), false}, extension(0), to);
}

void Assembler::divide(Location divisor) {
  code_.bytes += "\x48\x99";             // cqo
  write({0xf7}, extension(7), divisor);  // idiv
}

void Assembler::index(Reg to, Reg base, Reg index, std::size_t size) {
  byte(rex(true, to, index, base));
  byte(x86::kLea.code);
  byte(fields(kShortOffset, to, kScaled));
  byte(fields(static_cast<unsigned>(std::countr_zero(size)), index, base));
  byte(0);
}

Location Assembler::constant(std::uint64_t bits) {
  const auto [entry, added] = constant_labels_.try_emplace(bits);
  if (added) {
    entry->second = new_label();
    constants_.push_back(bits);
  }
  return {Kind::Code, NoReg, entry->second};
}

Label Assembler::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Assembler::distance_to(Label label) {
  uses_.push_back({code_.bytes.size(), label});
  append(code_.bytes, std::int32_t{0});
}

void Assembler::jump(Label target) {
  byte(0xe9);
  distance_to(target);
}

void Assembler::jump_if(Condition condition, Label target) {
  byte(0x0f);
  byte(0x80 + static_cast<unsigned>(condition));
  distance_to(target);
}

void Assembler::jump_among(Reg number, const std::vector<Label>& targets) {
  const Label table = new_label();
  write(x86::kLea, Rdx, {Kind::Code, NoReg, table});
  index(Rdx, Rdx, number, kDistanceBytes);
  write(x86::kMovsxd, Rax, memory(Rdx));
  write(x86::kLea, Rdx, memory(Rdx, kDistanceBytes));
  write(x86::kAdd, Rax, Rdx);
  write({0xff, false}, extension(4), Rax);  // jmp
  bind(table);
  for (const Label target : targets) distance_to(target);
}

void Assembler::call(Location address) { write({0xff, false}, extension(2), address); }

void Assembler::trap() { code_.bytes += "\x0f\x0b"; }

void Assembler::begin_function() {
  code_.bytes += "\x55\x48\x89\xe5\x48\x81\xec";  // push rbp; mov rbp, rsp; sub rsp, ...
  frame_size_at_ = code_.bytes.size();
  append(code_.bytes, std::int32_t{0});
}

void Assembler::end_function(std::size_t frame_bytes) {
  patch(frame_size_at_, (frame_bytes + kAlignment - 1) / kAlignment * kAlignment);
  pad(code_.bytes, kAlignment);
}

void Assembler::leave() { code_.bytes += "\xc9\xc3"; }

void Assembler::patch(std::size_t at, std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  std::memcpy(&code_.bytes[at], &word, sizeof word);
}

void Assembler::finish() {
  for (const std::uint64_t bits : constants_) {
    bind(constant_labels_.at(bits));
    append(code_.bytes, bits);
  }
  for (const Use& use : uses_) patch(use.at, labels_[static_cast<std::size_t>(use.label)] - use.at - kDistanceBytes);
}

}  // namespace sheave::codegen::quick
