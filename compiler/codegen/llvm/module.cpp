#include "compiler/codegen/llvm/module.h"

namespace sheave::codegen {
namespace {

constexpr unsigned kDataAlignment = 8;

void set_linkage(Register global, Module::Linkage linkage) {
  if (linkage == Module::Linkage::Private) LLVMSetLinkage(global, LLVMInternalLinkage);
  if (linkage == Module::Linkage::Shared) LLVMSetVisibility(global, LLVMHiddenVisibility);
}

}  // namespace

Module::Module()
    : context_(LLVMContextCreate()),
      module_(LLVMModuleCreateWithNameInContext("model", context_)),
      types_{LLVMVoidTypeInContext(context_),      LLVMInt1TypeInContext(context_),  LLVMInt8TypeInContext(context_),
             LLVMInt32TypeInContext(context_),     LLVMInt64TypeInContext(context_), LLVMDoubleTypeInContext(context_),
             LLVMPointerTypeInContext(context_, 0)} {
  LLVMContextSetDiscardValueNames(context_, 1);
}

Module::~Module() {
  LLVMDisposeModule(module_);
  LLVMContextDispose(context_);
}

Register Module::define(const std::string& name, MachineType result, std::vector<MachineType> parameters,
                        Linkage linkage) {
  MachineType type = LLVMFunctionType(result, parameters.data(), static_cast<unsigned>(parameters.size()), 0);
  Register defined = function(name, type);
  set_linkage(defined, linkage);
  set_attribute(defined, "nounwind");
  return defined;
}

Register Module::function(const std::string& name, MachineType type) {
  Register known = LLVMGetNamedFunction(module_, name.c_str());
  return known ? known : LLVMAddFunction(module_, name.c_str(), type);
}

void Module::set_attribute(Register function, std::string_view name, unsigned index) {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context_, kind, 0));
}

Register Module::constant(const std::string& name, Register value, Linkage linkage) {
  Register global = LLVMAddGlobal(module_, LLVMTypeOf(value), "");
  if (Register declared = name.empty() ? nullptr : LLVMGetNamedGlobal(module_, name.c_str())) {
    LLVMReplaceAllUsesWith(declared, global);
    LLVMDeleteGlobal(declared);
  }
  LLVMSetValueName2(global, name.data(), name.size());
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, 1);
  LLVMSetAlignment(global, kDataAlignment);
  set_linkage(global, linkage);
  return global;
}

Register Module::declared_constant(const std::string& name) {
  if (Register known = LLVMGetNamedGlobal(module_, name.c_str())) return known;
  Register global = LLVMAddGlobal(module_, LLVMArrayType2(types_.byte, 0), name.c_str());
  LLVMSetGlobalConstant(global, 1);
  return global;
}

Register Module::bytes(const void* data, std::size_t size) {
  return LLVMConstStringInContext2(context_, static_cast<const char*>(data), size, 0);
}

Register Module::structure(std::vector<Register> fields) {
  return LLVMConstStructInContext(context_, fields.data(), static_cast<unsigned>(fields.size()), 0);
}

Register Module::string(const std::string& text) {
  Register& address = strings_[text];
  if (!address) address = constant("", bytes(text.data(), text.size()), Linkage::Private);
  return address;
}

}  // namespace sheave::codegen
