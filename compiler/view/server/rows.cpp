#include "compiler/view/server/rows.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/write_all.h"
#include "compiler/support/files.h"
#include "runtime/failure.h"

namespace sheave::view {
namespace {

void require(bool succeeded) {
  if (succeeded) return;
  const std::string why = std::strerror(errno);
  throw runtime::Failure(Code::File, "cannot keep the result in '" + temporary_root() + "': " + why);
}

}  // namespace

Rows::Rows() {
  std::string path = temporary_root() + "/sheave-XXXXXX";
  file_ = mkstemp(path.data());
  require(file_ >= 0);
  unlink(path.c_str());
}

Rows::~Rows() { close(file_); }

void Rows::append(std::size_t count, std::string_view block) {
  const std::lock_guard lock(mutex_);
  width_ = block.size() / sizeof(double) / count;
  require(write_all(file_, block));
  blocks_.push_back(count);
  rows_ += count;
}

std::size_t Rows::size() const {
  const std::lock_guard lock(mutex_);
  return rows_;
}

std::optional<std::string> Rows::read(std::span<const std::size_t> columns, std::size_t count) const {
  const std::lock_guard lock(mutex_);
  if (count > rows_ || std::ranges::any_of(columns, [&](std::size_t column) { return column >= width_; }))
    return std::nullopt;
  std::string bytes(columns.size() * count * sizeof(double), '\0');
  char* out = bytes.data();
  for (const std::size_t column : columns) {
    for (std::size_t block = 0, first = 0; first < count; first += blocks_[block++]) {
      const std::size_t size = std::min(blocks_[block], count - first) * sizeof(double);
      const std::size_t offset = (first * width_ + column * blocks_[block]) * sizeof(double);
      require(pread(file_, out, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size));
      out += size;
    }
  }
  return bytes;
}

}  // namespace sheave::view
