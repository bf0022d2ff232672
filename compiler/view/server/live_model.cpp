#include "compiler/view/server/live_model.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "runtime/failure.h"

namespace sheave::view {
namespace {

using namespace std::chrono_literals;

/// While a slider is dragged, a run may take this long before a newer value ends it. Else no run would be seen.
constexpr auto kQuickRun = 150ms;
/// A run that does not heed an interrupt within this time is stuck in external code.
constexpr auto kPatience = 500ms;

/// Nothing if the parameter's type has no such value.
std::optional<std::string> literal_for(const Json& parameter, double value) {
  const Json& type = parameter.at("type");
  if (type == "Real") return exact_text(value);
  if (value != std::floor(value) || std::abs(value) > 1e15) return std::nullopt;
  if (type == "Integer") return std::to_string(std::llround(value));
  if (type == "Boolean") return value != 0 ? "true" : "false";
  const Json& literals = parameter.at("literals");
  if (value < 1 || value > static_cast<double>(literals.size())) return std::nullopt;
  return parameter.at("enumeration").get<std::string>() + '.' +
         literals[static_cast<std::size_t>(value) - 1].get<std::string>();
}

/// The same for all files that are missing.
std::filesystem::file_time_type stamp_of(const std::string& file) {
  std::error_code missing;
  return std::filesystem::last_write_time(file, missing);
}

Json joined(Json first, const Json& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

LiveModel::LiveModel(const Subject& subject, Board& board, Watcher& watcher)
    : subject_(subject), board_(board), watcher_(watcher), warnings_(Json::array()) {
  const std::string& name = subject.request.model;
  const std::vector<std::string>& sources = subject.request.sources;
  for (const std::string& source : sources) {
    const std::string file = std::filesystem::is_directory(source) ? source + "/package.mo" : source;
    watcher_.add(file);
    files_.insert(Watcher::name_of(file));
  }
  board_.change(
      [&] { board_.model = {{"name", name.empty() ? sources.front() : name}, {"edition", 0}, {"catalog", nullptr}}; });
  show("compiling", warnings_);
}

bool LiveModel::apply(const Json& settings) {
  const auto values = settings.at("values").get<std::map<std::string, double>>();
  const Json& stop_time = settings.at("stopTime");
  const std::lock_guard lock(mutex_);
  for (const auto& [name, value] : values) {
    const auto parameter = parameters_.find(name);
    if (parameter != parameters_.end() && !literal_for(parameter->second, value)) return false;
  }
  if (!stop_time.is_null() && !stop_time.is_number()) return false;
  wishes_.values = values;
  wishes_.stop_time = stop_time;
  wishes_.run = true;
  wishes_.stop = false;
  wished_.notify_one();
  return true;
}

void LiveModel::stop() {
  const std::lock_guard lock(mutex_);
  wishes_.stop = true;
  wishes_.run = false;
}

void LiveModel::notice(const std::set<std::string>& saved) {
  const std::lock_guard lock(mutex_);
  const auto matters = [&](const std::string& file) {
    // A model may write its own resources, and would then run for ever.
    const auto resource = resources_.find(file);
    if (resource != resources_.end() && !is_busy_ && resource->second != stamp_of(file)) return true;
    return files_.contains(file) || (is_broken_ && file.ends_with(".mo"));
  };
  if (std::ranges::none_of(saved, matters)) return;
  wishes_.run = wishes_.compile = true;
  wished_.notify_one();
}

std::string LiveModel::draw(const std::string& component) {
  Worker worker(subject_, {{"job", "draw"}, {"component", component}, {"set", assignments(std::nullopt)}});
  return worker.receive().body;
}

Json LiveModel::assignments(std::optional<bool> structural) const {
  const std::lock_guard lock(mutex_);
  Json set = Json::object();
  for (const auto& [name, value] : wishes_.values) {
    const auto parameter = parameters_.find(name);
    if (parameter == parameters_.end() || (structural && parameter->second.at("structural") != *structural)) continue;
    if (const std::optional<std::string> literal = literal_for(parameter->second, value)) set[name] = *literal;
  }
  return set;
}

void LiveModel::show(const char* phase, const Json& messages, const std::function<void()>& edit) {
  const std::lock_guard lock(mutex_);
  if (std::string_view(phase) == "idle") {
    is_busy_ = false;
    for (auto& [file, stamp] : resources_) stamp = stamp_of(file);
  }
  board_.change([&] {
    board_.model["phase"] = phase;
    if (!messages.is_null()) board_.model["messages"] = messages;
    board_.model["settings"] = {{"values", wishes_.values}, {"stopTime", wishes_.stop_time}};
    if (edit) edit();
  });
}

void LiveModel::conduct() {
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      wished_.wait(lock, [&] { return wishes_.run; });
      wishes_.run = wishes_.stop = false;
      is_busy_ = true;
    }
    try {
      if (bring_up_to_date()) simulate();
    } catch (const runtime::Failure& failure) {
      worker_.reset();
      show("idle", Json::array({failure.message()}), [&] {
        for (const std::shared_ptr<Run>& run : board_.runs) {
          if (run->state == Run::State::Running) run->state = Run::State::Failed;
        }
      });
    }
  }
}

bool LiveModel::bring_up_to_date() {
  bool is_edited = false;
  {
    const std::lock_guard lock(mutex_);
    is_edited = std::exchange(wishes_.compile, false);
  }
  // An edited model is first compiled as it stands, since the page's changes may name parameters that it has lost.
  if (is_edited && !compile(Json::object())) return false;
  // One structural change may bring in the parameter of another, or take it away.
  for (std::set<Json> tried;;) {
    const Json set = assignments(true);
    if ((worker_ && set == compiled_in_) || !tried.insert(set).second) return true;
    if (!compile(set)) return false;
  }
}

bool LiveModel::compile(const Json& set) {
  show("compiling", nullptr);
  const auto start = std::filesystem::file_time_type::clock::now();
  worker_.emplace(subject_, Json{{"job", "compile"}, {"set", set}});
  interrupted_.reset();
  const auto is_unwanted = [&] {
    const std::lock_guard lock(mutex_);
    return wishes_.compile || wishes_.stop;
  };
  std::optional<Frame> frame = next_frame(is_unwanted, 0s);
  if (!frame) {
    show("idle", nullptr);
    return false;
  }
  const Json& head = frame->head;
  const bool succeeded = head.at("ok");
  watch(head.at("files"), start);
  {
    const std::lock_guard lock(mutex_);
    is_broken_ = !succeeded;
    for (const Json& resource : head.at("resources")) {
      watcher_.add(resource.get<std::string>());
      resources_.try_emplace(Watcher::name_of(resource.get<std::string>()));
    }
    if (succeeded) {
      // A parameter that was compiled in stays so, though its new value might let it be set later.
      std::map<std::string, Json> known;
      for (const Json& parameter : head.at("parameters")) {
        const std::string name = parameter.at("name");
        known[name] = parameter;
        if (set.contains(name)) known[name]["structural"] = true;
      }
      parameters_ = std::move(known);
    }
  }
  compiled_in_ = set;
  warnings_ = head.at("messages");
  if (!succeeded) worker_.reset();
  show(succeeded ? "running" : "idle", warnings_, [&] {
    if (const std::string name = head.at("name"); !name.empty()) board_.model["name"] = name;
    board_.model["edition"] = board_.next_id();
    if (!succeeded) return;
    board_.compiled = std::make_shared<const Catalog>(Catalog{board_.next_id(), std::move(frame->body)});
    board_.model["catalog"] = board_.compiled->id;
  });
  return succeeded;
}

void LiveModel::watch(const std::vector<std::string>& files, std::filesystem::file_time_type since) {
  for (const std::string& file : files) {
    std::error_code missing;
    if (!std::filesystem::exists(file, missing)) continue;
    const std::lock_guard lock(mutex_);
    watcher_.add(file);
    // It may have been saved after it was read, and before it was watched.
    if (files_.insert(Watcher::name_of(file)).second && std::filesystem::last_write_time(file, missing) >= since) {
      wishes_.run = wishes_.compile = true;
    }
  }
}

void LiveModel::simulate() {
  const auto run = std::make_shared<Run>();
  run->id = board_.next_id();
  const Json set = assignments(false);
  run->set = compiled_in_;
  run->set.update(set);
  {
    const std::lock_guard lock(mutex_);
    worker_->send({{"set", set}, {"stopTime", wishes_.stop_time}});
  }
  const Clock::time_point start = Clock::now();
  interrupted_.reset();
  // A quick run is shown only when it has ended, so that the page draws once.
  bool is_shown = false;
  double progress = 0;
  const auto update = [&] {
    run->progress = progress;
    if (std::exchange(is_shown, true)) return;
    run->catalog = board_.compiled;
    board_.runs.push_back(run);
  };
  const auto is_unwanted = [&] {
    const bool is_slow = Clock::now() - start > kQuickRun;
    if (is_slow && !is_shown) show("running", warnings_, update);
    const std::lock_guard lock(mutex_);
    return wishes_.stop || wishes_.compile || (wishes_.run && is_slow);
  };

  std::optional<Frame> frame;
  while ((frame = next_frame(is_unwanted, kPatience)) && frame->head.at("kind") == "rows") {
    run->rows.append(frame->head.at("count"), frame->body);
    progress = frame->head.at("progress");
    if (is_shown) show("running", nullptr, update);
  }
  const bool is_done = frame && frame->head.at("status") == Status::Done;
  show("idle", frame ? joined(frame->head.at("messages"), warnings_) : warnings_, [&] {
    update();
    run->state = is_done ? Run::State::Done : interrupted_ ? Run::State::Stopped : Run::State::Failed;
    if (!frame) return;
    run->seconds = frame->head.at("seconds");
    run->details = std::move(frame->body);
  });
}

std::optional<Frame> LiveModel::next_frame(const std::function<bool()>& is_unwanted, Clock::duration patience) {
  for (;;) {
    if (!interrupted_ && is_unwanted()) interrupted_ = Clock::now();
    if (interrupted_ && Clock::now() - *interrupted_ >= patience) {
      worker_.reset();
      return std::nullopt;
    }
    if (interrupted_) worker_->interrupt();
    if (worker_->wait(10ms)) return worker_->receive();
  }
}

}  // namespace sheave::view
