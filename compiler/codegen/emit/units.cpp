#include "compiler/codegen/emit/units.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "compiler/support/deep_stack.h"

namespace sheave::codegen {
namespace {

/// Each takes some milliseconds at least, beside which the cost of one more unit is small.
constexpr std::size_t kQuickNodes = 3000, kOptimizedNodes = 1000;

bool is_running(const std::future<std::string>& object) {
  return object.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

}  // namespace

void Units::write(Effort effort, std::size_t nodes, FunctionRef<void(Unit&)> work) {
  if (open_[effort].nodes >= (effort == Effort::Quick ? kQuickNodes : kOptimizedNodes) && nodes > 0) close(effort);
  Open& open = open_[effort];
  if (!open.unit) open.unit = std::make_unique<Unit>(context, effort);
  work(*open.unit);
  open.unit->finish();
  open.nodes += nodes;
}

void Units::close(Effort effort) {
  std::shared_ptr<Unit> unit = std::exchange(open_[effort], {}).unit;
  if (!unit) return;
  auto work = [unit = std::move(unit), processor = processor_]() mutable {
    std::string object;
    on_deep_stack([&] { object = assemble(unit->module, processor, unit->effort); });
    unit.reset();
    return object;
  };
  // With a thread for each processor at work, this one does the next, so that units do not pile up in memory.
  if (std::ranges::count_if(objects_, is_running) < std::ptrdiff_t{std::thread::hardware_concurrency()}) {
    return objects_.push_back(std::async(work));
  }
  objects_.push_back(std::async(std::launch::deferred, work));
  objects_.back().wait();
}

std::vector<std::string> Units::finish() {
  close(Effort::Most);
  close(Effort::Loops);
  std::vector<std::string> objects;
  if (const std::unique_ptr<Unit>& last = open_[Effort::Quick].unit) {
    objects.push_back(assemble(last->module, processor_, Effort::Quick));
  }
  for (std::future<std::string>& object : objects_) objects.push_back(object.get());
  return objects;
}

}  // namespace sheave::codegen
