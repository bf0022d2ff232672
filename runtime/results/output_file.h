// A file that is written in full, or else reported.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sheave::runtime {

/// Buffered. Each call throws a Failure of Code::File, which names the file and the cause, if the system refuses.
class OutputFile {
 public:
  /// Creates or empties the file, or keeps its first `keep` bytes and goes on from there. "-" is standard output.
  explicit OutputFile(std::string path, std::uint64_t keep = 0);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Without `close`, what is still buffered is lost.
  ~OutputFile();

  void write(std::string_view bytes);
  /// Room for up to `size` bytes; `commit` takes the end of those that were put there.
  char* reserve(std::size_t size);
  void commit(const char* end) { used_ = static_cast<std::size_t>(end - buffer_.data()); }
  void flush();
  /// Replaces bytes that were written before.
  void overwrite(std::uint64_t position, std::string_view bytes);
  std::uint64_t position() const { return written_ + used_; }
  void close();

 private:
  std::string path_;
  int descriptor_ = -1;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
  std::uint64_t written_ = 0;
};

/// Throws that Failure ahead of time if `path` plainly cannot be written, or leads to Modelica source. Changes nothing.
void check_writable(const std::string& path);
/// Whether both exist and are one file.
bool same_file(const std::string& a, const std::string& b);
/// Whether writing to one of the paths would replace what was written to the other. Neither need exist yet.
bool same_output(const std::string& a, const std::string& b);
void write_file(const std::string& path, std::string_view bytes);

}  // namespace sheave::runtime
