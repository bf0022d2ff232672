#include "compiler/typing/accumulation.h"

#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/functions.h"

namespace sheave::typing {

Value accumulate(const Context& cx, std::string_view name, Value start, Value operand, Value turns, Step step) {
  ir::Builder& build = cx.build;
  Callee& function = *build.arena().make<Callee>();
  function.name = Symbol(name);
  function.place = cx.place();
  function.stage = Callee::Stage::Defined;
  Context inside = cx.without_events();
  inside.function = &function;

  const auto add_input = [&](std::string_view input, Value argument) {
    const Value local = build.new_local(Symbol(input), argument->type);
    Values sizes;
    for (const std::int64_t size : argument->type->dims)
      sizes.push_back(size == ir::kUnknownSize ? nullptr : build.integer(size));
    function.inputs.push_back({local->local, sizes});
    return local;
  };
  const Value first = add_input("start", start);
  const Value given = add_input("operand", operand);
  const Value count = add_input("turns", turns);
  const Value total = build.new_local(Symbol("total"), start->type);
  function.outputs = {{total->local, sizes_of(inside, first), first}};
  function.creation_order = {total->local};

  const Value turn = build.new_local(Symbol("turn"), count->type);
  const Value next = convert_checked(inside, step(inside, total, given, turn), total->type,
                                     [&] { return fmt::format("each step of this {}", name); });
  const Value one = build.integer(1);
  const Value possible = build.relation(ir::Op::GreaterEqual, count, build.integer(0));
  const Value message = build.string(fmt::format("a {} cannot take a negative number of steps", name));
  const ir::Statement assignment{ir::StatementKind::Assign, cx.place(), {total}, {next}};
  function.body = {{ir::StatementKind::Assert, cx.place(), {}, {possible, message, build.boolean(false)}},
                   {ir::StatementKind::For, cx.place(), {turn}, {one, one, count}, {{nullptr, {assignment}}}}};
  return build.call(&function, Values{start, operand, turns}, start->type);
}

}  // namespace sheave::typing
