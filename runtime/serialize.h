// A Description as bytes, for a built simulator or an FMU. Only the same version of the runtime reads them.
#pragma once

#include <span>
#include <vector>

#include "runtime/description.h"

namespace sheave::runtime {

std::vector<unsigned char> serialize(const Description& description);
/// Throws a Failure if the bytes are cut short.
Description deserialize(std::span<const unsigned char> bytes);

}  // namespace sheave::runtime
