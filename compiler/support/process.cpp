#include "compiler/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "compiler/support/diagnostics.h"

namespace sheave {
namespace {

std::string read_to_end(int descriptor) {
  std::string text;
  char buffer[4096];
  for (;;) {
    const ssize_t count = read(descriptor, buffer, sizeof buffer);
    if (count > 0) {
      text.append(buffer, static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

}  // namespace

std::optional<ProgramResult> run_program(const std::vector<std::string>& command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return std::nullopt;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = read_to_end(ends[0]);
  close(ends[0]);
  if (!started) return std::nullopt;

  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return ProgramResult{status == 0, std::move(output)};
}

ProgramResult run_c_compiler(std::vector<std::string> arguments, const std::string& purpose, Place place) {
  arguments.insert(arguments.begin(), "cc");
  if (auto result = run_program(arguments)) return std::move(*result);
  throw Error(Code::File, place,
              "a C compiler is needed to {}, but there is no 'cc' on the PATH; install one (on Debian and Ubuntu: "
              "apt install gcc libc6-dev)",
              purpose);
}

}  // namespace sheave
