#pragma once

#include "compiler/structure/emit/writer.h"

namespace sheave::structure {

/// Finds the waves, kinks and peaks in these tasks that depend on the time alone. The tasks are in order.
runtime::Landmarks write_landmarks(Writer& writer, std::span<const TaskId> tasks);

}  // namespace sheave::structure
