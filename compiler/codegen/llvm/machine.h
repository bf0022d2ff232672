// Turning a module into an object file, and linking object files into this process.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/codegen/codegen.h"
#include "compiler/codegen/llvm/module.h"

struct LLVMOrcOpaqueLLJIT;

namespace sheave::codegen {

enum class Processor : std::uint8_t { Host, Generic };

/// The bytes of a position-independent ELF object. Any number of threads may each assemble a module.
std::string assemble(Module& module, Processor processor, Effort effort);

/// Objects in executable memory. The runtime's services and this process's C library are theirs to call.
class Linker {
 public:
  explicit Linker(const std::vector<Import>& imports);

  void add(std::string_view object);
  /// Links what the symbol needs.
  void* find(const char* symbol);

 private:
  std::unique_ptr<LLVMOrcOpaqueLLJIT, void (*)(LLVMOrcOpaqueLLJIT*)> jit_;
  std::unique_ptr<std::string> failure_;  ///< Why linking failed, which LLVM reports on the side.
};

}  // namespace sheave::codegen
