#include "compiler/driver/fmu/fmu.h"

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "compiler/driver/fmu/archive.h"
#include "compiler/driver/fmu/model_description.h"
#include "compiler/driver/temporary_folder.h"
#include "runtime/results/output_file.h"

namespace sheave::driver {
namespace {

namespace fs = std::filesystem;

TemporaryFolder scratch_folder() {
  const char* variable = std::getenv("TMPDIR");
  const std::string parent = variable != nullptr && *variable != 0 ? variable : "/tmp";
  return {parent + "/sheave-", fmt::format("cannot make a folder in '{}'", parent)};
}

std::string bytes_of(const std::string& path) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) throw Error(Code::File, {}, "cannot read '{}'", path);
  return std::move(bytes).str();
}

/// The name of the shared library, which must be an identifier of C.
std::string identifier_of(const std::string& model) {
  std::string identifier;
  for (const unsigned char c : model) identifier += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  return identifier;
}

/// The notices of the code that is in the FMU, as far as the installation has them.
void add_licences(std::vector<ArchiveEntry>& entries, const std::string& installation, LinearSolver linear_solver) {
  std::vector<std::string> names{"sheave.txt", "sundials.txt"};
  if (linear_solver == LinearSolver::Sparse) names.insert(names.end(), {"suitesparse.txt", "LGPL-2.1.txt"});
  for (const std::string& name : names) {
    const std::string path = installation + "/share/doc/sheave/licences/" + name;
    std::error_code ignored;
    if (fs::exists(path, ignored)) entries.push_back({"documentation/licenses/" + name, bytes_of(path)});
  }
}

}  // namespace

void export_fmu(Compilation& compilation, const FmuOptions& options, const std::string& path) {
  structure::System system = compilation.analyze({.tunable = true, .linearization = true}).system;
  compilation.check_output(path);
  const codegen::Object object = codegen::compile_object(system, compilation.sources(), compilation.externals());
  const bool is_two = options.version == FmiVersion::Two;
  const TemporaryFolder folder = scratch_folder();
  link(compilation, object, {"fmu", {is_two ? "fmi2*" : "fmi3*"}, options.linear_solver}, folder.file("model.so"));

  const std::string identifier = identifier_of(system.description.name);
  std::vector<ArchiveEntry> entries;
  entries.push_back({"modelDescription.xml", model_description(system, options.version, identifier)});
  entries.push_back({fmt::format("binaries/{}/{}.so", is_two ? "linux64" : "x86_64-linux", identifier),
                     bytes_of(folder.file("model.so"))});
  add_licences(entries, compilation.request().installation, options.linear_solver);
  write_archive(entries, folder.file("model.fmu"));
  runtime::write_file(path, bytes_of(folder.file("model.fmu")));
}

}  // namespace sheave::driver
