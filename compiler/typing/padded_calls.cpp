#include "compiler/typing/padded_calls.h"

#include "compiler/symbolic/forms.h"
#include "compiler/typing/functions.h"

namespace sheave::typing {

Value padded_call(const Context& cx, Value call, std::size_t output, const ir::Type* type) {
  ir::Builder& build = cx.build;
  const ir::Function& inner = *call->function;
  Callee& made = *build.arena().make<Callee>();
  made.name = Symbol("padded");
  made.place = cx.place();
  made.stage = Callee::Stage::Defined;
  made.impure = inner.impure;
  made.only_presumed_impure = inner.only_presumed_impure;
  const auto variable = [&](const ir::Type* of) { return symbolic::new_function_variable(build, Symbol("value"), of); };
  Values arguments, targets;
  for (const ir::FunctionVariable& input : inner.inputs) {
    made.inputs.push_back({variable(input.local->type).local, variable(input.local->type).sizes});
    arguments.push_back(build.local(made.inputs.back().local));
  }
  for (std::size_t i = 0; i < inner.outputs.size(); ++i)
    targets.push_back(symbolic::add_output(build, made, variable(i == output ? type : inner.outputs[i].local->type)));
  const Value padded = targets[output];
  const Value exact = targets[output] = symbolic::add_local(build, made, variable(inner.outputs[output].local->type));
  const auto element = [&](ir::Exprs indices) {
    Value inside = build.boolean(true);
    for (std::size_t i = 0; i < indices.size(); ++i)
      inside = build.logical_and(inside, build.relation(ir::Op::LessEqual, indices[i], build.size(exact, i)));
    return build.if_else(inside, build.index(exact, indices), build.zero(type->element));
  };
  made.body = {{ir::StatementKind::Call, made.place, targets, {symbolic::call_of(build, inner, arguments)}},
               symbolic::assignment(made.place, padded, symbolic::generate_like(build, padded, element))};
  for (std::size_t i = 0; i < type->rank(); ++i) {
    const Value size = build.size(exact, i);
    made.body.push_back(
        symbolic::assignment(made.place, symbolic::add_output(build, made, variable(size->type)), size));
  }
  return build.call(&made, call->operands(), output == 0 ? type : call->type);
}

}  // namespace sheave::typing
