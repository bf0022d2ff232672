// Loops inside expressions, for what the IR's reductions cannot say: each becomes a function of its own.
#pragma once

#include <string_view>

#include "compiler/typing/context.h"

namespace sheave::typing {

/// The next total. It may read nothing but its arguments; `turn` counts from 1.
using Step = FunctionRef<Value(const Context& cx, Value total, Value operand, Value turn)>;

/// `start` after `turns` steps, which keep its sizes. A negative number of turns is an error when it is computed.
/// `name` says what this is, such as "matrix power".
Value accumulate(const Context& cx, std::string_view name, Value start, Value operand, Value turns, Step step);

}  // namespace sheave::typing
