#pragma once

#include "compiler/support/diagnostics.h"

namespace sheave::syntax {

/// The error for the character at `offset`, with which no token starts.
Error stray_character(const SourceFile& file, std::uint32_t offset);

}  // namespace sheave::syntax
