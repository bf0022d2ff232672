#include "compiler/support/symbol.h"

#include <deque>
#include <mutex>
#include <vector>

namespace sheave {
namespace {

/// Open addressing, since the subscripts of a large array are a million texts.
class Table {
 public:
  const std::string* intern(std::string_view text) {
    const std::size_t hash = std::hash<std::string_view>{}(text);
    const std::lock_guard lock(mutex_);
    Slot& slot = find(slots_, hash, text);
    if (slot.text != nullptr) return slot.text;
    slot = {hash, &texts_.emplace_back(text)};
    if (2 * texts_.size() > slots_.size()) grow();
    return &texts_.back();
  }

 private:
  struct Slot {
    std::size_t hash = 0;
    const std::string* text = nullptr;
  };

  static Slot& find(std::vector<Slot>& slots, std::size_t hash, std::string_view text) {
    for (std::size_t i = hash;; ++i) {
      Slot& slot = slots[i & (slots.size() - 1)];
      if (slot.text == nullptr || (slot.hash == hash && *slot.text == text)) return slot;
    }
  }

  void grow() {
    std::vector<Slot> larger(2 * slots_.size());
    for (const Slot& slot : slots_) {
      if (slot.text != nullptr) find(larger, slot.hash, {}) = slot;
    }
    slots_ = std::move(larger);
  }

  std::mutex mutex_;
  std::deque<std::string> texts_;
  std::vector<Slot> slots_ = std::vector<Slot>(4096);
};

}  // namespace

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  static auto* const table = new Table;  // Never destroyed: symbols may be used while the process exits.
  text_ = table->intern(text);
}

const std::string& Symbol::str() const {
  static const std::string none;
  return text_ != nullptr ? *text_ : none;
}

}  // namespace sheave
