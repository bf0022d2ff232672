#include "compiler/driver/fmu/dependencies.h"

#include <algorithm>
#include <set>

#include "compiler/ir/expand.h"
#include "runtime/algebra/jacobian.h"

namespace sheave::driver {
namespace {

using runtime::fmi::Reference;
using InputsBySlot = std::unordered_map<runtime::Slot, std::set<Reference>>;

/// Follows the inputs through the routine that computes every variable.
InputsBySlot trace_inputs(const structure::System& system, const runtime::fmi::Variables& variables) {
  InputsBySlot reached;
  for (Reference reference = 0; reference < variables.all.size(); ++reference) {
    const runtime::fmi::Exposed& exposed = variables.all[reference];
    if (exposed.kind == runtime::fmi::Exposed::Kind::Input) reached[exposed.variable.slot].insert(reference);
  }
  const runtime::RoutineId routine = system.description.routines.event;
  if (reached.empty() || routine == runtime::kNone) return reached;
  for (const structure::Step& step : system.routines[routine].steps) {
    std::set<Reference> inputs;
    const auto read = [&](ir::VariableId variable) {
      const auto found = reached.find(system.slots[variable]);
      if (found != reached.end()) inputs.insert(found->second.begin(), found->second.end());
    };
    const auto write = [&](ir::VariableId variable) {
      if (variable != ir::kNoVariable && !inputs.empty())
        reached[system.slots[variable]].insert(inputs.begin(), inputs.end());
    };
    for (const ir::Expr* expr : {step.value, step.detail != nullptr ? step.detail->guard : nullptr}) {
      if (expr == nullptr) continue;
      ir::walk(expr, [&](const ir::Expr* node) {
        if (node->op == ir::Op::Variable) read(node->variable);
        return !node->closed;
      });
    }
    if (step.detail != nullptr) {
      std::ranges::for_each(step.detail->reads, read);
      std::ranges::for_each(step.detail->writes, write);
    }
    write(step.target);
  }
  return reached;
}

}  // namespace

Dependencies find_dependencies(const structure::System& system, const runtime::fmi::Variables& variables) {
  const runtime::Jacobian jacobian(*system.description.linearization);
  const runtime::Pattern& pattern = jacobian.pattern();
  InputsBySlot inputs = trace_inputs(system, variables);
  Dependencies dependencies;
  for (std::uint32_t row = 0; row < pattern.rows(); ++row) {
    const Reference unknown = variables.unknowns[row];
    std::set<Reference> knowns = inputs[variables.all[unknown].variable.slot];
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      knowns.insert(variables.knowns[pattern.columns[k]]);
    }
    dependencies[unknown].assign(knowns.begin(), knowns.end());
  }
  return dependencies;
}

}  // namespace sheave::driver
