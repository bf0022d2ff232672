#include "runtime/results/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/failure.h"
#include "runtime/messages/text.h"

namespace sheave::runtime {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 17;
constexpr std::string_view kStandardOutput = "-";

[[noreturn]] void refuse(const std::string& path, std::string_view why) {
  const std::string name = path == kStandardOutput ? "to standard output" : in_quotes(path);
  throw Failure(Code::File, "cannot write " + name + ": " + std::string(why));
}

void require(bool succeeded, const std::string& path) {
  if (!succeeded) refuse(path, std::strerror(errno));
}

/// Through symbolic links too.
bool is_source(const std::string& path) {
  std::array<char, PATH_MAX> target;
  return realpath(path.c_str(), target.data()) != nullptr && std::string_view(target.data()).ends_with(".mo");
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1) + '.'; }

/// If standard error is closed, a file must not take its descriptor, or messages would be written into it.
int open_file(const std::string& path, int flags) {
  constexpr mode_t kReadWrite = 0666;
  if (path == kStandardOutput) return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int opened = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, kReadWrite);
  if (opened < 0 || opened > STDERR_FILENO) return opened;
  const int moved = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(opened);
  return moved;
}

}  // namespace

OutputFile::OutputFile(std::string path, std::uint64_t keep)
    : path_(std::move(path)), buffer_(kBufferBytes), written_(keep) {
  descriptor_ = open_file(path_, keep == 0 ? O_TRUNC : 0);
  require(descriptor_ >= 0, path_);
  const auto end = static_cast<off_t>(keep);
  if (keep > 0 && (ftruncate(descriptor_, end) != 0 || lseek(descriptor_, end, SEEK_SET) < 0)) {
    const int cause = errno;
    ::close(descriptor_);
    refuse(path_, std::strerror(cause));
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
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
  for (std::string_view rest(buffer_.data(), std::exchange(used_, 0)); !rest.empty();) {
    const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno == EINTR) continue;
    require(count >= 0, path_);
    rest.remove_prefix(static_cast<std::size_t>(count));
    written_ += static_cast<std::uint64_t>(count);
  }
}

void OutputFile::overwrite(std::uint64_t position, std::string_view bytes) {
  flush();
  const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
  require(count == static_cast<ssize_t>(bytes.size()), path_);
}

void OutputFile::close() {
  flush();
  require(::close(std::exchange(descriptor_, -1)) == 0, path_);
}

void check_writable(const std::string& path) {
  if (path == kStandardOutput) return;
  struct stat status = {};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) refuse(path, "it is a folder");
    if (is_source(path)) refuse(path, "it is a Modelica source file");
    require(access(path.c_str(), W_OK) == 0, path);
    return;
  }
  require(errno == ENOENT, path);
  require(access(folder_of(path).c_str(), W_OK | X_OK) == 0, path);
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
