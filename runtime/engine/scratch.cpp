#include "runtime/engine/scratch.h"

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

namespace sheave::runtime {
namespace {

constexpr std::size_t kFirstBlock = std::size_t{1} << 16;
constexpr std::size_t kLimit = Scratch::kLimitInGibibytes << 30;
constexpr std::size_t kAlignment = 8;

}  // namespace

Scratch::Scratch(SheaveContext& context) : context_(context) {
  blocks_.push_back({std::make_unique_for_overwrite<char[]>(kFirstBlock), kFirstBlock});
  release(blocks_[0].memory.get());
}

char* Scratch::allocate(std::size_t bytes) {
  if (bytes > kLimit) return nullptr;
  bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
  if (bytes > static_cast<std::size_t>(context_.scratch_end - context_.scratch) && !open_block(bytes)) return nullptr;
  return std::exchange(context_.scratch, context_.scratch + bytes);
}

bool Scratch::open_block(std::size_t bytes) {
  if (current_ + 1 == blocks_.size() || blocks_[current_ + 1].size < bytes) {
    blocks_.resize(current_ + 1);
    std::size_t held = 0;
    for (const Block& block : blocks_) held += block.size;
    if (held + bytes > kLimit) return false;
    const std::size_t size = std::clamp(held, bytes, kLimit - held);
    std::unique_ptr<char[]> memory(new (std::nothrow) char[size]);
    if (!memory) return false;
    blocks_.push_back({std::move(memory), size});
  }
  release(blocks_[++current_].memory.get());
  return true;
}

void Scratch::release(char* mark) {
  const auto holds_mark = [mark](const Block& block) {
    return reinterpret_cast<std::uintptr_t>(mark) - reinterpret_cast<std::uintptr_t>(block.memory.get()) <= block.size;
  };
  while (current_ > 0 && !holds_mark(blocks_[current_])) --current_;
  context_.scratch = mark;
  context_.scratch_end = blocks_[current_].memory.get() + blocks_[current_].size;
}

}  // namespace sheave::runtime
