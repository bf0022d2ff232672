#pragma once

#include <string_view>

namespace sheave {

/// Writes every byte, however many calls that takes and whatever signals interrupt them. If it returns false, `errno`
/// says why, and some of the bytes may have been written.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

}  // namespace sheave
