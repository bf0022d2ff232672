#pragma once

#include <string>

#include "compiler/codegen/llvm/module.h"

namespace sheave::codegen::quick {

/// The bytes of a position-independent ELF object for any x86-64 processor, made in one pass over the instructions.
/// That is many times quicker than LLVM's own least effort. It takes what a Writer writes for code that is not
/// optimised, and throws an Error for anything else.
std::string translate(const Module& module);

}  // namespace sheave::codegen::quick
