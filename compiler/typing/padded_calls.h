#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// For an output whose size varies, which no variable of a model can hold: a call of a function that makes `call` once
/// and has the same outputs, except that this one is filled up with zeros to the sizes of `type`. Its true sizes are
/// further outputs, after all others.
Value padded_call(const Context& cx, Value call, std::size_t output, const ir::Type* type);

}  // namespace sheave::typing
