// What a module has outside its functions' bodies: symbols, constants and types.
#pragma once

#include <optional>
#include <unordered_map>

#include "compiler/codegen/llvm/module.h"
#include "compiler/codegen/quick/object_file.h"

namespace sheave::codegen::quick {

/// Throws the error for something that a Writer should not have made.
[[noreturn]] void refuse(Register value);

std::size_t size_of(MachineType type);

/// Of a constant that is no address of a symbol. A Boolean is 0 or 1, and other integers have their signs extended.
std::uint64_t bits_of(Register constant);

/// For the address of an element with a constant index: how many bytes that is past its first operand.
std::optional<std::uint64_t> fixed_offset(Register value);

class Globals {
 public:
  explicit Globals(ObjectFile& object) : object_(object) {}

  /// The number of a function's or a constant's symbol.
  std::uint32_t symbol(Register global);
  /// Its bytes are those from `start` to the section's present end.
  void define(Register global, ObjectFile::Home home, std::size_t start);
  void write_constants(const Module& module);

 private:
  void write_data(Register constant);

  ObjectFile& object_;
  std::unordered_map<Register, std::uint32_t> symbols_;
};

}  // namespace sheave::codegen::quick
