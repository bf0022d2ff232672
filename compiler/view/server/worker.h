#pragma once

#include <sys/types.h>

#include <chrono>

#include "compiler/view/channel.h"
#include "compiler/view/view.h"

namespace sheave::view {

/// The server's hold on one worker process. The process ends with this, or with the thread that made it.
class Worker {
 public:
  /// Throws a runtime::Failure if there can be no more processes.
  Worker(const Subject& subject, const Json& job);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void send(const Json& order) const { send_frame(socket_, order); }
  /// Whether `receive` would not have to wait any longer.
  bool wait(std::chrono::milliseconds longest) const;
  /// Throws a runtime::Failure that says what happened if the process has ended.
  Frame receive();
  /// Asks a run to stop where it is.
  void interrupt() const;

 private:
  /// Returns the status that `waitpid` gives.
  int end();

  pid_t process_ = 0;
  int socket_ = -1;
};

}  // namespace sheave::view
