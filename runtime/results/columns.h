// Which variables a result has.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/results/sink.h"

namespace sheave::runtime {

/// Time, and then what each pattern of --select matches, once each; with no pattern, every public variable. Throws a
/// Failure for a pattern that matches nothing.
std::vector<Column> select_columns(const Description& description, std::span<const std::string> patterns);

/// `*` stands for any text and `?` for one character.
bool matches(std::string_view pattern, std::string_view name);

/// For each column, the number of its slot, counted in the order that the slots first come. Aliases share a number.
std::vector<std::uint32_t> number_slots(std::span<const Column> columns);

}  // namespace sheave::runtime
