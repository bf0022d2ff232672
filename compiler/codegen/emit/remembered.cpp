#include "compiler/codegen/emit/remembered.h"

#include <cstddef>

#include "compiler/codegen/emit/calls.h"

namespace sheave::codegen {

RememberedCall::RememberedCall(Frame& frame, const ir::Function& function, const std::vector<Value>& inputs)
    : frame_(frame), function_(function), next_cell_(sizeof(SheaveCall) / kCellBytes), fits_(frame.boolean(true)) {
  std::int64_t input_cells = 0;
  for (const Value& input : inputs) input_cells += *key_cells(*input.type);
  for (const ir::FunctionVariable& output : function.outputs) outputs_ += cells(*output.local->type);
  call_ = frame.stack(frame.types.integer, static_cast<std::size_t>(next_cell_ + input_cells));
  const auto set = [&](std::size_t field, std::int64_t value) {
    frame.store(frame.word(static_cast<std::uint32_t>(value)),
                frame.element(frame.types.byte, call_, frame.integer(static_cast<std::int64_t>(field))));
  };
  set(offsetof(SheaveCall, function), frame.unit.context.number(function));
  set(offsetof(SheaveCall, checked), frame.checked ? 1 : 0);
  set(offsetof(SheaveCall, inputs), input_cells);
  set(offsetof(SheaveCall, outputs), outputs_);
  for (const Value& input : inputs) put(input);
  frame.when(fits_, [&] {
    Register known = frame.call("sheave_recall", frame.types.pointer, {frame.context, call_});
    frame.when(frame.invert(frame.is_zero(known)), [&] { return_outputs(known); });
  });
}

void RememberedCall::put(const Value& input) {
  const ir::Type& type = *input.type;
  if (type.is_simple()) return frame_.store(frame_.to_cell(input), frame_.cell(call_, next_cell_++));
  if (!type.is_array()) {
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      put(frame_.read(type.fields[i].type, frame_.cell(input.data, field_offset(type, i))));
    }
    return;
  }
  const std::int64_t room = *key_cells(type) - std::ssize(input.sizes);
  for (Register size : input.sizes) frame_.store(size, frame_.cell(call_, next_cell_++));
  Register elements = frame_.cell(call_, std::exchange(next_cell_, next_cell_ + room));
  Register count = frame_.count(input.sizes);
  Register fits = frame_.compare(Comparison::LessEqual, count, frame_.integer(room));
  if (count != frame_.integer(room)) frame_.clear(elements, frame_.integer(room));
  frame_.when(fits, [&] { frame_.copy(input.data, elements, count); });
  fits_ = frame_.both(fits_, fits);
}

void RememberedCall::return_outputs(Register known) {
  MachineType type = result_type(frame_.types, function_);
  const std::int64_t returned = type == frame_.types.none ? 0 : 1;
  frame_.copy(frame_.cell(known, returned), frame_.parameter(kResultsParameter), frame_.integer(outputs_ - returned));
  frame_.finish(returned == 0 ? nullptr : frame_.load(type, known));
  frame_.move_to(frame_.new_block());
}

void RememberedCall::remember(Register returned) {
  frame_.when(fits_, [&] {
    Register place = frame_.call("sheave_remember", frame_.types.pointer, {frame_.context, call_});
    frame_.when(frame_.invert(frame_.is_zero(place)), [&] {
      const std::int64_t first = returned ? 1 : 0;
      if (returned) frame_.store(returned, place);
      frame_.copy(frame_.parameter(kResultsParameter), frame_.cell(place, first), frame_.integer(outputs_ - first));
    });
  });
}

}  // namespace sheave::codegen
