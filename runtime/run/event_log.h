// What an event changed, for --events.
#pragma once

#include <vector>

#include "runtime/engine/instance.h"

namespace sheave::runtime {

class EventLog {
 public:
  explicit EventLog(Instance& instance);

  /// Before an event.
  void remember();
  /// After it: whether a discrete variable or a state has another value.
  bool changed() const;
  /// After it: a note with its time, its causes, and those variables.
  Message describe() const;

 private:
  Instance& instance_;
  std::vector<const Variable*> watched_;
  std::vector<double> values_;
};

}  // namespace sheave::runtime
