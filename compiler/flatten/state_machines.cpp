#include "compiler/flatten/state_machines.h"

#include <algorithm>

#include "compiler/flatten/walk.h"
#include "compiler/instance/inner_outer.h"
#include "compiler/typing/builtins.h"
#include "compiler/typing/clock_builtins.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using instance::Instance;
using ir::TypeKind;
using typing::BuiltinCall;
using typing::Context;

using Visit = FunctionRef<void(const Context&, const syntax::Call&)>;

bool has_call(const Context& cx, const syntax::Clause& clause) {
  const auto is_in = [&](syntax::Clauses body) {
    return std::ranges::any_of(body, [&](const syntax::Clause* inner) { return has_call(cx, *inner); });
  };
  if (const auto* loop = clause.get_if<syntax::ForClause>()) return is_in(loop->body);
  if (const auto* choice = clause.get_if<syntax::IfClause>())
    return std::ranges::any_of(choice->branches, [&](const syntax::Branch& branch) { return is_in(branch.body); });
  return is_state_machine_call(cx, clause);
}

void visit_calls(const Context& cx, syntax::Clauses clauses, Visit visit) {
  for (const syntax::Clause* clause : clauses) {
    if (!has_call(cx, *clause) || cx.scope.instance->type().repeats(*clause)) continue;
    const ir::Builder::At at(cx.build, clause->place);
    cx.typer.diagnostics.attempt([&] {
      if (const auto* call = clause->get_if<syntax::CallClause>()) return visit(cx, *call->call);
      if (const auto* loop = clause->get_if<syntax::ForClause>())
        return unroll(cx, *loop, [&](const Context& iteration) { visit_calls(iteration, loop->body, visit); });
      const std::vector<OpenBranch> open = open_branches(cx, clause->as<syntax::IfClause>());
      if (open.size() == 1) return visit_calls(cx, open[0].body, visit);
      throw Error(Code::StateMachine, clause->place,
                  "'transition' and 'initialState' cannot be under a condition that is not known at compile time");
    });
  }
}

void for_each_call(typing::Typer& typer, Instance& model, Visit visit) {
  for_each_model(model, [&](Instance& part) {
    for_each_section(typer, part, [&](const Context& cx, const syntax::Section& section) {
      if (!section.algorithm && !section.initial) visit_calls(cx, section.clauses, visit);
    });
  });
}

bool is_transition(const syntax::Call& call) { return call.function->parts[0].name == "transition"; }

BuiltinCall arguments_of(const Context& cx, const syntax::Call& call) {
  if (!is_transition(call)) return {cx, call, {"state"}};
  return {cx, call, {"from", "to", "condition", "immediate", "reset", "synchronize", "priority"}, 4};
}

/// The number of the state that an argument names, which is a state from now on.
std::size_t state_of(const Context& cx, const BuiltinCall& arguments, std::size_t input) {
  const ir::Path* path = cx.typer.components.path(typing::block_argument(cx, arguments, input));
  std::vector<ir::State>& states = typing::synchronous(cx.typer).states;
  const auto number = static_cast<std::size_t>(std::ranges::find(states, path, &ir::State::instance) - states.begin());
  if (number == states.size()) states.push_back({path, arguments.written(input)->place});
  return number;
}

ir::Transition read_transition(const Context& cx, const BuiltinCall& arguments) {
  const auto setting = [&](std::size_t input, TypeKind kind, std::int64_t usual) {
    if (!arguments.written(input)) return usual;
    return cx.typer.evaluation.require(arguments.scalar(input, kind), arguments.subject(input))->integer;
  };
  Context clocked = cx;
  clocked.clocked = true;
  const ir::Transition made{
      state_of(cx, arguments, 0),
      state_of(cx, arguments, 1),
      typing::type_scalar(clocked, *arguments.written(2), TypeKind::Boolean, arguments.subject(2)),
      setting(3, TypeKind::Boolean, 1) != 0,
      setting(4, TypeKind::Boolean, 1) != 0,
      setting(5, TypeKind::Boolean, 0) != 0,
      setting(6, TypeKind::Integer, 1),
      {cx.place(), cx.typer.components.path(*cx.scope.instance)}};
  if (made.priority >= 1) return made;
  throw Error(Code::Arguments, cx.place(), "{} must be at least 1, but it is {}", arguments.subject(6), made.priority);
}

