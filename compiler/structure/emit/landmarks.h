#pragma once

#include "compiler/structure/emit/writer.h"

namespace sheave::structure {

/// Finds the waves, kinks and peaks in `tasks` that depend on the time alone, and the other waves in `derivatives`,
/// which are the first of them. The tasks are in order.
runtime::Landmarks write_landmarks(Writer& writer, std::span<const TaskId> tasks, std::span<const TaskId> derivatives);

}  // namespace sheave::structure
