#pragma once

#include "compiler/structure/analyze.h"
#include "compiler/structure/sort/initialization.h"

namespace sheave::structure {

/// Writes the sorted tasks as the routines and tables of a System, all but its model.
System emit(Workspace& work, ParameterValues& values, const Scheduler& scheduler, const Sorted& running,
            const InitialSystem& initial, const Options& options, const Sources& sources);

}  // namespace sheave::structure