std::vector<ir::VariableId> variables_of(typing::Components& components, Instance& component) {
  std::vector<ir::VariableId> variables;
  for_each_leaf(component, [&](Instance& leaf) {
    if (leaf.variability() >= syntax::Variability::Parameter) return;
    for (std::int64_t i = 0; i < leaf.size(); ++i) variables.push_back(components.variable(leaf, i)->variable);
  });
  return variables;
}

Instance& model_around(Instance& leaf) {
  Instance* model = leaf.owner();
  while (model->parent() && !model->type().is_model()) model = model->owner();
  return *model;
}

void add_outer_outputs(typing::Typer& typer, Instance& part, ir::State& state) {
  for (instance::Class* base : part.type().ancestry()) {
    for (const syntax::Element* element : base->definition().body().elements) {
      Instance* outer = element->get_if<syntax::Component>() ? part.component(element->name) : nullptr;
      if (!outer || !outer->is_outer() || outer->causality() != syntax::Causality::Output || !outer->is_present())
        continue;
      const std::vector<ir::VariableId> shared = variables_of(typer.components, instance::inner_component(*outer));
      state.unknowns.insert(state.unknowns.end(), shared.begin(), shared.end());
      if (!outer->is_inner()) continue;
      const std::vector<ir::VariableId> own = variables_of(typer.components, *outer);
      for (std::size_t i = 0; i < std::min(own.size(), shared.size()); ++i)
        typer.model.synchronous->passed_outputs.push_back({own[i], shared[i]});
    }
  }
}

void list_unknowns(typing::Typer& typer, Instance& block, ir::State& state) {
  for (const ir::VariableId id : variables_of(typer.components, block)) {
    Instance& leaf = *typer.components.element_of(id).leaf;
    const bool is_input = leaf.causality() == syntax::Causality::Input && &model_around(leaf) == &block;
    if (!is_input || leaf.is_protected() || (leaf.binding() && leaf.binding().scope.instance == &block)) {
      state.unknowns.push_back(id);
    } else if (leaf.binding()) {
      state.bound_inputs.push_back(id);
    }
  }
  for_each_model(block, [&](Instance& part) { add_outer_outputs(typer, part, state); });
}

}  // namespace

bool is_state_machine_call(const Context& cx, const syntax::Clause& clause) {
  const auto* call = clause.get_if<syntax::CallClause>();
  if (!call || call->call->function->parts.size() > 1 || cx.only_at_events()) return false;
  const Symbol name = call->call->function->parts[0].name;
  return (name == "transition" || name == "initialState") && !typing::named_class(cx, *call->call->function);
}

void find_states(typing::Typer& typer, Instance& model) {
  for_each_call(typer, model, [](const Context& cx, const syntax::Call& call) {
    const BuiltinCall arguments = arguments_of(cx, call);
    const std::size_t first = state_of(cx, arguments, 0);
    if (is_transition(call)) {
      state_of(cx, arguments, 1);
    } else {
      cx.typer.model.synchronous->states[first].initial = call.place;
    }
  });
}

void read_state_machines(typing::Typer& typer, Instance& model) {
  ir::Synchronous* synchronous = typer.model.synchronous;
  if (!synchronous || synchronous->states.empty()) return;
  for_each_call(typer, model, [&](const Context& cx, const syntax::Call& call) {
    if (is_transition(call)) synchronous->transitions.push_back(read_transition(cx, arguments_of(cx, call)));
  });
  for_each_model(model, [&](Instance& part) {
    const auto state = std::ranges::find(synchronous->states, typer.components.path(part), &ir::State::instance);
    if (state != synchronous->states.end()) list_unknowns(typer, part, *state);
  });
}

bool is_on_state(typing::Typer& typer, ir::VariableId variable) {
  if (!typer.model.synchronous) return false;
  const ir::Path* owner = typer.components.path(model_around(*typer.components.element_of(variable).leaf));
  return std::ranges::count(typer.model.synchronous->states, owner, &ir::State::instance) > 0;
}

}  // namespace sheave::flatten
