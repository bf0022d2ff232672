#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sheave {

/// An interned text, compared by pointer. It lives as long as the process; interning is thread-safe.
class Symbol {
 public:
  Symbol() = default;
  explicit Symbol(std::string_view text);

  const std::string& str() const;
  bool empty() const { return text_ == nullptr; }
  std::size_t hash() const { return reinterpret_cast<std::size_t>(text_) >> 4U; }

  bool operator==(const Symbol&) const = default;
  bool operator==(std::string_view text) const { return str() == text; }

 private:
  const std::string* text_ = nullptr;  ///< Null for the empty text.
};

}  // namespace sheave

template <>
struct std::hash<sheave::Symbol> {
  std::size_t operator()(sheave::Symbol symbol) const noexcept { return symbol.hash(); }
};
