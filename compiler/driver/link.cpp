#include "compiler/driver/link.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "compiler/driver/temporary_folder.h"
#include "compiler/support/process.h"
#include "runtime/messages/text.h"

namespace sheave::driver {
namespace {

namespace fs = std::filesystem;

/// The functions of ModelicaUtilities.h, which a library's shared objects bind to when they are loaded.
constexpr const char* kUtilities = "Modelica*";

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
    std::FILE* file = std::fopen(path.c_str(), "wbe");
    if (file == nullptr) refuse(std::strerror(errno));
    const bool complete = std::fwrite(content.data(), 1, content.size(), file) == content.size();
    if (std::fclose(file) != 0 || !complete) refuse(std::strerror(errno));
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

std::string runtime_object(const std::string& installation, const LinkOptions& options) {
  std::string path = fmt::format("{}/lib/sheave/{}-{}.o", installation, options.runtime,
                                 options.linear_solver == LinearSolver::Dense ? "dense" : "sparse");
  std::error_code failure;
  if (!fs::is_regular_file(path, failure)) {
    throw Error(Code::File, {}, "this installation of Sheave is incomplete: '{}' is missing", path);
  }
  return path;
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
  std::vector<std::string> arguments{"-o", workshop.product(), workshop.add("model.o", object.bytes),
                                     runtime_object(compilation.request().installation, options)};
  const auto add = [&](const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  add({"-static-libgcc", "-Wl,--as-needed,--gc-sections,--strip-all,-z,noexecstack"});
  if (shared) {
    const std::string script = workshop.add("exports", version_script(options.exports, !object.externals.empty()));
    add({"-shared", "-Wl,--no-undefined,-Bsymbolic", "-Xlinker", "--version-script=" + script});
  } else {
    add({std::string("-Wl,--export-dynamic-symbol=") + kUtilities});
  }
  if (!object.externals.empty()) add(compilation.externals().link_arguments(object.externals, shared));
  add({"-lm"});

  const ProgramResult result = run_c_compiler(std::move(arguments), "link the model with its runtime");
  if (!result.succeeded) {
    throw Error(Code::File, {}, "the model could not be linked with its runtime")
        .note({}, fmt::format("'cc' says:\n{}", runtime::trim(result.output)));
  }
  workshop.deliver();
}

}  // namespace sheave::driver
