// Records' constructors, and casts to records (specification 12.6).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// A call of the record class `type`.
Value call_record(const Context& cx, instance::Class& type, const syntax::Call& call);

}  // namespace sheave::typing
