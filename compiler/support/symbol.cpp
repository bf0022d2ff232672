#include "compiler/support/symbol.h"

#include <mutex>
#include <unordered_set>

namespace sheave {
namespace {

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

struct Table {
  std::mutex mutex;
  std::unordered_set<std::string, TextHash, std::equal_to<>> texts;
};

}  // namespace

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  static auto* const table = new Table;  // Never destroyed: symbols may be used while the process exits.
  const std::lock_guard lock(table->mutex);
  auto found = table->texts.find(text);
  if (found == table->texts.end()) found = table->texts.emplace(text).first;
  text_ = &*found;
}

const std::string& Symbol::str() const {
  static const std::string none;
  return text_ != nullptr ? *text_ : none;
}

}  // namespace sheave
