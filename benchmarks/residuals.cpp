// Times the generated code for the states' derivatives beside the same equations in C++.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <list>
#include <stdexcept>
#include <unordered_map>

#include "benchmarks/by_hand.h"
#include "compiler/driver/simulator.h"
#include "runtime/engine/machine.h"
#include "runtime/names.h"

namespace sheave::benchmarks {
namespace {

constexpr double kTime = 0.3;

struct Model {
  std::string name;
  int size;
  std::vector<std::string> states;  ///< In the order that `by_hand` has them.
  double typical;                   ///< The size of a state.
  void (*by_hand)(int n, double time, const double* x, double* rate);
};

Model shaft_line_model(int n) {
  Model model{"ShaftLine", n, {}, 2, shaft_line};
  for (const char* state : {"phi", "w"}) {
    for (int i = 1; i <= n; ++i) model.states.push_back(fmt::format("disk[{}].{}", i, state));
  }
  return model;
}

Model brake_disk_model(int n) {
  Model model{"BrakeDisk", n, {}, 400, brake_disk};
  for (int i = 0; i < n * n; ++i) model.states.push_back(fmt::format("T[{},{}]", i / n + 1, i % n + 1));
  return model;
}

/// Both forms of a model, at one state.
class Contest final : MessageSink, runtime::Server {
 public:
  explicit Contest(Model model)
      : model_(std::move(model)),
        compilation_({.sources = {SHEAVE_BENCHMARKS},
                      .model = "Benchmarks." + model_.name,
                      .overrides = {{"N", std::to_string(model_.size)}}},
                     *this) {
    if (compilation_.attempt([&] { simulator_.emplace(compilation_); }) != Status::Done) fail("does not compile");
    const runtime::Description& description = simulator_->description();
    machine_.emplace(description, simulator_->routines(), static_cast<MessageSink&>(*this),
                     static_cast<Server&>(*this));
    machine_->run(description.routines.parameters);
    machine_->run(description.routines.initial);
    compare(set_state());
  }

  void add_benchmarks() {
    add("generated", [this] { generated(); });
    add("by_hand", [this] { by_hand(); });
  }

 private:
  void generated() { machine_->run(simulator_->description().routines.derivatives); }
  void by_hand() { model_.by_hand(model_.size, kTime, x_.data(), rate_.data()); }

  template <class Work>
  void add(const char* form, Work work) const {
    const auto measure = [work](benchmark::State& state) {
      for ([[maybe_unused]] auto turn : state) work();
    };
    benchmark::RegisterBenchmark(fmt::format("{}/{}/{}", model_.name, form, model_.size).c_str(), measure)
        ->Unit(benchmark::kMicrosecond);
  }

  /// Gives the slot of each state.
  std::vector<runtime::Slot> set_state() {
    const runtime::Description& description = simulator_->description();
    std::unordered_map<std::string, runtime::Slot> named;
    for (const runtime::Variable& variable : description.variables) {
      named[runtime::full_name(description, variable)] = variable.slot;
    }
    (*machine_)[runtime::kTimeSlot] = kTime;
    std::vector<runtime::Slot> slots;
    for (const std::string& state : model_.states) {
      slots.push_back(named.at(state));
      x_.push_back(model_.typical * (1 + 0.25 * std::sin(static_cast<double>(slots.size()))));
      (*machine_)[slots.back()] = x_.back();
    }
    rate_.resize(x_.size());
    return slots;
  }

  void compare(const std::vector<runtime::Slot>& slots) {
    generated();
    by_hand();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const double rate = (*machine_)[slots[i] + simulator_->description().states];
      if (std::abs(rate - rate_[i]) <= 1e-7 * (1 + std::abs(rate))) continue;
      fail(fmt::format("has der({}) = {}, but by hand {}", model_.states[i], rate, rate_[i]));
    }
  }

  [[noreturn]] void fail(const std::string& fault) const { throw std::runtime_error(model_.name + " " + fault); }
  void report(const Message& message) override { std::fputs(render(message, MessageStyle::Plain).c_str(), stderr); }
  bool serve(SheaveService /*service*/, std::uint32_t /*index*/) override { fail("has a loop or an event"); }

  Model model_;
  driver::Compilation compilation_;
  std::optional<driver::Simulator> simulator_;
  std::optional<runtime::Machine> machine_;
  std::vector<double> x_, rate_;
};

}  // namespace
}  // namespace sheave::benchmarks

int main(int argc, char** argv) try {
  using namespace sheave::benchmarks;
  benchmark::Initialize(&argc, argv);
  std::list<Contest> contests;
  for (Model model : {shaft_line_model(200), shaft_line_model(2000), brake_disk_model(50), brake_disk_model(100)}) {
    contests.emplace_back(std::move(model)).add_benchmarks();
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
