// The memory behind SheaveContext::scratch: a stack made of blocks.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "runtime/model.h"

namespace sheave::runtime {

class Scratch {
 public:
  static constexpr std::size_t kLimitInGibibytes = 1;

  explicit Scratch(SheaveContext& context);

  /// Null past the limit.
  char* allocate(std::size_t bytes);
  /// Frees all that was allocated since the context's `scratch` was `mark`.
  void release(char* mark);

 private:
  struct Block {
    std::unique_ptr<char[]> memory;
    std::size_t size;
  };

  bool open_block(std::size_t bytes);

  SheaveContext& context_;
  std::vector<Block> blocks_;
  std::size_t current_ = 0;
};

}  // namespace sheave::runtime
