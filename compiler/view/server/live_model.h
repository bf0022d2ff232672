// Compiles and runs the model again whenever its sources or the page's settings change.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/view/server/board.h"
#include "compiler/view/server/watcher.h"
#include "compiler/view/server/worker.h"

namespace sheave::view {

/// `conduct` is for one thread, and the other calls for any.
class LiveModel {
 public:
  LiveModel(const Subject& subject, Board& board, Watcher& watcher);

  [[noreturn]] void conduct();

  /// Takes the page's `Settings`, and runs again. Returns false, and changes nothing, if a value does not suit its
  /// parameter. Values come as numbers, so the page cannot bring in Modelica text. One for a parameter that the model
  /// lacks waits until it has it again.
  bool apply(const Json& settings);
  void stop();
  /// Compiles again if one of these files matters.
  void notice(const std::set<std::string>& saved);
  /// The page's `Drawing` of a component, as JSON.
  std::string draw(const std::string& component);

 private:
  using Clock = std::chrono::steady_clock;

  /// What the other threads ask of `conduct`.
  struct Wishes {
    std::map<std::string, double> values;
    Json stop_time;
    bool run = true, compile = true, stop = false;
  };

  bool bring_up_to_date();
  bool compile(const Json& set);
  void watch(const std::vector<std::string>& files, std::filesystem::file_time_type since);
  void simulate();
  /// The worker's next frame. Once `is_unwanted` says so, the worker has `patience` to send it, or else it is ended.
  std::optional<Frame> next_frame(const std::function<bool()>& is_unwanted, Clock::duration patience);
  /// The values as Modelica, of the structural parameters or of the others, or of both.
  Json assignments(std::optional<bool> structural) const;
  /// Changes the board in one step. With null, the messages stay.
  void show(const char* phase, const Json& messages, const std::function<void()>& edit = nullptr);

  const Subject& subject_;
  Board& board_;
  Watcher& watcher_;

  mutable std::mutex mutex_;
  std::condition_variable wished_;
  Wishes wishes_;
  std::map<std::string, Json> parameters_;  ///< Of the last compilation that succeeded.
  std::set<std::string> files_;             ///< All that any compilation has read.
  bool is_broken_ = false;                  ///< A file that is not among them yet may mend it.
  /// The files from loadResource, each with the time of its last change as the last run left it.
  std::map<std::string, std::filesystem::file_time_type> resources_;
  bool is_busy_ = false;  ///< Compiling or running.

  // These are for `conduct` alone.
  std::optional<Worker> worker_;
  std::optional<Clock::time_point> interrupted_;
  Json compiled_in_, warnings_;
};

}  // namespace sheave::view
