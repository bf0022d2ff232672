// With writer.h, a thin layer over LLVM's C interface, which compiles far faster than its C++ one.
#pragma once

#include <llvm-c/Core.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sheave::codegen {

using Register = LLVMValueRef;
using MachineType = LLVMTypeRef;

struct MachineTypes {
  MachineType none, boolean, byte, word, integer, real, pointer;
};

/// How hard LLVM works on a module. The results are the same.
enum class Effort : std::uint8_t {
  Quick,  ///< LLVM has no part in it: see quick/translate.h.
  Loops,  ///< For kernels that are loops: they are vectorised.
  Most,   ///< Short loops are also unrolled, so that what their turns have in common is computed once.
};

/// An LLVM module with a context of its own.
class Module {
 public:
  enum class Linkage : std::uint8_t { Private, Shared, Exported };

  Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  LLVMContextRef context() const { return context_; }
  LLVMModuleRef get() const { return module_; }
  const MachineTypes& types() const { return types_; }

  /// Adds a function that is to get a body. A Shared one can be called from the program's other modules.
  Register define(const std::string& name, MachineType result, std::vector<MachineType> parameters, Linkage linkage);
  /// The function of this name, declared if it is new.
  Register function(const std::string& name, MachineType type);
  /// Sets an attribute of a function, or of its parameter number `index`, from 1.
  void set_attribute(Register function, std::string_view name, unsigned index = LLVMAttributeFunctionIndex);

  /// The address of a constant. It takes the place of an earlier `declared_constant` of this name.
  Register constant(const std::string& name, Register value, Linkage linkage);
  Register declared_constant(const std::string& name);
  Register bytes(const void* data, std::size_t size);
  Register structure(std::vector<Register> fields);
  /// The address of a text that ends with a zero byte.
  Register string(const std::string& text);

 private:
  LLVMContextRef context_;
  LLVMModuleRef module_;
  MachineTypes types_;
  std::unordered_map<std::string, Register> strings_;
};

}  // namespace sheave::codegen
