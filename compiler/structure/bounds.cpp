#include "compiler/structure/bounds.h"

#include "compiler/structure/wording.h"
#include "runtime/text.h"

namespace sheave::structure {

void check_bounds(Workspace& work, ParameterValues& values, Diagnostics& diagnostics) {
  std::unordered_set<std::uint32_t> reported;
  for (VariableId id = 0; id < work.time->variable; ++id) {
    const Facts& facts = work.facts[id];
    const ir::Variable& variable = work.model.variables[id];
    // One that is only passed down often goes unused, and its class chose its bounds for other modes.
    if (facts.source != Source::Binding || !variable.binding || !variable.binding->is_literal() || variable.final)
      continue;
    for (const bool upper : {false, true}) {
      const Expr* written = upper ? facts.max : facts.min;
      const std::optional<double> bound = written ? values(work.resolve(written)) : std::nullopt;
      if (!bound) continue;
      const double value = variable.binding->number();
      if (!(upper ? value > *bound : value < *bound) || !reported.insert(variable.place.offset).second) continue;
      const Error warning(Code::Assertion, variable.place, "the parameter '{}' is {}, but its {} is {}", work.name(id),
                          runtime::number_text(value), upper ? "max" : "min", runtime::number_text(*bound));
      diagnostics.warning(at_own_place(warning, variable.path, work.model, diagnostics.sources()));
    }
  }
}

}  // namespace sheave::structure
