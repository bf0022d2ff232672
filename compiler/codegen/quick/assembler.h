// The few x86-64 instructions that quick code is made of. Every such processor has them.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "compiler/codegen/quick/object_file.h"

namespace sheave::codegen::quick {

/// By the processor's numbers. Those for Reals follow Xmm0.
enum Reg : std::uint8_t { Rax, Rcx, Rdx, Rsp = 4, Rbp, Rsi, Rdi, R8, R9, R10, R11, Xmm0 = 16, Xmm1, Xmm2, NoReg = 32 };

/// A place in the code, which may be used before it is bound.
using Label = std::int32_t;

/// What an instruction works on besides its register.
struct Location {
  enum class Kind : std::uint8_t {
    Nowhere,
    Register,  ///< `base` itself.
    Memory,    ///< At `number` bytes from where `base` points.
    Code,      ///< At the Label `number`.
    Linked,    ///< The linker's cell for the address of the symbol `number`.
  };

  Location() = default;
  Location(Reg reg) : kind(Kind::Register), base(reg) {}  // NOLINT(google-explicit-constructor): it is one.
  Location(Kind sort, Reg reg, std::int32_t value) : kind(sort), base(reg), number(value) {}

  Kind kind = Kind::Nowhere;
  Reg base = NoReg;
  std::int32_t number = 0;
};

inline Location memory(Reg base, std::int32_t offset = 0) { return {Location::Kind::Memory, base, offset}; }

/// An instruction with a register and a Location.
struct Opcode {
  std::uint16_t code;
  bool wide = true;  ///< On integers of 64 bits.
  std::uint8_t prefix = 0;
};

/// By their names in the manuals. The result goes to the register, except for the stores.
namespace x86 {
inline constexpr Opcode kMov{0x8b}, kMovsxd{0x63}, kMovsxByte{0x0fbe}, kMovzxByte{0x0fb6}, kLea{0x8d};
inline constexpr Opcode kStore{0x89}, kStoreWord{0x89, false}, kStoreSd{0x0f11, false, 0xf2};
inline constexpr Opcode kAdd{0x03}, kSub{0x2b}, kImul{0x0faf}, kAnd{0x23}, kOr{0x0b}, kXor{0x33}, kCmp{0x3b};
inline constexpr Opcode kTest{0x85}, kOrByte{0x0a, false};
inline constexpr Opcode kMovsd{0x0f10, false, 0xf2}, kMovaps{0x0f28, false}, kUcomisd{0x0f2e, false, 0x66};
inline constexpr Opcode kAddsd{0x0f58, false, 0xf2}, kSubsd{0x0f5c, false, 0xf2}, kMulsd{0x0f59, false, 0xf2};
inline constexpr Opcode kDivsd{0x0f5e, false, 0xf2}, kSqrtsd{0x0f51, false, 0xf2};
inline constexpr Opcode kAndps{0x0f54, false}, kXorps{0x0f57, false};
inline constexpr Opcode kCvtsi2sd{0x0f2a, true, 0xf2}, kCvttsd2si{0x0f2c, true, 0xf2};
}  // namespace x86

/// Of the flags, by the processor's numbers. Each differs from its opposite in the lowest bit.
enum class Condition : std::uint8_t {
  Overflow = 0,
  AboveEqual = 3,
  Equal = 4,
  NotEqual = 5,
  Above = 7,
  Parity = 10,
  Less = 12,
  GreaterEqual = 13,
  LessEqual = 14,
  Greater = 15,
};

inline Condition opposite(Condition condition) { return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1U); }

class Assembler {
 public:
  explicit Assembler(ObjectFile::Section& code) : code_(code) {}

  void write(Opcode opcode, Reg reg, Location other);
  // These copy 8 bytes, with a register of either kind, and keep the flags.
  void load(Reg to, Location from);
  void store(Reg from, Location to) { write(from >= Xmm0 ? x86::kStoreSd : x86::kStore, from, to); }
  /// Sets the lowest byte of Rax, Rcx or Rdx to 0 or 1.
  void set(Condition condition, Reg to);
  /// Rax = Rax / divisor. It changes Rdx.
  void divide(Location divisor);
  /// to = base + index * size, for a size of 1, 2, 4 or 8.
  void index(Reg to, Reg base, Reg index, std::size_t size);
  /// Read-only memory with these bits.
  Location constant(std::uint64_t bits);

  Label new_label();
  void bind(Label label) { labels_[static_cast<std::size_t>(label)] = code_.bytes.size(); }
  void jump(Label target);
  void jump_if(Condition condition, Label target);
  /// Goes to targets[number], which must be one. It changes Rax and Rdx.
  void jump_among(Reg number, const std::vector<Label>& targets);
  void call(Location address);
  void trap();

  /// Starts a function, whose frame is below Rbp. `end_function` says how large that is.
  void begin_function();
  void end_function(std::size_t frame_bytes);
  void leave();
  /// Writes the constants, and fills in the uses of labels.
  void finish();

 private:
  /// Four bytes that are to hold the distance from their end to a label.
  struct Use {
    std::size_t at;
    Label label;
  };

  void byte(unsigned value) { code_.bytes.push_back(static_cast<char>(value)); }
  void distance_to(Label label);
  void patch(std::size_t at, std::size_t value);

  ObjectFile::Section& code_;
  std::vector<std::size_t> labels_;
  std::vector<Use> uses_;
  std::unordered_map<std::uint64_t, Label> constant_labels_;
  std::vector<std::uint64_t> constants_;
  std::size_t frame_size_at_ = 0;
};

}  // namespace sheave::codegen::quick
