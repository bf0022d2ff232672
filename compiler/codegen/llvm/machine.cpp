#include "compiler/codegen/llvm/machine.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <array>
#include <map>

#include "compiler/codegen/llvm/powers.h"
#include "compiler/codegen/quick/translate.h"
#include "compiler/support/diagnostics.h"
#include "runtime/engine/services.h"

namespace sheave::codegen {
namespace {

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
// No pass here changes the order or the rounding of operations on Reals.
constexpr const char* kLoopPasses =
    "function(sroa,early-cse,simplifycfg),cgscc(inline),"
    "function(sroa,early-cse,simplifycfg,loop-mssa(loop-rotate,licm),loop-vectorize,early-cse,simplifycfg)";
constexpr const char* kUnrollingPasses =
    "function(sroa,early-cse,simplifycfg),cgscc(inline),"
    "function(sroa,early-cse,simplifycfg,loop(loop-rotate,indvars,loop-unroll-full),sroa,early-cse<memssa>)";
constexpr const char* kPassesAfterUnrolling =
    "always-inline,function(lower-expect,early-cse,simplifycfg,loop-mssa(licm),loop-vectorize,adce,simplifycfg)";
constexpr std::array kSettings{"sheave", "-unroll-threshold=4000", "-unroll-full-max-count=24"};

template <class Handle>
auto owned(Handle* handle, void (*dispose)(Handle*)) {
  return std::unique_ptr<Handle, void (*)(Handle*)>(handle, dispose);
}

std::string text_of(LLVMErrorRef error) { return owned(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage).get(); }

[[noreturn]] void fail(const std::string& reason) {
  throw Error(Code::Internal, Place{}, "cannot make machine code: {}", reason);
}

void check(LLVMErrorRef error) {
  if (error) fail(text_of(error));
}

LLVMTargetRef target() {
  static LLVMTargetRef x86 = [] {
    LLVMParseCommandLineOptions(kSettings.size(), kSettings.data(), nullptr);
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    return LLVMGetTargetFromName("x86-64");
  }();
  return x86;
}

LLVMTargetMachineRef new_machine(Processor processor) {
  static const std::string host_name = owned(LLVMGetHostCPUName(), LLVMDisposeMessage).get();
  static const std::string host_features = owned(LLVMGetHostCPUFeatures(), LLVMDisposeMessage).get();
  const bool host = processor == Processor::Host;
  return LLVMCreateTargetMachine(target(), kTriple, host ? host_name.c_str() : "x86-64",
                                 host ? host_features.c_str() : "", LLVMCodeGenLevelLess, LLVMRelocPIC,
                                 LLVMCodeModelSmall);
}

void verify(const Module& module) {
  char* message = nullptr;
  const bool broken = LLVMVerifyModule(module.get(), LLVMReturnStatusAction, &message) != 0;
  const auto reason = owned(message, LLVMDisposeMessage);
  if (broken) fail(reason.get());
}

}  // namespace

std::string assemble(Module& module, Processor processor, Effort effort) {
  if (effort == Effort::Quick) return quick::translate(module);
  // A machine takes a millisecond or two to get ready, so each thread keeps its own.
  thread_local const std::array machines{owned(new_machine(Processor::Host), LLVMDisposeTargetMachine),
                                         owned(new_machine(Processor::Generic), LLVMDisposeTargetMachine)};
  const auto& machine = machines.at(static_cast<std::size_t>(processor));
  // Code that a run is waiting for is made in half the time so, and is hardly slower.
  LLVMSetTargetMachineFastISel(machine.get(), effort == Effort::Most && processor == Processor::Host);
  LLVMSetTarget(module.get(), kTriple);
  LLVMSetModuleDataLayout(module.get(), owned(LLVMCreateTargetDataLayout(machine.get()), LLVMDisposeTargetData).get());
  verify(module);
  const auto run = [&](const char* passes) {
    const auto options = owned(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    check(LLVMRunPasses(module.get(), passes, machine.get(), options.get()));
  };
  if (effort == Effort::Loops) run(kLoopPasses);
  if (effort == Effort::Most) {
    run(kUnrollingPasses);
    specialize_powers(module);
    run(kPassesAfterUnrolling);
  }
  char* message = nullptr;
  LLVMMemoryBufferRef buffer = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), module.get(), LLVMObjectFile, &message, &buffer)) {
    fail(owned(message, LLVMDisposeMessage).get());
  }
  const auto bytes = owned(buffer, LLVMDisposeMemoryBuffer);
  return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

Linker::Linker(const std::vector<Import>& imports)
    : jit_(nullptr, [](LLVMOrcLLJITRef jit) { LLVMConsumeError(LLVMOrcDisposeLLJIT(jit)); }),
      failure_(std::make_unique<std::string>()) {
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(new_machine(Processor::Generic)));
  LLVMOrcLLJITRef jit = nullptr;
  check(LLVMOrcCreateLLJIT(&jit, builder));
  jit_.reset(jit);
  LLVMOrcExecutionSessionSetErrorReporter(
      LLVMOrcLLJITGetExecutionSession(jit),
      [](void* failure, LLVMErrorRef error) { *static_cast<std::string*>(failure) = text_of(error); }, failure_.get());

  std::map<std::string, void*> addresses;
  for (const runtime::Service& service : runtime::services()) addresses.emplace(service.name, service.address);
  for (const Import& import : imports) addresses.emplace(import.symbol, import.address);
  std::vector<LLVMOrcCSymbolMapPair> symbols;
  symbols.reserve(addresses.size());
  for (const auto& [name, address] : addresses) {
    const LLVMJITSymbolFlags flags{LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0};
    symbols.push_back(
        {LLVMOrcLLJITMangleAndIntern(jit, name.c_str()), {reinterpret_cast<std::uintptr_t>(address), flags}});
  }
  check(
      LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), LLVMOrcAbsoluteSymbols(symbols.data(), symbols.size())));
}

void Linker::add(std::string_view object) {
  check(LLVMOrcLLJITAddObjectFile(jit_.get(), LLVMOrcLLJITGetMainJITDylib(jit_.get()),
                                  LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "model")));
}

void* Linker::find(const char* symbol) {
  LLVMOrcExecutorAddress address = 0;
  if (LLVMErrorRef error = LLVMOrcLLJITLookup(jit_.get(), &address, symbol)) {
    const std::string reason = text_of(error);
    fail(failure_->empty() ? reason : *failure_);
  }
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): the C interface gives an integer.
}

}  // namespace sheave::codegen
