#include "compiler/format/format.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <tuple>

#include "base/files.h"
#include "base/text_file.h"
#include "base/write_all.h"
#include "compiler/cli/command.h"
#include "compiler/syntax/storage.h"
#include "runtime/results/draft.h"

namespace sheave::cli {
namespace {

constexpr std::string_view kStandardInput = "-";

std::vector<std::string> files_of(const std::string& path) {
  if (!is_folder(path)) return {path};
  syntax::FileList list = syntax::modelica_files_under(path);
  if (!list.problem.empty()) throw Error(Code::File, {}, "{}", list.problem);
  if (list.files.empty()) throw Error(Code::Usage, {}, "there is no .mo file under '{}'", path);
  return std::move(list.files);
}

/// Unlike a result, a source cannot be made again. So it is never written in place, and the new text is on the disk
/// before it takes the name.
void replace(const std::string& path, std::string_view bytes) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw Error(Code::File, {}, "cannot write '{}': {}; it is unchanged", path, std::strerror(errno));
  };
  struct stat old = {};
  require(stat(path.c_str(), &old) == 0 && access(path.c_str(), W_OK) == 0);
  if (!S_ISREG(old.st_mode)) throw Error(Code::File, {}, "cannot write '{}': it is not an ordinary file", path);
  runtime::Draft draft(real_path(path));
  runtime::Descriptor file;
  require(draft.open(file));
  // Only root can keep another user's file theirs; anybody else keeps its group if they can.
  std::ignore = fchown(file.number(), geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
  require(write_all(file.number(), bytes) && fsync(file.number()) == 0 && draft.close_and_replace(file));
}

/// Returns whether the file was in the style already.
bool format_file(const std::string& path, bool check, Sources& sources, Diagnostics& diagnostics) {
  const bool is_filter = path == kStandardInput;
  TextForm form;
  auto read = read_text_file(is_filter ? "/dev/stdin" : path, &form);
  if (const Message* refusal = std::get_if<Message>(&read)) throw Error(refusal->code, {}, "{}", refusal->text);
  const SourceFile& file = sources.add(path, std::get<std::string>(std::move(read)));
  const std::string text = format::formatted(file, diagnostics);
  const bool was_formatted = text == file.text;
  if (check || (was_formatted && !is_filter)) return was_formatted;
  const std::optional<std::string> bytes = encode(text, form);
  if (!bytes) throw Error(Code::File, {}, "cannot write '{}' as {}; save it as UTF-8", path, form.encoding);
  if (is_filter) {
    print(*bytes);
  } else {
    replace(path, *bytes);
  }
  return was_formatted;
}

Status run(Invocation& invocation) {
  std::vector<std::string> files;
  for (const std::string& path : invocation.operands) std::ranges::copy(files_of(path), std::back_inserter(files));
  const bool check = invocation.has("check");
  Status status = Status::Done;
  for (const std::string& path : files) {
    Sources sources;
    Diagnostics diagnostics(sources, invocation.console);
    try {
      if (!format_file(path, check, sources, diagnostics)) {
        if (check) status = std::max(status, Status::Illegal);
        if (path != kStandardInput) print(fmt::format("{} {}\n", check ? "would format" : "formatted", path));
      }
    } catch (const Error& error) {
      diagnostics.error(error);
    } catch (const Reported&) {
      if (diagnostics.status() == Status::Done) throw;
    }
    status = std::max(status, diagnostics.status());
  }
  return status;
}

const Registration kFormat({
    .name = "format",
    .summary = "Lay out Modelica files in one style, in place; a folder stands for its files, and - for a pipe",
    .examples = {"sheave format Drive.mo", "sheave format --check libraries/Shop"},
    .options = {{"check", 0, "", false, "Change nothing, and exit with status 1 if a file would change"}},
    .run = run,
    .operands = "PATH...",
});

}  // namespace
}  // namespace sheave::cli
