#pragma once

#include "compiler/support/function_ref.h"

namespace sheave {

/// Calls `work` in this thread, on a stack of its own, so that how deep a model may nest does not depend on the caller
/// or on `ulimit`. Only the pages that are used cost memory. What `work` throws is passed on.
void on_deep_stack(FunctionRef<void()> work);

/// The lowest address of the stack in use, whether that is a deep one or the thread's own. Null if it is not known.
const char* stack_end();

}  // namespace sheave
