#pragma once

#include "compiler/structure/emit/writer.h"
#include "compiler/structure/sort/initialization.h"

namespace sheave::structure {

/// Writes the routines that do rather than solve: `initial_actions`, `event_actions`, `checks`, `parameters` and
/// `finish`. It comes last, since writing the others adds parameters.
void write_actions(Writer& writer, const InitialSystem& initial, const Sources& sources,
                   runtime::Description& description);

}  // namespace sheave::structure
