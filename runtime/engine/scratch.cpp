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
  move_to(0, blocks_[0].memory.get());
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
  move_to(current_ + 1, blocks_[current_ + 1].memory.get());
  return true;
}

std::size_t Scratch::block_of(const char* mark) const {
  const auto holds_mark = [mark](const Block& block) {
    return reinterpret_cast<std::uintptr_t>(mark) - reinterpret_cast<std::uintptr_t>(block.memory.get()) <= block.size;
  };
  std::size_t block = current_;
  while (block > 0 && !holds_mark(blocks_[block])) --block;
  return block;
}

void Scratch::move_to(std::size_t block, char* mark) {
  current_ = block;
  context_.scratch = mark;
  context_.scratch_end = blocks_[block].memory.get() + blocks_[block].size;
}

void Scratch::release(char* mark) {
  if (!passing_.empty()) destroy_since(mark);
  move_to(block_of(mark), mark);
}

void Scratch::destroy_since(const char* mark) {
  const std::size_t block = block_of(mark);
  while (!passing_.empty()) {
    const Passing last = passing_.back();
    if (last.block < block || (last.block == block && last.anchor < mark)) return;
    passing_.pop_back();
    context_.varying = 0;
    last.object.destructor(&context_, nullptr, last.object.address);
  }
}

void Scratch::keep_objects() {
  for (const Passing& each : passing_) kept_.push_back(each.object);
  passing_.clear();
}

void Scratch::destroy_kept() {
  while (!kept_.empty()) {
    const Object last = kept_.back();
    kept_.pop_back();
    context_.varying = 0;
    last.destructor(&context_, nullptr, last.address);
  }
}

}  // namespace sheave::runtime
