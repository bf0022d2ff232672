#include "runtime/results/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "base/write_all.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 17;
constexpr std::string_view kStandardOutput = "-";

[[noreturn]] void refuse(const std::string& path, std::string_view why) {
  const std::string name = path == kStandardOutput ? "to standard output" : in_quotes(path);
  throw Failure(Code::File, "cannot write " + name + ": " + std::string(why));
}

void require_success(bool succeeded, const std::string& path) {
  if (!succeeded) refuse(path, std::strerror(errno));
}

/// Not a device or a pipe, an open file by a name such as /dev/stdout, a link to nowhere, a file that is mounted by
/// itself, or one in a folder that is closed to us. Those can only be written in place.
bool can_be_replaced(const std::string& path) {
  if (path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/")) return false;
  const std::string target = real_path(path), folder = folder_of(target);
  struct stat file = {}, around = {};
  if (access(folder.c_str(), W_OK) != 0 || stat(folder.c_str(), &around) != 0) return false;
  return lstat(target.c_str(), &file) != 0 || (S_ISREG(file.st_mode) && file.st_dev == around.st_dev);
}

/// A file system without locks refuses nobody.
void lock(const Descriptor& file, int kind, const std::string& path) {
  if (flock(file.number(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK) refuse(path, "another run is writing it");
}

void require_unclaimed(const std::string& path) {
  struct stat status = {};
  Descriptor file;
  if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && file.open(path, O_RDONLY))
    lock(file, LOCK_SH, path);
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), buffer_(kBufferBytes) {
  if (path_ == kStandardOutput) {
    require(file_.open_standard_output());
  } else if (can_be_replaced(path_)) {
    require(earlier_.open(path_, O_WRONLY) || errno == ENOENT);
    require(draft_.emplace(real_path(path_)).open(file_));
    // Whichever of the two has the name tells other runs to keep off.
    for (const Descriptor* file : {&earlier_, &file_}) lock(*file, LOCK_EX, path_);
  } else {
    require(file_.open(path_, O_WRONLY | O_CREAT | O_TRUNC));
  }
}

OutputFile::OutputFile(std::string path, std::uint64_t keep)
    : path_(std::move(path)), buffer_(kBufferBytes), written_(keep) {
  require(path_ == kStandardOutput ? file_.open_standard_output()
                                   : file_.open(path_, O_WRONLY | O_CREAT | (keep == 0 ? O_TRUNC : 0)));
  const auto end = static_cast<off_t>(keep);
  require(keep == 0 || (ftruncate(file_.number(), end) == 0 && lseek(file_.number(), end, SEEK_SET) >= 0));
}

void OutputFile::require(bool succeeded) {
  failed_ = failed_ || !succeeded;
  require_success(succeeded, path_);
}

void OutputFile::write(std::string_view bytes) {
  bytes.copy(reserve(bytes.size()), bytes.size());
  used_ += bytes.size();
}

char* OutputFile::reserve(std::size_t size) {
  if (size > buffer_.size() - used_) flush();
  if (size > buffer_.size()) buffer_.resize(size);
  return buffer_.data() + used_;
}

void OutputFile::flush() {
  const std::size_t size = std::exchange(used_, 0);
  require(write_all(file_.number(), {buffer_.data(), size}));
  written_ += size;
}

void OutputFile::show() {
  if (!draft_ || earlier_.number() >= 0) return;
  flush();
  if (draft_->take_free_name(file_)) {
    draft_.reset();
  } else {  // Two runs have begun at once, and the other was first.
    failed_ = true;
    require_unclaimed(path_);
    failed_ = false;
  }
}

void OutputFile::overwrite(std::uint64_t position, std::string_view bytes) {
  flush();
  const ssize_t count = pwrite(file_.number(), bytes.data(), bytes.size(), static_cast<off_t>(position));
  require(count == static_cast<ssize_t>(bytes.size()));
}

std::optional<std::string> OutputFile::set_aside() {
  if (!draft_ || !holds_bytes(path_)) return std::nullopt;
  const std::string target = real_path(path_);
  std::string name = unused_name(same_file(folder_of(path_), folder_of(target)) ? path_ : target, "partial");
  draft_->aim_at(name);
  return name;
}

void OutputFile::close() {
  if (failed_) return;  // That has been thrown, and what has a gap must not replace anything.
  flush();
  require(draft_ ? draft_->close_and_replace(file_) : file_.close());
  earlier_.close();
}

FileClaim::FileClaim(std::string path) : path_(std::move(path)) {
  struct stat status = {};
  if (path_ == kStandardOutput || (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) return;
  created_ = file_.open(path_, O_WRONLY | O_CREAT | O_EXCL);
  require_success(created_ || file_.open(path_, O_WRONLY | O_CREAT), path_);
  lock(file_, LOCK_EX, path_);
}

FileClaim::~FileClaim() {
  if (created_ && lseek(file_.number(), 0, SEEK_END) == 0) unlink(path_.c_str());
}

void check_writable(const std::string& path) {
  if (path == kStandardOutput) return;
  struct stat status = {};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) refuse(path, "it is a folder");
    if (real_path(path).ends_with(".mo")) refuse(path, "it is a Modelica source file");
    require_success(access(path.c_str(), W_OK) == 0, path);
    require_unclaimed(path);
    return;
  }
  require_success(errno == ENOENT, path);
  require_success(access(folder_of(path).c_str(), W_OK | X_OK) == 0, path);
}

bool holds_bytes(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

std::string unused_name(const std::string& path, std::string_view word) {
  const std::size_t mark = path.find_last_of("./");
  const std::size_t suffix = mark != std::string::npos && path[mark] == '.' ? mark : path.size();
  for (int number = 1;; ++number) {
    std::string name = path;
    name.insert(suffix, '.' + std::string(word) + (number > 1 ? '-' + std::to_string(number) : ""));
    struct stat status = {};
    if (lstat(name.c_str(), &status) != 0) return name;
  }
}

bool same_file(const std::string& a, const std::string& b) {
  struct stat first = {}, second = {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool same_output(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty() || a == kStandardOutput || b == kStandardOutput) return false;
  struct stat status = {};
  if (stat(a.c_str(), &status) == 0) return S_ISREG(status.st_mode) && same_file(a, b);
  const auto name_of = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  return name_of(a) == name_of(b) && same_file(folder_of(a), folder_of(b));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.close();
}

}  // namespace sheave::runtime
