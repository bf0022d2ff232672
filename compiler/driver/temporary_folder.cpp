#include "compiler/driver/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "compiler/support/diagnostics.h"

namespace sheave::driver {

TemporaryFolder::TemporaryFolder(const std::string& stem, std::string_view failure) : path_(stem + "XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw Error(Code::File, {}, "{}: {}", failure, std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace sheave::driver
