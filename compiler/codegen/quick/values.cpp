#include "compiler/codegen/quick/values.h"

#include <algorithm>
#include <span>
#include <utility>

namespace sheave::codegen::quick {
namespace {

constexpr std::size_t kCell = 8;

// Calls keep none of these, so a function need not save any.
constexpr std::array kIntegerRegisters{Rcx, Rsi, Rdi, R8, R9, R10};
constexpr auto kRealRegisters = [] {
  std::array<Reg, NoReg - Xmm2> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all.at(i) = static_cast<Reg>(Xmm2 + i);
  return all;
}();

bool is_plain_address(Register value) {
  return LLVMIsAAllocaInst(value) || LLVMIsAGlobalValue(value) || fixed_offset(value);
}

}  // namespace

Location Values::reserve(std::size_t bytes) {
  frame_bytes_ += (bytes + kCell - 1) / kCell * kCell;
  return memory(Rbp, -static_cast<std::int32_t>(frame_bytes_));
}

Values::Entry& Values::entry_of(Register value) {
  Entry*& entry = entries_[value];
  if (entry == nullptr) entry = &store_.emplace_back();
  return *entry;
}

Values::Entry* Values::use(Register value) {
  if (LLVMIsConstant(value) || is_plain_address(value)) return nullptr;
  Entry& entry = entry_of(value);
  if (!entry.lasting && --entry.uses == 0) spent_.push_back(&entry);
  return &entry;
}

Location Values::location_of(Entry& entry) {
  if (entry.reg != NoReg) {
    holders_[entry.reg].last_used = ++clock_;
    return entry.reg;
  }
  // The block that makes it may come later in the code.
  if (entry.home.kind == Location::Kind::Nowhere) entry.home = reserve(kCell);
  return entry.home;
}

Location Values::anywhere(Register value) {
  if (Entry* entry = use(value)) return location_of(*entry);
  return is_plain_address(value) ? in_register(value) : code_.constant(bits_of(value));
}

Reg Values::in_register(Register value) {
  Entry* entry = use(value);
  if (entry == nullptr) return copy_of(value);
  const Location known = location_of(*entry);
  if (entry->reg == NoReg) {
    entry->reg = spare(is_real(value));
    holders_[entry->reg].entry = entry;
    code_.load(entry->reg, known);
  }
  return entry->reg;
}

Reg Values::copy_of(Register value) {
  const Reg reg = spare(is_real(value));
  load(reg, value);
  return reg;
}

void Values::load(Reg to, Register value) {
  if (Entry* entry = use(value)) return code_.load(to, location_of(*entry));
  if (is_plain_address(value)) return code_.write(x86::kLea, to, target_of(value, false));
  code_.load(to, code_.constant(bits_of(value)));
}

Location Values::target_of(Register address, bool keep_base) {
  std::uint64_t offset = 0;
  for (; const auto more = fixed_offset(address); address = LLVMGetOperand(address, 0)) offset += *more;
  Location base = memory(R11);
  if (LLVMIsAAllocaInst(address)) {
    Location& home = entry_of(address).home;
    if (home.kind == Location::Kind::Nowhere) home = reserve(size_of(LLVMGetAllocatedType(address)));
    base = home;
  } else if (LLVMIsAGlobalValue(address)) {
    code_.load(R11, {Location::Kind::Linked, NoReg, static_cast<std::int32_t>(globals_.symbol(address))});
  } else if (keep_base) {
    base = memory(in_register(address));
  } else {
    load(R11, address);
  }
  const auto total = static_cast<std::int64_t>(offset + static_cast<std::uint64_t>(base.number));
  if (std::in_range<std::int32_t>(total)) return memory(base.base, static_cast<std::int32_t>(total));
  code_.write(x86::kLea, R11, base);
  code_.write(x86::kAdd, R11, code_.constant(offset));
  return memory(R11);
}

/// The one that has gone longest without use, so never one of the instruction in hand.
Reg Values::spare(bool real) {
  const std::span<const Reg> choices = real ? std::span<const Reg>(kRealRegisters) : kIntegerRegisters;
  const Reg reg = *std::ranges::min_element(choices, {}, [&](Reg each) { return holders_[each].last_used; });
  vacate(reg);
  holders_[reg].last_used = ++clock_;
  return reg;
}

void Values::count_uses(Register value, LLVMBasicBlockRef block, Entry& entry) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && !entry.lasting; use = LLVMGetNextUse(use)) {
    Register user = LLVMGetUser(use);
    if (fixed_offset(user)) {
      count_uses(user, block, entry);
    } else {
      entry.lasting = LLVMGetInstructionParent(user) != block || LLVMIsAPHINode(user);
      ++entry.uses;
    }
  }
}

void Values::define(Register instruction, Reg reg) {
  Entry& entry = entry_of(instruction);
  entry.lasting = false;
  count_uses(instruction, LLVMGetInstructionParent(instruction), entry);
  if (entry.uses == 0) return;
  if (entry.lasting) code_.store(reg, location_of(entry));
  entry.reg = reg;
  holders_[reg].entry = &entry;
}

void Values::define_in(Register value, Location home) { entry_of(value).home = home; }

void Values::vacate(Reg reg) {
  Entry* entry = std::exchange(holders_[reg], {}).entry;
  if (entry == nullptr) return;
  entry->reg = NoReg;
  if (entry->home.kind != Location::Kind::Nowhere) return;
  if (free_cells_.empty()) free_cells_.push_back(reserve(kCell));
  entry->home = free_cells_.back();
  free_cells_.pop_back();
  code_.store(reg, entry->home);
}

void Values::empty_registers() {
  for (const Reg reg : kIntegerRegisters) vacate(reg);
  for (const Reg reg : kRealRegisters) vacate(reg);
}

void Values::end_instruction() {
  for (const Entry* entry : spent_) {
    if (entry->reg != NoReg) holders_[entry->reg] = {};
    if (entry->home.kind != Location::Kind::Nowhere) free_cells_.push_back(entry->home);
  }
  spent_.clear();
}

}  // namespace sheave::codegen::quick
