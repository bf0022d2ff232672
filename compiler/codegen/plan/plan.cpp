#include "compiler/codegen/plan/plan.h"

#include <algorithm>
#include <numeric>

#include "compiler/codegen/plan/schedule.h"

namespace sheave::codegen {
namespace {

using runtime::kNone;
using Use = tables::Routine::Use;

// An optimised loop costs as much to compile as some forty steps in a straight line.
constexpr std::size_t kFewestRowsEachStep = 24;
constexpr std::size_t kFewestRowsSeldom = 1000;
/// Fewer rows than this with regular strides are not worth splitting off.
constexpr std::size_t kFewestStridedRows = 8;
constexpr std::size_t kLongestPattern = 512;
constexpr int kPeriodsTried = 4;
constexpr std::size_t kFewestStraightSteps = 4;
constexpr std::size_t kMostStraightNodes = 1000;
/// Of straight-line steps in one routine. Past it they would take longer to compile than they save.
constexpr std::size_t kStraightBudget = 10000;
constexpr std::size_t kMostOptimizedNodes = 3000;

/// `rows` repetitions of `period` steps, from a position in the schedule.
struct Run {
  std::size_t start, period, rows;

  std::size_t end() const { return start + period * rows; }
  Run part(std::size_t first_row, std::size_t count) const { return {start + first_row * period, period, count}; }
};

/// Divides one routine into kernels.
class RoutinePlanner {
 public:
  RoutinePlanner(const Shapes& shapes, const ShapedSteps& steps, Schedule schedule, bool hot, PlanWriter& writer)
      : shapes_(shapes), steps_(steps), schedule_(std::move(schedule)), hot_(hot), writer_(writer) {}

  /// Rolls what repeats at least `fewest_rows` times.
  void plan(std::size_t fewest_rows) {
    const std::size_t size = schedule_.order.size();
    if (size >= fewest_rows) {
      const std::vector<std::uint32_t> next = next_of_family();
      for (std::size_t at = 0; at < size;) {
        const Run run = run_from(at, next, fewest_rows);
        if (run.rows >= fewest_rows) roll(run);
        at = run.end();
      }
    }
    write_unrolled(size);
  }

 private:
  ShapeId shape_at(std::size_t position) const { return steps_.shapes[schedule_.order[position]]; }
  const Shape& shape(std::size_t position) const { return shapes_[shape_at(position)]; }
  std::span<const std::uint32_t> operands(std::size_t position) const {
    return steps_.operands(schedule_.order[position]);
  }

  /// For each position, the next one with a step of the same family.
  std::vector<std::uint32_t> next_of_family() const {
    std::vector<std::uint32_t> next(schedule_.order.size());
    std::vector<std::uint32_t> latest(next.size(), kNone);
    for (std::size_t at = next.size(); at-- > 0;) {
      next[at] = std::exchange(latest[schedule_.families[schedule_.order[at]]], static_cast<std::uint32_t>(at));
    }
    return next;
  }

  Run repeats(std::size_t start, std::size_t period) const {
    std::size_t end = start + period;
    while (end < schedule_.order.size() && shape_at(end) == shape_at(end - period)) ++end;
    return {start, period, (end - start) / period};
  }

  /// A run that is long enough, or else the steps of one shape to pass over.
  Run run_from(std::size_t start, const std::vector<std::uint32_t>& next, std::size_t fewest_rows) const {
    std::size_t again = next[start];
    for (int i = 0; i < kPeriodsTried && again != kNone && again - start <= kLongestPattern; ++i, again = next[again]) {
      const Run run = repeats(start, again - start);
      if (run.rows >= fewest_rows && nodes_of(run) <= kMostOptimizedNodes) return run;
    }
    const Run alike = repeats(start, 1);
    return nodes_of(alike) <= kMostOptimizedNodes ? alike : Run{start, alike.rows, 1};
  }

  std::size_t nodes_of(const Run& run) const {
    std::size_t nodes = 0;
    for (std::size_t i = 0; i < run.period; ++i)
      nodes += shape(run.start + i).nodes + shape(run.start + i).called_nodes;
    return nodes;
  }

  /// Whether every slot operand moves from this row to the next as it did from the row before.
  bool keeps_strides(const Run& run, std::size_t row) const {
    for (std::size_t at = run.start + row * run.period, end = at + run.period; at < end; ++at) {
      const auto before = operands(at - run.period);
      const auto here = operands(at);
      const auto after = operands(at + run.period);
      for (std::size_t i = 0; i < here.size(); ++i) {
        if (shape(at).operands[i].is_slot() && after[i] - here[i] != here[i] - before[i]) return false;
      }
    }
    return true;
  }

  /// Splits a run where its strides change, as at the edges of a stencil.
  void roll(const Run& run) {
    std::size_t irregular = 0;
    const auto flush = [&](std::size_t row) {
      if (row - irregular >= kFewestStridedRows) write_loop(run.part(irregular, row - irregular));
    };
    for (std::size_t row = 0; row + 1 < run.rows;) {
      std::size_t last = row + 1;
      while (last + 1 < run.rows && keeps_strides(run, last)) ++last;
      if (last + 1 - row < kFewestStridedRows) {
        row = last;
        continue;
      }
      flush(row);
      write_loop(run.part(row, last + 1 - row));
      irregular = row = last + 1;
    }
    flush(run.rows);
  }

