#include "compiler/driver/linear/linearize.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "compiler/driver/linear/sampled_loop.h"
#include "compiler/driver/linear/transfer.h"
#include "runtime/engine/hidden_controllers.h"
#include "runtime/failure.h"
#include "runtime/results/sink.h"
#include "runtime/solver/steady/steady.h"

namespace sheave::driver {
namespace {

using Eigen::Index;
using runtime::Failure;

constexpr std::uint32_t kMostStates = 4000;

void check_request(const runtime::Description& description, double start, double time) {
  if (time < start) throw Failure(Code::Usage, fmt::format("the time {} is before the start time {}", time, start));
  if (description.states <= kMostStates) return;
  throw Failure(Code::Unsupported, fmt::format("linearising {} states is not supported; the matrices are dense, and "
                                               "the limit is {}",
                                               description.states, kMostStates));
}

std::vector<double> by_rows(const Matrix& matrix) {
  const Matrix transposed = matrix.transpose();
  return {transposed.data(), transposed.data() + transposed.size()};
}

/// The number of a delay whose input the states or the inputs reach, and whose result is felt.
std::optional<std::size_t> delay_taking_part(const LinearSystem& system) {
  for (std::size_t k = 0; k < system.delays.size(); ++k) {
    const auto from_end = static_cast<Index>(system.delays.size() - k);
    bool reached = false, felt = false;
    for (const LinearSystem::Phase& phase : system.phases) {
      const Index row = phase.d.rows() - from_end, column = phase.d.cols() - from_end;
      reached |= !phase.c.row(row).isZero(0) || !phase.d.row(row).isZero(0);
      felt |= !phase.b.col(column).isZero(0) || !phase.d.col(column).isZero(0);
    }
    if (reached && felt) return k;
  }
  return std::nullopt;
}

class Linearizer {
 public:
  Linearizer(const runtime::Description& description, const LinearRequest& request, LinearModel& model)
      : request_(request),
        ports_(find_ports(description, request)),
        model_(model),
        others_(request.opened.size() + description.delays.size()) {
    for (const Port& port : std::span(ports_.inputs).first(ports_.inputs.size() - others_))
      model.inputs.push_back(port.name);
    for (const Port& port : std::span(ports_.outputs).first(ports_.outputs.size() - others_))
      model.outputs.push_back(port.name);
    if (ports_.is_loop_gain) {
      model.inputs = {request.opened[0]};
      model.outputs = {'-' + request.opened[0]};
    }
    if (request.wants_response && (model.inputs.size() != 1 || model.outputs.size() != 1)) {
      throw Failure(Code::Usage, fmt::format("a frequency response is from one signal to one, and not from {} to {}; "
                                             "name them with --from and --to",
                                             model.inputs.size(), model.outputs.size()));
    }
  }

  void linearize(runtime::Engine& engine, bool is_steady) {
    model_.time = engine.time();
    if (!is_steady) judge_point(engine);
    check_controllers(engine);
    HybridSystem hybrid(find_slopes(engine, ports_), ports_);
    LinearSystem system = open_loops(hybrid);
    for (const runtime::Delay& delay : engine.description().delays)
      system.delays.push_back(engine.slots()[delay.delay]);
    const std::optional<std::size_t> delay = delay_taking_part(system);
    const auto at_delay = [&](const std::string& text) {
      return engine.machine().explainer().message(Code::Unsupported,
                                                  engine.description().delays[delay.value_or(0)].site, text);
    };
    if (delay && system.step > 0)
      throw Failure(at_delay("linearising a model in which both delay() and samples take part is not supported"));
    if (delay && !request_.wants_response) {
      throw Failure(at_delay(
          "modes and matrices are not supported where delay() takes part; --bode gives the frequency response"));
    }

    const auto inputs = std::ssize(model_.inputs), outputs = std::ssize(model_.outputs);
    const LinearSystem::Phase whole = system.whole_period();
    model_.period = system.period();
    model_.states = hybrid.states;
    model_.locked = hybrid.locked;
    model_.a = by_rows(whole.a);
    model_.b = by_rows(whole.b.leftCols(inputs));
    model_.c = by_rows(whole.c.topRows(outputs));
    model_.d = by_rows(whole.d.topLeftCorner(outputs, inputs));
    if (!runtime::all_finite(model_.a)) throw Failure(Code::Domain, "the linear model grows beyond all bounds");
    model_.modes = find_modes(model_.a, model_.states.size(), model_.period);
    if (gain_from_poles_) drop_ports(engine);
    if (!request_.wants_response) return;
    respond(engine, system);
    if (!delay) return;
    model_.modes.clear();
    for (std::vector<double>* matrix : {&model_.a, &model_.b, &model_.c, &model_.d}) std::ranges::fill(*matrix, NAN);
    engine.machine().report(
        Severity::Warning,
        at_delay("this delay() takes part, so there is only the frequency response, and no modes or matrices"));
  }

 private:
  static void warn(runtime::Engine& engine, Code code, const std::string& text, const std::string& note) {
    Message message = engine.machine().explainer().message(code, runtime::kNone, text);
    message.notes.push_back({{}, note});
    engine.machine().report(Severity::Warning, std::move(message));
  }

  void judge_point(runtime::Engine& engine) {
    const std::optional<std::string> cause = runtime::Steady(engine).unsteadiness();
    model_.steady = !cause;
    if (!cause) return;
    warn(engine, Code::Solver, "this is no steady state or steady motion: " + *cause,
         "unless the model is linear, its modes hold only for this instant, and do not tell whether it is stable; "
         "--steady finds a steady point");
  }

