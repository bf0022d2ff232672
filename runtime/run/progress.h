// The line on a terminal that shows how far a long run has come.
#pragma once

#include <chrono>

#include "runtime/engine/experiment.h"
#include "runtime/messages/message.h"

namespace sheave::runtime {

/// Passes messages on, and takes its line away for each, and at the end.
class Progress final : public MessageSink {
 public:
  /// Unless `shown`, it only passes messages on.
  Progress(MessageSink& messages, bool shown) : messages_(messages), shown_(shown) {}
  ~Progress() override { erase(); }

  void update(double time, const Experiment& experiment) {
    if (shown_ && Clock::now() >= due_) draw(time, experiment);
  }
  void report(const Message& message) override;

 private:
  using Clock = std::chrono::steady_clock;

  void draw(double time, const Experiment& experiment);
  void erase();

  MessageSink& messages_;
  bool shown_, drawn_ = false;
  Clock::time_point start_ = Clock::now(), due_ = start_ + std::chrono::seconds(1);
};

}  // namespace sheave::runtime
