#pragma once

#include "compiler/structure/emit/writer.h"

namespace sheave::structure {

/// Finds the waves, kinks and peaks in these tasks that depend on the time alone, and the other waves in `derivatives`.
/// The tasks are in order.
runtime::Landmarks write_landmarks(Writer& writer, std::span<const TaskId> derivatives, std::span<const TaskId> others);

}  // namespace sheave::structure