  void check_controllers(runtime::Engine& engine) const {
    std::vector<runtime::Slot> inputs, outputs;
    for (const Port& port : ports_.inputs) inputs.push_back(port.slot);
    for (const Port& port : ports_.outputs) outputs.push_back(port.slot);
    const runtime::ReadGraph graph(engine.description(), engine.machine().explainer());
    runtime::HiddenControllers controllers(engine, graph, inputs, outputs);
    controllers.check_timed();
    controllers.check_moved(model_.steady);
  }

  void respond(runtime::Engine& engine, const LinearSystem& system) {
    const auto find = [&](auto transfer) {
      return find_response([&](double frequency) { return transfer(frequency); }, model_.modes,
                           system.step > 0 ? 0.5 / system.step : HUGE_VAL, request_.frequencies);
    };
    const Response& response =
        model_.response.emplace(gain_from_poles_ ? find(*gain_from_poles_) : find(Transfer(system)));
    if (std::ranges::any_of(response.gains, [](double gain) { return gain != 0; })) return;
    warn(engine, Code::Solver,
         "the response is zero: no small change of " + in_quotes(model_.inputs[0]) +
             (ports_.is_loop_gain ? " comes back to it" : " reaches " + in_quotes(model_.outputs[0])),
         "look for a limit that is reached, a contact that is stuck, play, a signal that moves in steps, or a sample "
         "that has not begun");
  }

  void drop_ports(runtime::Engine& engine) {
    for (std::vector<double>* matrix : {&model_.b, &model_.c, &model_.d}) std::ranges::fill(*matrix, NAN);
    warn(engine, Code::Unsupported,
         in_quotes(request_.opened[0]) + " is neither held nor only sampled, so its loop has no matrices B, C and D",
         "the modes, the response and the margins are exact");
  }

  Opening opening(std::size_t number) const {
    return {static_cast<Index>(ports_.inputs.size() - others_ + number),
            static_cast<Index>(ports_.outputs.size() - others_ + number), request_.opened[number]};
  }

  LinearSystem open_loops(HybridSystem& hybrid) {
    std::optional<HybridSystem> closed;
    // The first comes last, since a loop gain may need the system from just before.
    for (std::size_t number = request_.opened.size(); number-- > 0;) {
      if (number == 0 && ports_.is_loop_gain && hybrid.step > 0) closed = hybrid;
      const auto [input, output, name] = opening(number);
      hybrid.open(input, output, name);
    }
    std::optional<std::vector<std::size_t>> ticks;
    if (closed) ticks = ticks_of(hybrid, opening(0));
    if (closed && !ticks) hybrid.drop_idle_ticks(opening(0).input, opening(0).output);
    LinearSystem system(hybrid);
    if (ticks) follow_ticks(system, *ticks);
    if (closed && !ticks && hybrid.step > 0) {
      gain_from_poles_.emplace(*closed, opening(0));
      system.regroup(0, system.phases.size());
    }
    select_ports(system);
    return system;
  }

  /// Leaves the requested inputs and outputs, and those of the delays.
  void select_ports(LinearSystem& system) const {
    const auto first_input = static_cast<Index>(ports_.inputs.size() - others_);
    const auto first_output = static_cast<Index>(ports_.outputs.size() - others_);
    const Index opened = std::ssize(request_.opened);
    std::vector<Index> inputs(model_.inputs.size()), outputs(model_.outputs.size());
    std::iota(inputs.begin(), inputs.end(), 0);
    std::iota(outputs.begin(), outputs.end(), 0);
    // What is added at an opened signal is all that its readers get.
    for (Index& input : inputs) {
      const auto same = std::ranges::find(request_.opened, model_.inputs[static_cast<std::size_t>(input)]);
      if (same != request_.opened.end()) input = first_input + (same - request_.opened.begin());
    }
    for (Index k = opened; k < static_cast<Index>(others_); ++k) {
      inputs.push_back(first_input + k);
      outputs.push_back(first_output + k);
    }
    system.select(inputs, outputs);
    if (!ports_.is_loop_gain) return;
    for (LinearSystem::Phase& phase : system.phases) {
      phase.c.row(0) *= -1;
      phase.d.row(0) *= -1;
    }
  }

  const LinearRequest& request_;
  Ports ports_;
  LinearModel& model_;
  std::size_t others_;                            ///< How many of the ports on each side are not requested.
  std::optional<GainFromPoles> gain_from_poles_;  ///< Stands for the transfer function, where there is none.
};

}  // namespace

LinearModel linearize(const runtime::Description& description, const SheaveRoutine* routines,
                      runtime::RunOptions options, const LinearRequest& request, runtime::Host host) {
  LinearModel model;
  runtime::MemorySink times;
  const double start = options.start_time.value_or(description.start_time.value_or(0));
  const double time = request.time.value_or(start);
  options.stop_time = time;
  options.selection = {"time"};
  host.results = &times;
  try {
    check_request(description, start, time);
    Linearizer linearizer(description, request, model);
    host.at_end = [&](runtime::Engine& engine) {
      if (engine.time() >= time) return linearizer.linearize(engine, options.steady && time == start);
      throw Failure(Code::Solver, fmt::format("the model terminated at time {}, before time {}", engine.time(), time));
    };
    model.status = runtime::run(description, routines, options, host).status;
  } catch (const Failure& failure) {
    host.messages.report(failure.message());
    model.status = status_of(failure.message().code);
  }
  return model;
}

}  // namespace sheave::driver
