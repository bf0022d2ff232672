// A program's standard error and signals, the same in `sheave` and in a built simulator. A library does not use them.
#pragma once

#include "runtime/run/run.h"

namespace sheave::runtime {

/// Writes messages to standard error, in colour if that is a terminal and NO_COLOR is not set.
class Console final : public MessageSink {
 public:
  /// From now on a write past `ulimit -f` fails, and so is reported like a full disk.
  Console();

  void report(const Message& message) override;
  /// For a run that reports here, shows its progress on a terminal, and stops at Ctrl-C or SIGTERM. Another signal,
  /// a moment later, ends the process, as usual.
  Host host();

  MessageStyle style;
};

/// Leaves a signal alone if something else has claimed it: a sanitizer, or a shell that runs us in the background.
void handle_signal(int signal, void (*handler)(int), unsigned flags);

}  // namespace sheave::runtime
