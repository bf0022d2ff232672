#include "compiler/support/arena.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace sheave {

Arena::~Arena() {
  for (auto it = finalizers_.rbegin(); it != finalizers_.rend(); ++it) it->destroy(it->object);
  for (void* chunk : chunks_) std::free(chunk);
}

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t kFirstChunk = 16 << 10;
  constexpr std::size_t kMostDoublings = 8;
  constexpr std::size_t kHugePage = 2 << 20;
  std::size_t size = std::max(bytes, kFirstChunk << std::min(chunks_.size(), kMostDoublings));
  // Faults on small pages are a third of the time that a large model takes.
  const bool huge = size >= kHugePage;
  if (huge) size = (size + kHugePage - 1) / kHugePage * kHugePage;
  void* chunk = huge ? std::aligned_alloc(kHugePage, size) : std::malloc(size);
  if (chunk == nullptr) throw std::bad_alloc();
  if (huge) madvise(chunk, size, MADV_HUGEPAGE);
  next_ = static_cast<char*>(chunks_.emplace_back(chunk));
  end_ = next_ + size;
}

}  // namespace sheave
