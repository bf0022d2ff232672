#include "compiler/view/server/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "runtime/failure.h"

namespace sheave::view {
namespace {

[[noreturn]] void cannot_start(int error) {
  throw runtime::Failure(Code::File, std::string("cannot start a process: ") + std::strerror(error));
}

int spawn_self(pid_t& process, std::vector<std::string> words, int socket) {
  std::string mark = std::string(kWorkerVariable) + "=1";
  std::vector<char*> arguments, environment{mark.data()};
  for (std::string& word : words) arguments.push_back(word.data());
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  arguments.push_back(nullptr);
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, kWorkerDescriptor);
  posix_spawn_file_actions_addclosefrom_np(&actions, kWorkerDescriptor + 1);
  // A group of its own lets the programs that a model starts be ended with it. Such a group cannot read the terminal.
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // Unlike its path, this still leads to the same program once a newer one has been installed.
  const int error =
      posix_spawn(&process, "/proc/self/exe", &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Worker::Worker(const Subject& subject, const Json& job) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot_start(errno);
  const int error = spawn_self(process_, subject.command_line, ends[1]);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    cannot_start(error);
  }
  socket_ = ends[0];
  send(job);
}

Worker::~Worker() {
  end();
  close(socket_);
}

int Worker::end() {
  int status = 0;
  if (process_ == 0) return status;
  kill(-process_, SIGKILL);
  waitpid(std::exchange(process_, 0), &status, 0);
  return status;
}

bool Worker::wait(std::chrono::milliseconds longest) const {
  pollfd watched{socket_, POLLIN, 0};
  return poll(&watched, 1, static_cast<int>(longest.count())) > 0;
}

Frame Worker::receive() {
  if (std::optional<Frame> frame = receive_frame(socket_)) return std::move(*frame);
  const int status = end();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw runtime::Failure(Code::Internal, "the model's process was killed, perhaps for want of memory");
  }
  const bool has_exited = WIFEXITED(status) && WEXITSTATUS(status) != static_cast<int>(Status::Internal);
  throw runtime::Failure(Code::Internal,
                         (has_exited ? "the model's process exited with status " + std::to_string(WEXITSTATUS(status))
                                     : "the model's process crashed") +
                             "; unless its external C code did that, this is a fault in Sheave itself");
}

void Worker::interrupt() const {
  if (process_ != 0) kill(process_, SIGUSR1);
}

}  // namespace sheave::view
