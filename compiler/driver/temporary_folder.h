#pragma once

#include <string>
#include <string_view>

namespace sheave::driver {

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  /// Its path is `stem` and a few random letters. If it cannot be made, throws an Error that begins with `failure`.
  TemporaryFolder(const std::string& stem, std::string_view failure);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string file(const std::string& name) const { return path_ + '/' + name; }

 private:
  std::string path_;
};

}  // namespace sheave::driver
