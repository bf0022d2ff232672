#include "compiler/support/arena.h"

#include <algorithm>

namespace sheave {

Arena::~Arena() {
  for (auto it = finalizers_.rbegin(); it != finalizers_.rend(); ++it) it->destroy(it->object);
  for (void* chunk : chunks_) ::operator delete(chunk);
}

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t kFirstChunk = 16 << 10;
  constexpr std::size_t kMostDoublings = 8;
  const std::size_t size = std::max(bytes, kFirstChunk << std::min(chunks_.size(), kMostDoublings));
  next_ = static_cast<char*>(chunks_.emplace_back(::operator new(size)));
  end_ = next_ + size;
}

}  // namespace sheave