  void write_loop(const Run& run) {
    write_unrolled(run.start);
    Kernel kernel{.loop = true, .independent = is_independent(run)};
    std::vector<std::uint32_t> first_row;
    std::vector<std::uint32_t> lists;
    std::vector<std::uint32_t> values(run.rows);
    for (std::size_t at = run.start; at < run.start + run.period; ++at) {
      kernel.pattern.push_back(shape_at(at));
      for (std::size_t i = 0; i < operands(at).size(); ++i) {
        for (std::size_t row = 0; row < run.rows; ++row) values[row] = operands(at + row * run.period)[i];
        const std::int64_t stride = std::int64_t{values[1]} - values[0];
        const auto breaks = [&](std::uint32_t a, std::uint32_t b) { return std::int64_t{b} - a != stride; };
        if (std::adjacent_find(values.begin(), values.end(), breaks) == values.end()) {
          kernel.columns.push_back({.stride = stride});
          first_row.push_back(values[0]);
        } else {
          kernel.columns.push_back({.source = Column::Source::Listed});
          first_row.push_back(0);
          lists.insert(lists.end(), values.begin(), values.end());
        }
      }
    }
    writer_.use(kernel, static_cast<std::uint32_t>(run.rows), first_row, lists);
    written_ = run.end();
  }

  bool is_independent(const Run& run) const {
    std::vector<std::pair<runtime::Slot, std::size_t>> writers;
    for (std::size_t at = run.start; at < run.end(); ++at) {
      if (!shape(at).plain) return false;
      for (std::size_t i = 0; i < operands(at).size(); ++i) {
        if (shape(at).operands[i].kind != Operand::Kind::Write) continue;
        writers.emplace_back(operands(at)[i], (at - run.start) / run.period);
      }
    }
    if (writers.empty()) return true;
    std::sort(writers.begin(), writers.end());
    for (std::size_t at = run.start; at < run.end(); ++at) {
      for (std::size_t i = 0; i < operands(at).size(); ++i) {
        const runtime::Slot slot = operands(at)[i];
        if (!shape(at).operands[i].is_slot() || slot < writers.front().first || slot > writers.back().first) continue;
        const auto writer = std::lower_bound(writers.begin(), writers.end(), std::pair{slot, std::size_t{0}});
        if (writer->first == slot && writer->second != (at - run.start) / run.period) return false;
      }
    }
    return true;
  }

  /// Writes the steps up to `end` that no loop has taken.
  void write_unrolled(std::size_t end) {
    while (written_ < end) {
      std::size_t count = 0;
      if (hot_ && straight_ < kStraightBudget) {
        for (std::size_t nodes = 0; written_ + count < end && nodes < kMostStraightNodes; ++count) {
          if (shape(written_ + count).nodes >= kLargeStep) break;
          nodes += shape(written_ + count).nodes;
        }
      }
      if (count < kFewestStraightSteps) count = 1;
      if (count > 1) straight_ += count;
      write_row(count);
    }
  }

  void write_row(std::size_t count) {
    row_kernel_.pattern.clear();
    row_.clear();
    for (; count > 0; --count, ++written_) {
      row_kernel_.pattern.push_back(shape_at(written_));
      row_.insert(row_.end(), operands(written_).begin(), operands(written_).end());
    }
    writer_.use(row_kernel_, 1, row_, {});
  }

  const Shapes& shapes_;
  const ShapedSteps& steps_;
  Schedule schedule_;
  bool hot_;
  PlanWriter& writer_;
  std::size_t written_ = 0;
  std::size_t straight_ = 0;
  Kernel row_kernel_;
  std::vector<std::uint32_t> row_;
};

Schedule as_written(std::size_t steps) {
  Schedule schedule{std::vector<std::uint32_t>(steps)};
  std::iota(schedule.order.begin(), schedule.order.end(), 0);
  return schedule;
}

}  // namespace

Plan make_plan(const tables::System& system, Shapes& shapes, const Constants& constants, bool optimize) {
  PlanWriter writer;
  Scheduler scheduler(system, shapes, constants);
  std::vector<const ir::Function*> often_called;
  for (const tables::Routine& routine : system.routines) {
    const ShapedSteps steps = shapes.add(routine);
    const Use use = optimize ? routine.use : Use::Once;
    const std::size_t size = routine.steps.size();
    const std::size_t fewest_rows = use == Use::Once       ? size + 1
                                    : use == Use::EachStep ? kFewestRowsEachStep
                                                           : kFewestRowsSeldom;
    Schedule schedule = size >= fewest_rows ? scheduler.schedule(routine, steps) : as_written(size);
    const auto id = static_cast<runtime::RoutineId>(&routine - system.routines.data());
    writer.begin_routine(routine.use != Use::Once && id != system.description.routines.event);
    RoutinePlanner(shapes, steps, std::move(schedule), use == Use::EachStep, writer).plan(fewest_rows);
    writer.end_routine();
    if (use != Use::EachStep) continue;
    for (const ShapeId shape : steps.shapes) {
      often_called.insert(often_called.end(), shapes[shape].callees.begin(), shapes[shape].callees.end());
    }
  }
  Plan plan = std::move(writer).finish();
  plan.often_called = std::move(often_called);
  return plan;
}

}  // namespace sheave::codegen
