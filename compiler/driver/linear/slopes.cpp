#include "compiler/driver/linear/slopes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "runtime/engine/cadence.h"
#include "runtime/engine/corners.h"
#include "runtime/engine/tangents.h"
#include "runtime/names.h"

namespace sheave::driver {
namespace {

using Eigen::Index;
using runtime::kFirstStateSlot;
using runtime::kNone;
using runtime::Slot;
using runtime::Tangents;

class SlopeFinder {
 public:
  SlopeFinder(runtime::Engine& engine, const Ports& ports)
      : engine_(engine), description_(engine.description()), running_(runtime::running_samples(engine)) {
    add_states();
    columns_ = states_;
    columns_.insert(columns_.end(), ports.inputs.begin(), ports.inputs.end());
    for (const Port& input : ports.inputs) columns_.push_back({input.name, input.rate, input.sign});
    for (const Port& input : ports.inputs) columns_.push_back({input.name, input.acceleration, input.sign});
    for (Slot i = 0; i < description_.states; ++i)
      rows_.push_back({"der(" + states_[i].name + ')', states_[i].slot + description_.states, states_[i].sign});
    rows_.insert(rows_.end(), ports.outputs.begin(), ports.outputs.end());
    outputs_ = std::ssize(ports.outputs);
    for (const Slot slot : ports.tap_times) engine.set(slot, engine.time());
    engine.compute(runtime::Stage::Outputs);
    add_slips();
  }

  ModelSlopes find() {
    const Index continuous = description_.states;
    const Matrix all = between_events();
    ModelSlopes slopes{.rates = Matrix::Zero(std::ssize(states_), all.cols()),
                       .outputs = all.middleRows(continuous, outputs_),
                       .slips = all.bottomRows(all.rows() - continuous - outputs_)};
    slopes.rates.topRows(continuous) = all.topRows(continuous);
    std::vector<bool> kept(states_.size());
    std::fill_n(kept.begin(), continuous, true);
    if (!running_.empty()) add_ticks(slopes, kept);

    std::vector<Index> rows, columns;
    for (Index i = 0; i < all.cols(); ++i) {
      const bool is_state = i < std::ssize(states_);
      if (is_state && !kept[static_cast<std::size_t>(i)]) continue;
      columns.push_back(i);
      if (!is_state) continue;
      rows.push_back(i);
      slopes.states.push_back(states_[static_cast<std::size_t>(i)].name);
    }
    slopes.rates = Matrix(slopes.rates(rows, columns));
    for (Matrix& tick : slopes.ticks) tick = Matrix(tick(rows, columns));
    for (Matrix* matrix : {&slopes.outputs, &slopes.slips}) *matrix = Matrix((*matrix)(Eigen::all, columns));
    return slopes;
  }

 private:
  void add_state(Slot slot, Slot named) {
    const runtime::Variable* variable = engine_.machine().explainer().variable_of(named);
    states_.push_back(
        {variable != nullptr ? full_name(description_, *variable) : "state " + std::to_string(states_.size() + 1), slot,
         variable != nullptr && variable->negated ? -1.0 : 1.0});
  }

  void add_states() {
    std::vector<Slot> named(description_.states);
    std::iota(named.begin(), named.end(), kFirstStateSlot);
    for (const runtime::StateSet& set : description_.state_sets) {
      const std::size_t width = set.candidates.size();
      for (std::size_t k = 0; k < set.selection.size(); ++k) {
        if (engine_.slots()[set.selection[k]] != 0)
          named[set.states[k / width] - kFirstStateSlot] = set.candidates[k % width];
      }
    }
    for (Slot i = 0; i < description_.states; ++i) add_state(kFirstStateSlot + i, named[i]);
    if (running_.empty()) return;
    for (const runtime::Previous& state : runtime::discrete_states(description_))
      add_state(state.previous, state.value);
  }

  void add_slips() {
    constexpr double kAtRest = 1e-3;
    for (const runtime::Variable& variable : description_.variables) {
      if (description_.texts[variable.quantity] == "LockSlip" && std::abs(engine_.slots()[variable.slot]) <= kAtRest)
        rows_.push_back({full_name(description_, variable), variable.slot});
    }
  }

  /// With a direction for each of these columns.
  Tangents seeded(std::span<const Port> columns) {
    Tangents tangents(engine_, columns.size());
    tangents.clean_sums();
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (columns[k].slot != kNone) tangents.set(columns[k].slot)[k] = columns[k].sign;
    }
    return tangents;
  }

  /// By rows. A few columns at a time keep the tangents small.
  std::vector<double> differentiate() {
    constexpr std::size_t kMostColumns = 64;
    std::vector<double> values(rows_.size() * columns_.size());
    for (std::size_t first = 0; first < columns_.size(); first += kMostColumns) {
      const std::size_t count = std::min(kMostColumns, columns_.size() - first);
      Tangents tangents = seeded(std::span(columns_).subspan(first, count));
      tangents.pass(tangents.flows().event);
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        for (std::size_t k = 0; k < count; ++k)
          values[i * columns_.size() + first + k] = rows_[i].sign * tangents.of(rows_[i].slot)[k];
      }
      const std::optional<std::size_t> infinite = tangents.first_infinite();
      if (!infinite || std::exchange(has_warned_, true)) continue;
      warn("a slope by " + in_quotes(columns_[first + *infinite].name) +
           " is infinite or undefined; the matrices take it as zero");
    }
    has_warned_ = true;
    return values;
  }

