#include "compiler/driver/fmu/archive.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "compiler/driver/lazy_library.h"
#include "compiler/support/diagnostics.h"

namespace sheave::driver {
namespace {

/// libzip brings OpenSSL with it, which would slow the start of every command, so it is loaded only when it is needed.
const LazyLibrary& libzip() {
  static const LazyLibrary library(SHEAVE_LIBZIP, "an FMU",
                                   std::string("libzip") + (std::strrchr(SHEAVE_LIBZIP, '.') + 1));
  return library;
}

#define LIBZIP(name) SHEAVE_FUNCTION_OF(libzip(), name)

bool add_entry(zip_t* archive, const ArchiveEntry& entry) {
  constexpr zip_uint32_t kLevel = 6;  // The default, 9, takes several times as long for little gain.
  zip_source_t* source = LIBZIP(zip_source_buffer)(archive, entry.bytes.data(), entry.bytes.size(), 0);
  if (source == nullptr) return false;
  const zip_int64_t index = LIBZIP(zip_file_add)(archive, entry.name.c_str(), source, 0);
  if (index < 0) LIBZIP(zip_source_free)(source);
  return index >= 0 && LIBZIP(zip_set_file_compression)(archive, index, ZIP_CM_DEFLATE, kLevel) == 0;
}

bool is_link(zip_t* archive, zip_uint64_t index) {
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  LIBZIP(zip_file_get_external_attributes)(archive, index, 0, &system, &attributes);
  return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16U);
}

/// The size that an entry claims is not trusted. `room` is what is left for all of them.
ArchiveEntry read_entry(zip_t* archive, zip_uint64_t index, zip_int64_t& room) {
  const char* name = LIBZIP(zip_get_name)(archive, index, 0);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(LIBZIP(zip_fopen_index)(archive, index, 0),
                                                                LIBZIP(zip_fclose));
  if (name == nullptr || file == nullptr)
    throw Error(Code::File, {}, "an entry cannot be read: {}", LIBZIP(zip_strerror)(archive));
  if (is_link(archive, index))
    throw Error(Code::File, {}, "its entry '{}' is a link, which could lead out of its folder", name);
  ArchiveEntry entry{name};
  std::array<char, 1U << 16U> chunk{};
  while (const zip_int64_t size = LIBZIP(zip_fread)(file.get(), chunk.data(), chunk.size())) {
    if (size < 0)
      throw Error(Code::File, {}, "its entry '{}' is damaged: {}", name, LIBZIP(zip_file_strerror)(file.get()));
    if ((room -= size) < 0) throw Error(Code::File, {}, "it unpacks to more than the limit of 2 GiB");
    entry.bytes.append(chunk.data(), size);
  }
  return entry;
}

}  // namespace

std::vector<ArchiveEntry> read_archive(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw Error(Code::File, {}, "{}", std::strerror(errno));
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(LIBZIP(zip_open)(path.c_str(), ZIP_RDONLY, nullptr),
                                                               LIBZIP(zip_discard));
  if (archive == nullptr) throw Error(Code::File, {}, "it is no ZIP archive, or a damaged one");
  zip_int64_t room = zip_int64_t{1} << 31U;
  std::vector<ArchiveEntry> entries(LIBZIP(zip_get_num_entries)(archive.get(), 0));
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = read_entry(archive.get(), i, room);
  return entries;
}

void write_archive(const std::vector<ArchiveEntry>& entries, const std::string& path) {
  zip_t* archive = LIBZIP(zip_open)(path.c_str(), ZIP_CREATE | ZIP_EXCL, nullptr);
  if (archive == nullptr) throw Error(Code::File, {}, "cannot create '{}'", path);
  bool added = true;
  for (const ArchiveEntry& entry : entries) added = added && add_entry(archive, entry);
  if (added && LIBZIP(zip_close)(archive) == 0) return;
  const std::string reason = LIBZIP(zip_strerror)(archive);
  LIBZIP(zip_discard)(archive);
  throw Error(Code::File, {}, "cannot write '{}': {}", path, reason);
}

}  // namespace sheave::driver
