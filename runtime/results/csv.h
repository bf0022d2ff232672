// Results as CSV (RFC 4180).
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/results/sink.h"

namespace sheave::runtime {

/// Writes rows as they come. "-" is standard output.
std::unique_ptr<ResultSink> open_csv(const std::string& path);

/// In quotes if it needs them.
std::string csv_field(std::string_view text);

}  // namespace sheave::runtime
