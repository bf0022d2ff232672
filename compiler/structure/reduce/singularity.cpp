#include "compiler/structure/reduce/singularity.h"

#include <algorithm>
#include <tuple>

#include "compiler/ir/expand.h"
#include "compiler/structure/wording.h"
#include "runtime/text.h"

namespace sheave::structure {
namespace {

constexpr std::size_t kMostNotes = 6;

bool is_unknown(const Facts& facts) {
  return facts.source == Source::Equation || facts.source == Source::Event || facts.source == Source::Delay;
}

int depth_of(const ir::Path* path) { return path ? 1 + depth_of(path->parent) : 0; }

bool is_within(const ir::Path* path, const ir::Path* component) {
  return path && (path == component || is_within(path->parent, component));
}

void remove_repeats(std::vector<Index>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// What to say, with the likeliest culprits first.
struct Findings {
  std::vector<VariableId> undetermined, contested;
  std::vector<ir::Origin> competing;
  std::size_t missing = 0, surplus = 0;
};

/// The matching of the equations as they were written.
class Written {
 public:
  Written(const Workspace& work, const lower::Dae& dae) : work_(work), dae_(dae), uses_(work.size()) {
    for (const lower::Equation& equation : dae.equations) {
      if (equation.left->type->kind == ir::TypeKind::Object) continue;
      std::vector<Index> row;
      const bool real = equation.left->type->kind == ir::TypeKind::Real;
      collect(equation.left, real, row);
      if (!equation.assignment) collect(equation.right, real, row);
      remove_repeats(row);
      for (const VariableId id : row) ++uses_[id].count;
      if (equation.left->op == Op::Variable) uses_[equation.left->variable].defined = true;
      matching_.add_row(work.build.arena().copy(row));
      equations_.push_back(&equation);
    }
    for (VariableId id = 0; id < work.time->variable; ++id) matching_.enable(id, is_unknown(work.facts[id]));
    matching_.maximize();
  }

  bool is_regular() const { return matching_.is_perfect(); }

  Findings findings() const {
    Findings found{.undetermined = matching_.undetermined_columns()};
    for (const VariableId id : found.undetermined) found.missing += matching_.is_free(id);
    sort_by(found.undetermined, [&](VariableId id) { return innocence(id); });

    std::vector<Index> rows = matching_.competing_rows();
    std::unordered_map<const Expr*, int, ir::ExprHash, ir::ExprSame> copies;

    const auto whole = [&](Index row) {
      return work_.build.relation(Op::Equal, equations_[row]->left, equations_[row]->right);
    };
    for (const Index row : rows) ++copies[whole(row)];
    for (const Index row : rows) {
      const Index column = matching_.column_of(row);
      found.surplus += column == kNone;
      if (column != kNone) found.contested.push_back(column);
    }
    sort_by(rows, [&](Index row) {
      return std::tuple(whole(row)->is_literal() || copies[whole(row)] == 1,
                        depth_of(equations_[row]->origin.instance));
    });
    for (const Index row : rows) found.competing.push_back(equations_[row]->origin);
    return found;
  }

 private:
  struct Uses {
    int count = 0;
    bool defined = false;
  };

  void collect(const Expr* side, bool real, std::vector<Index>& row) const {
    ir::walk(side, [&](const Expr* node) {
      const bool is_real = node->type->kind == ir::TypeKind::Real;
      if (node->op == Op::Variable && is_real == real) row.push_back(node->variable);
      return node->op != Op::Pre && node->op != Op::Edge && !node->is_relation();
    });
  }

  /// A variable that no equation seems meant for is the likeliest to lack one.
  std::tuple<bool, bool, int, int> innocence(VariableId id) const {
    const ir::Path* path = work_.model.variables[id].path;
    const bool open = std::any_of(dae_.model.open_connectors.begin(), dae_.model.open_connectors.end(),
                                  [&](const ir::Origin& connector) { return connector.instance == path; });
    return {!open, uses_[id].defined || work_.facts[id].differentiated, depth_of(path), uses_[id].count};
  }

  const Workspace& work_;
  const lower::Dae& dae_;
  std::vector<Uses> uses_;
  std::vector<const lower::Equation*> equations_;
  Matching matching_;
};

class Report {
 public:
  Report(const Workspace& work, Findings findings) : work_(work), found_(std::move(findings)) {
    for (std::vector<VariableId>* ids : {&found_.undetermined, &found_.contested}) {
      std::erase_if(*ids, [&](VariableId id) { return work.name(id).empty(); });
    }
  }

  Error error(const Sources& sources) const {
    Error result = headline();
    if (!blames_equation() && found_.missing == found_.surplus && !found_.contested.empty()) {
      result.notes.push_back({{}, "and too many equations determine " + names(found_.contested)});
    } else if (found_.missing < found_.surplus && !found_.undetermined.empty()) {
      result.notes.push_back({{}, "and too few equations determine " + names(found_.undetermined)});
    }
    add_components(result);
    add_open_connectors(result);
    add_competing(result);
    const ir::Path* culprit = found_.competing.empty() ? nullptr : found_.competing[0].instance;
    if (!blames_equation()) culprit = work_.model.variables[found_.undetermined[0]].path;
    return at_own_place(std::move(result), culprit, work_.model, sources);
  }

 private:
  std::string names(Row ids) const { return quoted_names(work_, ids); }

  static std::string count_of(std::size_t equations) {
    return equations == 1 ? "one equation" : fmt::format("{} equations", equations);
  }

  bool blames_equation() const { return found_.surplus > found_.missing || found_.undetermined.empty(); }

  void add_components(Error& error) const {
    std::vector<std::string> names;
    std::unordered_set<const ir::Path*> seen{nullptr};
    const auto add = [&](const ir::Path* path) {
      if (seen.insert(outermost(path)).second) names.push_back(runtime::in_quotes(ir::to_string(outermost(path))));
    };
    for (const ir::Origin& origin : found_.competing) add(origin.instance);
    for (const VariableId id : found_.undetermined) {
      if (const ir::Path* path = work_.model.variables[id].path) add(path->parent);
    }
    if (names.size() < 2) return;
    error.notes.push_back({{}, "the components involved are " + runtime::list_text(names)});
    if (found_.missing == found_.surplus)
      error.notes.push_back(
          {{}, "look for a missing ground or housing, or a motion or potential that is imposed twice"});
  }

  Error headline() const {
    const std::vector<VariableId>& free = found_.undetermined;
    const Place contested = found_.competing.empty() ? work_.model.place : found_.competing[0].place;
    if (blames_equation()) {
      const std::string where = found_.competing.empty() ? "" : in_component(found_.competing[0].instance);
      const std::string what = found_.contested.empty() ? "has no unknown left to determine"
                                                        : "competes with others for " + names(found_.contested);
      if (found_.surplus == found_.missing)
        return {Code::Unsolvable, contested, "the equations have no unique solution: this one{} {}", where, what};
      return {Code::TooManyEquations,
              contested,
              "the model has {} too many: this one{} {}",
              count_of(found_.surplus - found_.missing),
              where,
              what};
    }
    const Place place = work_.model.variables[free[0]].place;
    if (found_.missing == found_.surplus) {
      return {Code::Unsolvable, place, "the equations have no unique solution: they do not determine {}", names(free)};
    }
    Error result(Code::TooFewEquations, place, "the model has {} too few: nothing determines '{}'",
                 count_of(found_.missing - found_.surplus), work_.name(free[0]));
    if (free.size() > 1) {
      const std::string others = (free.size() > 2 ? "one of " : "") + names(Row(free).subspan(1));
      result.notes.push_back({{}, "what is missing could also be an equation for " + others});
    }
    return result;
  }

  void add_competing(Error& error) const {
    std::vector<Place> shown{error.place};
    for (const ir::Origin& origin : found_.competing) {
      if (shown.size() > kMostNotes) break;
      if (std::find(shown.begin(), shown.end(), origin.place) != shown.end()) continue;
      shown.push_back(origin.place);
      const char* role = found_.competing.size() == 1
                             ? "this equation{} adds nothing to the others, or contradicts them"
                             : "this equation{} is one of those that compete";
      error.notes.push_back({origin.place, fmt::format(fmt::runtime(role), in_component(origin.instance))});
    }
  }

  void add_open_connectors(Error& error) const {
    std::size_t shown = 0;
    for (const ir::Origin& connector : work_.model.open_connectors) {
      const auto has = [&](const std::vector<VariableId>& ids) {
        return std::any_of(ids.begin(), ids.end(), [&](VariableId id) {
          return is_within(work_.model.variables[id].path, connector.instance);
        });
      };
      // A free flange is common and harmless, unless the zero flow that it gets is what competes.
      const std::vector<VariableId>& free = found_.undetermined;
      if (!has(found_.contested) && (free.empty() || !has({free[0]}))) continue;
      error.notes.push_back(
          {connector.place, fmt::format("nothing is connected to '{}'", ir::to_string(connector.instance))});
      if (++shown == kMostNotes) break;
    }
  }

  const Workspace& work_;
  Findings found_;
};

}  // namespace

void require_perfect(const Matching& matching, std::span<const EquationId> equations) {
  if (matching.is_perfect()) return;
  Singular singular{matching.undetermined_columns(), matching.competing_rows()};
  for (Index& row : singular.competing) row = equations[row];
  throw singular;
}

void require_regular(const Workspace& work) {
  Matching matching;
  std::vector<Index> row;
  for (const EquationId id : work.running) {
    row.clear();
    for (VariableId variable : work.equations[id].solvable) {
      while (work.facts[variable].integral != kNone) variable = work.facts[variable].integral;
      row.push_back(variable);
    }
    remove_repeats(row);
    matching.add_row(work.build.arena().copy(row));
  }
  for (VariableId id = 0; id < work.size(); ++id) {
    const Facts& facts = work.facts[id];
    matching.enable(id, is_unknown(facts) && !facts.value && facts.integral == kNone);
  }
  matching.maximize();
  require_perfect(matching, work.running);
}

Error explain(const Singular& singular, const Workspace& work, const lower::Dae& dae, const Sources& sources) {
  if (const Written written(work, dae); !written.is_regular()) return Report(work, written.findings()).error(sources);
  Findings found{.undetermined = singular.undetermined};
  for (const EquationId id : singular.competing) {
    found.competing.push_back(work.equations[id].origin);
    for (VariableId variable : work.equations[id].solvable) {
      while (work.facts[variable].integral != kNone) variable = work.facts[variable].integral;
      if (is_unknown(work.facts[variable])) found.contested.push_back(variable);
    }
  }
  remove_repeats(found.contested);
  Error error = Report(work, std::move(found)).error(sources);
  std::vector<VariableId> decisive;
  for (const EquationId id : singular.competing) {
    const Equation& equation = work.equations[id];
    if (equation.written == kNone || decisive.size() > kMostNotes) continue;
    for (const Expr* side : {dae.equations[equation.written].left, dae.equations[equation.written].right}) {
      ir::walk(side, [&](const Expr* node) {
        const Facts* facts = node->op == Op::Variable ? &work.facts[node->variable] : nullptr;
        if (facts && facts->value && facts->value->op == Op::Variable) facts = &work.facts[facts->value->variable];
        if (facts && facts->frozen) decisive.push_back(node->variable);
        return true;
      });
    }
  }
  if (!decisive.empty())
    error.notes.push_back({{}, "the value of " + quoted_names(work, decisive) + " takes terms out of these equations"});
  return error;
}

}  // namespace sheave::structure
