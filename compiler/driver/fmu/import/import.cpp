#include "compiler/driver/fmu/import/import.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "compiler/driver/fmu/archive.h"
#include "compiler/driver/fmu/import/block.h"
#include "compiler/driver/fmu/import/declarations.h"
#include "compiler/driver/temporary_folder.h"
#include "compiler/external/cache.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"

namespace sheave::driver {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;  ///< The bytes, by path.

/// It has the digest of all other files, as they were written.
constexpr const char* kSeal = "Resources/imported.txt";

std::string digest_of(const Files& files) {
  external::Digest digest;
  for (const auto& [path, bytes] : files) {
    if (path != kSeal) digest.add(path).add(bytes);
  }
  return digest.hex() + '\n';
}

/// Some tools on Windows write backslashes.
Files unpack(const std::string& path) {
  Files files;
  for (ArchiveEntry& entry : read_archive(path)) {
    std::string name = entry.name;
    std::ranges::replace(name, '\\', '/');
    const fs::path place(name);
    if (place.is_absolute() || std::ranges::count(place, "..") > 0 || name.find(':') == 1) {
      throw Error(Code::File, {}, "its entry '{}' leads out of its folder", entry.name);
    }
    if (place.has_filename()) files[place.lexically_normal()] = std::move(entry.bytes);
  }
  return files;
}

void check_binary(const Files& files, const std::string& binary) {
  constexpr std::size_t kMachinePlace = 18;
  constexpr std::string_view kElf64 = "\177ELF\2", kAmd64("\x3e\0", 2);
  const auto found = files.find(binary);
  if (found == files.end()) {
    std::set<std::string> platforms;
    for (const auto& [path, bytes] : files) {
      if (path.starts_with("binaries/")) platforms.insert(fs::path(path).parent_path());
    }
    throw Error(Code::File, {}, "it has no binary '{}' for 64-bit Linux{}", binary,
                platforms.empty() ? "" : "; its binaries are in " + list_text({platforms.begin(), platforms.end()}));
  }
  const std::string_view bytes = found->second;
  if (!bytes.starts_with(kElf64) || bytes.substr(std::min(kMachinePlace, bytes.size()), 2) != kAmd64) {
    throw Error(Code::File, {}, "its binary '{}' is no library for x86-64 Linux", binary);
  }
}

fs::path folder_for(const FmuImport& request) {
  fs::path folder = fs::path(request.package).lexically_normal();
  if (request.package.empty()) {
    std::string name = fs::path(request.path).stem();
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    folder = name;
  }
  if (!folder.has_filename()) folder = folder.parent_path();
  if (!is_free_name(folder.filename()) || folder.filename() == "Model") {
    throw Error(Code::Usage, {}, "'{}' cannot be the name of a package; give one such as Supplier with -o",
                folder.filename().string());
  }
  return folder;
}

void require_replaceable(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder)) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  Files files;
  if (fs::is_regular_file(folder / kSeal)) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_directory())
        files[entry.path().lexically_relative(folder)] = entry.is_regular_file() ? read_file(entry.path()) : "";
    }
  }
  if (files[kSeal] == digest_of(files)) return;
  throw Error(Code::File, {}, "'{}' exists, and is not just an earlier import; remove it, or give another name with -o",
              folder.string());
}

void write_package(const Files& files, const fs::path& folder) {
  require_replaceable(folder);
  const std::string failure = fmt::format("cannot write '{}'", folder.string());
  const TemporaryFolder draft(folder.parent_path() / ".sheave-", failure);
  for (const auto& [name, bytes] : files) {
    const fs::path path = draft.file("new/" + name);
    fs::create_directories(path.parent_path());
    if (!write_bytes(path, bytes)) throw Error(Code::File, {}, "{}: {}", failure, std::strerror(errno));
    // An FMU may start a program of its own.
    if (name.starts_with("Resources/fmu/") && (bytes.starts_with("\177ELF") || bytes.starts_with("#!"))) {
      fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
    }
  }
  if (fs::exists(folder)) fs::rename(folder, draft.file("old"));
  fs::rename(draft.file("new"), folder);
}

ImportedFmu import_into(const fs::path& folder, const FmuImport& request, std::optional<FmuKind> kind) {
  Files packed = unpack(request.path);
  const auto xml = packed.find("modelDescription.xml");
  if (xml == packed.end()) throw Error(Code::File, {}, "it has no modelDescription.xml at its top");
  const FmuInterface interface = read_interface(xml->second, kind);
  check_binary(packed, interface.binary);

  // The digest makes a sweep see that another FMU has taken this one's place.
  const std::string name = folder.filename(), templates = request.installation + "/share/sheave/stdlib/fmu-wrapper/";
  const std::string origin =
      "Written by sheave import fmu, for the FMU with the digest " + std::string(trim(digest_of(packed)));
  Files files = {
      {"package.mo", fmt::format("package {0} \"An FMU, whose code runs with the user's rights\"\nend {0};\n", name)},
      {"package.order", "Model\nWrapper\n"},
      {"Model.mo", block_text(interface, name, origin)},
      {"Wrapper.mo", "within " + name + ";\n" + read_file(templates + "Wrapper.mo")}};
  for (const fs::directory_entry& source : fs::directory_iterator(templates + "Include"))
    files["Resources/Include" / source.path().filename()] = read_file(source.path());
  for (auto& [path, bytes] : packed) {
    if (!path.starts_with("sources/")) files["Resources/fmu/" + path] = std::move(bytes);
  }
  files[kSeal] = digest_of(files);
  write_package(files, folder);
  return {folder, name + ".Model", interface};
}

}  // namespace

ImportedFmu import_fmu(const FmuImport& request, MessageSink& messages) {
  std::optional<FmuKind> kind;
  if (request.kind == "me" || request.kind == "cs")
    kind = request.kind == "me" ? FmuKind::ModelExchange : FmuKind::CoSimulation;
  if (!kind && !request.kind.empty()) throw Error(Code::Usage, {}, "--kind takes me or cs, not '{}'", request.kind);
  const fs::path folder = folder_for(request);
  ImportedFmu imported;
  try {
    imported = import_into(folder, request, kind);
  } catch (const Error& error) {
    throw Error(error.code, {}, "cannot import '{}': {}", request.path, error.text);
  } catch (const fs::filesystem_error& error) {
    throw Error(Code::File, {}, "cannot import '{}' as '{}': {}", request.path, folder.string(),
                error.code().message());
  }
  if (!imported.interface.omitted.empty()) {
    messages.report(
        {.severity = Severity::Warning,
         .code = Code::Unsupported,
         .text = "binary variables and arrays of strings are left out: " + list_text(imported.interface.omitted)});
  }
  return imported;
}

}  // namespace sheave::driver
