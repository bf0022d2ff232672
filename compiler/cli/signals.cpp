#include "compiler/cli/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <string>

namespace sheave::cli {
namespace {

std::string crash_message;
std::atomic<bool> interrupted = false;

void on_crash(int /*signal*/) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, crash_message.data(), crash_message.size());
  _exit(static_cast<int>(Status::Internal));
}

/// Leaves a signal alone if something else has claimed it: a sanitizer, or a shell that runs us in the background.
void handle(int signal, void (*handler)(int), unsigned flags) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_crashes(MessageStyle style) {
  crash_message = render({.code = Code::Internal,
                          .text = "Sheave crashed; unless the model's external C code did it, this is a fault in "
                                  "Sheave itself. Please report it, with the model"},
                         style);
  // The handler must run even when the stack has overflowed.
  static std::array<char, 1 << 16> spare_stack;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
    stack = {.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);
  }
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) handle(signal, on_crash, SA_ONSTACK);
  // Past `ulimit -f` a write then fails, and is reported like a full disk.
  handle(SIGXFSZ, SIG_IGN, 0);
}

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) {
    handle(signal, [](int) { interrupted = true; }, SA_RESETHAND | SA_RESTART);
  }
  return interrupted;
}

}  // namespace sheave::cli
