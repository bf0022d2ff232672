#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <deque>
#include <vector>

#include "compiler/codegen/quick/assembler.h"
#include "compiler/codegen/quick/globals.h"

namespace sheave::codegen::quick {

inline bool is_real(Register value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind; }

/// Where one function's values are, as its code is written. One that other blocks use is stored in the frame as soon as
/// it is made; any other only if its register is wanted before its last use. An address with a constant offset is never
/// computed by itself. Integers fill their registers, as in `bits_of`.
///
/// Rax, Rdx, Xmm0 and Xmm1 are left to the caller. R11 is overwritten by any call here that is given a value.
class Values {
 public:
  Values(Assembler& code, Globals& globals) : code_(code), globals_(globals) {}

  // An instruction asks for each of its operands once, by one of these. What they give holds until `end_instruction`.
  Location anywhere(Register value);
  Reg in_register(Register value);
  /// A register that may be overwritten.
  Reg copy_of(Register value);
  void load(Reg to, Register value);
  /// The memory that a value points to.
  Location target_of(Register address) { return target_of(address, true); }

  /// A register that holds nothing of use.
  Reg spare(bool real);
  /// Such a register now holds this instruction's value.
  void define(Register instruction, Reg reg);
  /// The value is in this memory for good.
  void define_in(Register value, Location home);
  void end_instruction();
  /// For a call, or a block that is entered from elsewhere.
  void empty_registers();

  /// Memory in the frame, for the whole function.
  Location reserve(std::size_t bytes);
  std::size_t frame_bytes() const { return frame_bytes_; }

 private:
  struct Entry {
    Location home;
    Reg reg = NoReg;
    bool lasting = true;     ///< Other blocks use it.
    std::uint32_t uses = 0;  ///< That are still to come, unless it is lasting.
  };
  struct Holder {
    Entry* entry = nullptr;
    std::uint64_t last_used = 0;
  };

  Entry& entry_of(Register value);
  /// Counts a use. Null for a constant, and for an address that is not computed by itself.
  Entry* use(Register value);
  static void count_uses(Register value, LLVMBasicBlockRef block, Entry& entry);
  Location location_of(Entry& entry);
  Location target_of(Register address, bool keep_base);
  void vacate(Reg reg);

  Assembler& code_;
  Globals& globals_;
  std::deque<Entry> store_;
  llvm::DenseMap<Register, Entry*> entries_;
  std::array<Holder, NoReg> holders_{};
  std::uint64_t clock_ = 0;
  std::vector<Entry*> spent_;  ///< By this instruction.
  std::vector<Location> free_cells_;
  std::size_t frame_bytes_ = 0;
};

}  // namespace sheave::codegen::quick
