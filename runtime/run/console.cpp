#include "runtime/run/console.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace sheave::runtime {
namespace {

bool is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

MessageStyle text_style() {
  const bool colour = is_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  return colour ? MessageStyle::Colour : MessageStyle::Plain;
}

using Clock = std::chrono::steady_clock;

std::atomic<bool> interrupted = false;
std::atomic<Clock::time_point> first_interrupt = Clock::time_point::max();

/// `timeout` signals its child and then their whole group, which must not count as asking twice.
void on_interrupt(int signal) {
  constexpr std::chrono::milliseconds kEcho(250);
  const Clock::time_point now = Clock::now();
  if (!interrupted.exchange(true)) first_interrupt = now;
  if (now - kEcho < first_interrupt.load()) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Console::Console() : style(text_style()) { handle_signal(SIGXFSZ, SIG_IGN, 0); }

void Console::report(const Message& message) { std::fputs(render(message, style).c_str(), stderr); }

Host Console::host() {
  for (const int signal : {SIGINT, SIGTERM}) handle_signal(signal, on_interrupt, SA_RESTART);
  return {.messages = *this, .interrupt = &interrupted, .progress = style != MessageStyle::Json && is_terminal()};
}

void handle_signal(int signal, void (*handler)(int), unsigned flags) {
  struct sigaction action = {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  sigaction(signal, &action, nullptr);
}

}  // namespace sheave::runtime
