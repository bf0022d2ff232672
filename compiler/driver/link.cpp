#include "compiler/driver/link.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/files.h"
#include "base/text.h"
#include "compiler/driver/temporary_folder.h"
#include "compiler/external/shared_object.h"
#include "compiler/support/process.h"

namespace sheave::driver {
namespace {

namespace fs = std::filesystem;

/// The functions of ModelicaUtilities.h, which a library's shared objects bind to when they are loaded.
constexpr const char* kUtilities = "Modelica*";

/// Of the stand-ins in runtime/link/glibc.
constexpr int kOldestGlibcMinor = 28;

/// A temporary folder beside the file that is being made, so that a rename can put the file in place.
class Workshop {
 public:
  explicit Workshop(std::string target)
      : target_(std::move(target)), folder_((fs::absolute(target_).parent_path() / ".sheave-").string(), failure()) {
    std::error_code ignored;
    const fs::file_status status = fs::status(target_, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) refuse("it is not a regular file");
  }

  std::string product() const { return folder_.file("product"); }

  /// Writes a file, and gives its path.
  std::string add(const std::string& name, std::string_view content) const {
    std::string path = folder_.file(name);
    if (!write_bytes(path, content)) refuse(std::strerror(errno));
    return path;
  }

  void deliver() const {
    if (std::rename(product().c_str(), target_.c_str()) != 0) refuse(std::strerror(errno));
  }

 private:
  std::string failure() const { return fmt::format("cannot write '{}'", target_); }
  [[noreturn]] void refuse(const std::string& reason) const {
    throw Error(Code::File, {}, "{}: {}", failure(), reason);
  }

  std::string target_;
  TemporaryFolder folder_;
};

std::string installed(const std::string& installation, const std::string& name) {
  std::string path = installation + "/lib/sheave/" + name;
  if (!is_file(path)) {
    throw Error(Code::File, {}, "this installation of Sheave is incomplete: '{}' is missing", path);
  }
  return path;
}

/// In place of the libraries that `cc` would add. See runtime/link/glibc.
std::vector<std::string> old_glibc(const std::string& installation, std::vector<const char*> names) {
  std::vector<std::string> arguments{
      "-nodefaultlibs", "-Wl,--wrap=__libc_start_main,--start-group", "-lgcc",
      "-lgcc_eh",       installed(installation, "glibc/libnewer.a"),  "-l:libc_nonshared.a"};
  names.insert(names.end(), {"libm.so.6", "libc.so.6", "ld-linux-x86-64.so.2"});
  for (const char* name : names) arguments.push_back(installed(installation, fmt::format("glibc/{}.stub", name)));
  arguments.emplace_back("-Wl,--end-group");
  return arguments;
}

std::string version_script(const std::vector<std::string>& exports, bool with_utilities) {
  std::string script = "{ global: ";
  for (const std::string& symbol : exports) script += symbol + "; ";
  if (with_utilities) script += std::string(kUtilities) + "; ";
  return script + "local: *; };\n";
}

}  // namespace

LinearSolver linear_solver_named(std::string_view name) {
  if (name == "sparse") return LinearSolver::Sparse;
  if (name == "dense") return LinearSolver::Dense;
  throw Error(Code::Usage, {}, "--linear-solver takes 'sparse' or 'dense', not '{}'", name);
}

void link(Compilation& compilation, const codegen::Object& object, const LinkOptions& options,
          const std::string& path) {
  const bool shared = !options.exports.empty();
  const Workshop workshop(path);
  const std::string& installation = compilation.request().installation;
  const char* solver = options.linear_solver == LinearSolver::Dense ? "dense" : "sparse";
  std::vector<std::string> arguments{"-o", workshop.product()};
  for (std::size_t i = 0; i < object.files.size(); ++i) {
    arguments.push_back(workshop.add(fmt::format("model-{}.o", i), object.files[i]));
  }
  arguments.push_back(installed(installation, fmt::format("{}-{}.o", options.runtime, solver)));
  const auto add = [&](const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  add({"-Wl,--as-needed,--gc-sections,--strip-all,--allow-shlib-undefined,-z,noexecstack"});
  if (shared) {
    const std::string script = workshop.add("exports", version_script(options.exports, !object.externals.empty()));
    // The one variable that is exported must be shared; see runtime/engine/utilities.cpp.
    add({"-shared", "-Wl,--no-undefined,-Bsymbolic-functions", "-Xlinker", "--version-script=" + script});
  } else {
    add({std::string("-Wl,--export-dynamic-symbol=") + kUtilities});
  }
  add(options.external_code ? *options.external_code
                            : compilation.externals().link_inputs(object.externals, shared).arguments());

  const auto link_with = [&](std::vector<std::string> libraries) {
    libraries.insert(libraries.begin(), arguments.begin(), arguments.end());
    return run_c_compiler(std::move(libraries), "link the model with its runtime");
  };
  // The linker would keep libpthread for the sake of code that it then drops, so the first attempt goes without.
  ProgramResult result = link_with(old_glibc(installation, {}));
  if (!result.succeeded) result = link_with(old_glibc(installation, {"libpthread.so.0", "libdl.so.2", "librt.so.1"}));
  // External code may call what only a newer glibc has.
  if (!result.succeeded && !object.externals.empty()) result = link_with({"-static-libgcc", "-lm"});
  if (!result.succeeded) {
    throw Error(Code::File, {}, "the model could not be linked with its runtime")
        .note({}, fmt::format("'cc' says:\n{}", trim(result.output)));
  }
  warn_of_newer_glibc(compilation, workshop.product(), "the model's external code");
  workshop.deliver();
}

void warn_of_newer_glibc(Compilation& compilation, const std::string& path, const std::string& subject) {
  const int minor = external::SharedObject(path).glibc_minor;
  if (minor <= kOldestGlibcMinor) return;
  compilation.diagnostics().warning(Error(Code::External, {},
                                          "because of {}, the result needs glibc 2.{} or newer, and not just 2.{}",
                                          subject, minor, kOldestGlibcMinor));
}

}  // namespace sheave::driver
