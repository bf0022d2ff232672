#include "compiler/cli/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <string>

#include "runtime/run/console.h"

namespace sheave::cli {
namespace {

std::string crash_message;

void on_crash(int /*signal*/) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, crash_message.data(), crash_message.size());
  _exit(static_cast<int>(Status::Internal));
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
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    runtime::handle_signal(signal, on_crash, SA_ONSTACK);
  }
}

}  // namespace sheave::cli