  void warn(const std::string& text) {
    runtime::Machine& machine = engine_.machine();
    machine.report(Severity::Warning, machine.explainer().message(Code::Domain, kNone, text));
  }

  Matrix between_events() {
    const runtime::Slopes slopes = runtime::slopes_at_corners(engine_, [this] { return differentiate(); });
    for (const auto& [entry, gap] : slopes.bent) {
      constexpr double kRounding = 1e-10;
      const std::size_t row = entry / columns_.size();
      const auto hides = [size = gap](double slope) { return size <= kRounding * std::abs(slope); };
      if (std::ranges::any_of(std::span(slopes.values).subspan(row * columns_.size(), columns_.size()), hides))
        continue;
      warn("the model is at a corner, where the slope of " + in_quotes(rows_[row].name) + " by " +
           in_quotes(columns_[entry % columns_.size()].name) + " has two values; the matrices take their mean");
      break;
    }
    return Eigen::Map<const Matrix>(slopes.values.data(), std::ssize(columns_), std::ssize(rows_)).transpose();
  }

  Matrix across(std::span<const Slot> ticking) {
    Matrix matrix = Matrix::Identity(std::ssize(states_), std::ssize(columns_));
    if (ticking.empty()) return matrix;
    Tangents tangents = seeded(columns_);
    runtime::Witness* const outer = engine_.show_to(&tangents);
    engine_.try_event(ticking);
    engine_.show_to(outer);
    for (Index i = 0; i < matrix.rows(); ++i) {
      const Port& state = states_[static_cast<std::size_t>(i)];
      matrix.row(i) = state.sign * Eigen::Map<const Eigen::RowVectorXd>(tangents.of(state.slot).data(), matrix.cols());
    }
    return matrix;
  }

  /// Marks the discrete states that a continuous state or an input reaches, and that reach a state or an output.
  void mark_discrete(const ModelSlopes& slopes, const Matrix& tick, std::vector<bool>& kept) const {
    const Index first = description_.states, count = tick.rows();
    Eigen::VectorXd reached = Eigen::VectorXd::Ones(tick.cols()), felt = Eigen::VectorXd::Ones(count);
    reached.segment(first, count - first).setZero();
    for (Index i = first; i < count; ++i)
      felt[i] = slopes.rates.col(i).isZero(0) && slopes.outputs.col(i).isZero(0) ? 0 : 1;
    for (double before = -1; reached.sum() + felt.sum() > before;) {
      before = reached.sum() + felt.sum();
      for (Index i = first; i < count; ++i) {
        if (tick.row(i).cwiseAbs().dot(reached) > 0) reached[i] = 1;
        if (tick.col(i).cwiseAbs().dot(felt) > 0) felt[i] = 1;
      }
    }
    for (Index i = first; i < count; ++i) kept[static_cast<std::size_t>(i)] = reached[i] > 0 && felt[i] > 0;
  }

  /// The first ticks only show whether the samples matter. Between the later ones, what moves steadily moves on, since
  /// a controller may take its speed from two positions.
  void add_ticks(ModelSlopes& slopes, std::vector<bool>& kept) {
    constexpr double kSteady = 0.1;
    const Index count = description_.states;
    runtime::Engine::Snapshot snapshot;
    engine_.save(snapshot);
    Matrix links = across(running_);
    const bool jumps = !links.topRows(count).isIdentity(0);
    for (const Slot& sample : running_) links = links.cwiseAbs() + across({&sample, 1}).cwiseAbs();
    mark_discrete(slopes, links, kept);
    if (jumps || std::ranges::count(kept, true) > count) {
      const runtime::Cadence cadence = runtime::cadence_of(engine_);
      slopes.step = cadence.step;
      Eigen::VectorXd rates(count);
      for (Index i = 0; i < count; ++i) {
        const Port& rate = rows_[static_cast<std::size_t>(i)];
        rates[i] = rate.sign * snapshot.slots[rate.slot];
      }
      const Eigen::VectorXd change = cadence.period() * (slopes.rates.topLeftCorner(count, count) * rates);
      std::vector<double> states(engine_.states().begin(), engine_.states().end());
      engine_.restore(snapshot);
      for (int round = 0; round < 2; ++round) {
        slopes.ticks.clear();
        for (const std::vector<Slot>& ticking : cadence.ticking) {
          engine_.set_states(states);
          slopes.ticks.push_back(across(ticking));
          for (Index i = 0; i < count; ++i) {
            const auto k = static_cast<std::size_t>(i);
            if (std::abs(change[i]) <= kSteady * std::abs(rates[i]))
              states[k] += cadence.step * states_[k].sign * rates[i];
          }
        }
      }
    }
    engine_.restore(snapshot);
  }

  runtime::Engine& engine_;
  const runtime::Description& description_;
  std::vector<Slot> running_;
  std::vector<Port> states_, columns_, rows_;
  Index outputs_ = 0;
  bool has_warned_ = false;
};

}  // namespace

ModelSlopes find_slopes(runtime::Engine& engine, const Ports& ports) { return SlopeFinder(engine, ports).find(); }

}  // namespace sheave::driver
