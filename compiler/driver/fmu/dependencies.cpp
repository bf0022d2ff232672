#include "compiler/driver/fmu/dependencies.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "compiler/ir/expand.h"

namespace sheave::driver {
namespace {

using runtime::fmi::Reference;
using References = std::vector<Reference>;

/// In a list that has grown too long, it stands for the time and all the states.
constexpr Reference kAllButInputs = std::numeric_limits<Reference>::max();

std::size_t longest_list(const runtime::fmi::Variables& variables) {
  constexpr std::size_t kAlwaysListed = 100, kMostEntries = 1'000'000;
  return std::max(kAlwaysListed, kMostEntries / (variables.unknowns.size() + 1));
}

bool is_input(const runtime::fmi::Variables& variables, Reference known) {
  return known != kAllButInputs && variables.all[known].kind == runtime::fmi::Exposed::Kind::Input;
}

/// Follows the knowns through the steps that compute every variable.
class Tracer {
 public:
  Tracer(const tables::System& system, const runtime::fmi::Variables& variables)
      : system_(system), variables_(variables), reached_(system.description.slots.size()) {
    const auto start_from = [&](Reference known) {
      reached_[variables.all[known].variable.slot] = std::make_shared<References>(1, known);
    };
    std::ranges::for_each(variables.states, start_from);
    for (Reference reference = 0; reference < variables.all.size(); ++reference) {
      using enum runtime::fmi::Exposed::Kind;
      if (variables.all[reference].kind == Input || variables.all[reference].kind == Time) start_from(reference);
    }
    const runtime::RoutineId routine = system.description.routines.event;
    if (routine == runtime::kNone) return;
    for (const tables::Step& step : system.routines[routine].steps) follow(step);
  }

  References knowns_of(runtime::Slot slot) const { return reached_[slot] ? *reached_[slot] : References(); }

 private:
  /// Most steps pass on one operand's knowns, so the lists are shared.
  using Knowns = std::shared_ptr<const References>;

  void merge(Knowns& into, const Knowns& more) const {
    if (!more || into == more || (into && std::ranges::includes(*into, *more))) return;
    if (!into || std::ranges::includes(*more, *into)) return void(into = more);
    References both;
    std::ranges::set_union(*into, *more, std::back_inserter(both));
    if (both.size() > longest_list(variables_) || both.back() == kAllButInputs) {
      const auto is_other = [&](Reference known) { return !is_input(variables_, known); };
      if (std::erase_if(both, is_other) > 0) both.push_back(kAllButInputs);
    }
    into = std::make_shared<References>(both);
  }

  void follow(const tables::Step& step) {
    Knowns knowns;
    const auto read = [&](ir::VariableId variable) { merge(knowns, reached_[system_.slots[variable]]); };
    const auto write = [&](ir::VariableId variable) {
      if (variable != ir::kNoVariable) merge(reached_[system_.slots[variable]], knowns);
    };
    bool reads_time = step.kind == tables::Step::Kind::Service &&
                      (step.detail->service == SheaveDelay || step.detail->service == SheaveTransport);
    for (const ir::Expr* expr : {step.value, step.detail != nullptr ? step.detail->guard : nullptr}) {
      if (expr == nullptr) continue;
      reads_time |= expr->has_impure;
      ir::walk(expr, [&](const ir::Expr* node) {
        if (node->op == ir::Op::Variable) read(node->variable);
        reads_time |= node->op == ir::Op::Time;
        return !node->closed;
      });
    }
    if (reads_time) merge(knowns, reached_[runtime::kTimeSlot]);
    if (step.detail != nullptr) {
      std::ranges::for_each(step.detail->reads, read);
      std::ranges::for_each(step.detail->writes, write);
    }
    write(step.target);
  }

  const tables::System& system_;
  const runtime::fmi::Variables& variables_;
  std::vector<Knowns> reached_;  ///< By slot, in ascending order.
};

}  // namespace

Dependencies find_dependencies(const tables::System& system, const runtime::fmi::Variables& variables) {
  const Tracer tracer(system, variables);
  using enum runtime::fmi::Exposed::Kind;
  References others = variables.states;
  std::ptrdiff_t inputs = 0;
  for (Reference reference = 0; reference < variables.all.size(); ++reference) {
    inputs += is_input(variables, reference);
    if (variables.all[reference].kind == Time) others.push_back(reference);
  }
  Dependencies dependencies;
  for (const Reference unknown : variables.unknowns) {
    References knowns = tracer.knowns_of(variables.all[unknown].variable.slot);
    const bool abridged = std::erase(knowns, kAllButInputs) > 0;
    const bool is_long = abridged || knowns.size() > longest_list(variables);
    if (is_long && (variables.all[unknown].kind != Output || std::ssize(knowns) == inputs)) continue;
    if (abridged) {
      knowns.insert(knowns.end(), others.begin(), others.end());
      std::ranges::sort(knowns);
    }
    dependencies[unknown] = std::move(knowns);
  }
  return dependencies;
}

}  // namespace sheave::driver
