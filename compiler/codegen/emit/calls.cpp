#include "compiler/codegen/emit/calls.h"

#include <algorithm>
#include <cstddef>

namespace sheave::codegen {
namespace {

bool returns_first(const ir::Function& function) {
  return !function.outputs.empty() && function.outputs[0].local->type->is_simple();
}

std::vector<Value> call_code(Frame& frame, Register code, const ir::Function& signature,
                             const std::vector<Value>& inputs, Register bound) {
  const std::size_t returned = returns_first(signature) ? 1 : 0;
  std::int64_t result_cells = 0;
  for (std::size_t i = returned; i < signature.outputs.size(); ++i) {
    result_cells += cells(*signature.outputs[i].local->type);
  }
  Register results = result_cells == 0 ? Frame::zero(frame.types.pointer)
                                       : frame.stack(frame.types.integer, static_cast<std::size_t>(result_cells));
  Registers arguments{frame.context, results};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    arguments.push_back(frame.convert(inputs[i].data, cell_type(frame.types, *signature.inputs[i].local->type)));
    arguments.insert(arguments.end(), inputs[i].sizes.begin(), inputs[i].sizes.end());
  }
  if (bound) arguments.push_back(bound);
  if (frame.step) frame.store(frame.site(), frame.context_field(offsetof(SheaveContext, site)));
  if (leaves_scratch(signature)) frame.note_allocation();
  Register first = frame.call(code, result_type(frame.types, signature), arguments);

  std::vector<Value> outputs;
  std::int64_t offset = 0;
  for (const ir::FunctionVariable& output : signature.outputs) {
    const ir::Type* type = output.local->type;
    if (outputs.size() < returned) {
      outputs.push_back(frame.from_cell(type, first));
      continue;
    }
    Value value = frame.read(type, frame.cell(results, offset));
    for (std::size_t i = 0; i < type->rank(); ++i) {
      if (!bound && type->dims[i] != ir::kUnknownSize) value.sizes[i] = frame.integer(type->dims[i]);
    }
    outputs.push_back(std::move(value));
    offset += cells(*type);
  }
  return outputs;
}

/// The function that a closure's value points to.
Register write_adapter(Frame& creator, const ir::Expr* expr, const std::vector<Value>& bound) {
  const ir::Function& signature = *expr->type->function;
  std::vector<MachineType> parameters = parameter_types(creator.types, signature);
  parameters.push_back(creator.types.pointer);
  Register code =
      creator.module.define("", result_type(creator.types, signature), parameters, Module::Linkage::Private);
  Frame frame(creator.unit, code, kContextParameter);
  frame.checked = creator.checked;
  frame.place = expr->place;

  std::vector<Value> arguments(expr->function->inputs.size());
  std::int64_t offset = 1;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    Register address = frame.cell(frame.parameter(parameters.size() - 1), offset);
    arguments.at(static_cast<std::size_t>(expr->operand(2 * i)->integer)) = frame.read(bound[i].type, address);
    offset += cells(*bound[i].type);
  }
  const std::vector<Value> passed = received_inputs(frame, signature);
  std::size_t next = 0;
  for (Value& argument : arguments) {
    if (!argument.type) argument = passed.at(next++);
  }
  frame.signals.pass_on_all();
  frame.finish(pass_outputs(frame, signature, call(frame, *expr->function, arguments)));
  return code;
}

}  // namespace

MachineType result_type(const MachineTypes& types, const ir::Function& function) {
  return returns_first(function) ? cell_type(types, *function.outputs[0].local->type) : types.none;
}

std::vector<MachineType> parameter_types(const MachineTypes& types, const ir::Function& function) {
  std::vector<MachineType> parameters(kFirstInputParameter, types.pointer);
  for (const ir::FunctionVariable& input : function.inputs) {
    parameters.push_back(cell_type(types, *input.local->type));
    parameters.insert(parameters.end(), input.local->type->rank(), types.integer);
  }
  return parameters;
}

bool leaves_scratch(const ir::Function& function) {
  return std::any_of(function.outputs.begin(), function.outputs.end(), [](const ir::FunctionVariable& output) {
    return output.local->type->is_array() || holds_pointers(*output.local->type);
  });
}

std::vector<Value> received_inputs(Frame& frame, const ir::Function& function) {
  std::vector<Value> inputs;
  std::size_t next = kFirstInputParameter;
  for (const ir::FunctionVariable& input : function.inputs) {
    inputs.push_back(frame.from_cell(input.local->type, frame.parameter(next++)));
    for (std::size_t i = 0; i < input.local->type->rank(); ++i) inputs.back().sizes.push_back(frame.parameter(next++));
  }
  return inputs;
}

Register pass_outputs(Frame& frame, const ir::Function& function, const std::vector<Value>& outputs) {
  const std::size_t returned = returns_first(function) ? 1 : 0;
  std::int64_t offset = 0;
  for (std::size_t i = returned; i < function.outputs.size(); ++i) {
    frame.share(outputs[i], frame.cell(frame.parameter(kResultsParameter), offset));
    offset += cells(*outputs[i].type);
  }
  return returned == 0 ? nullptr : frame.to_cell(outputs[0]);
}

std::vector<Value> call(Frame& frame, const ir::Function& function, const std::vector<Value>& arguments) {
  return call_code(frame, frame.code_for(function), function, arguments, nullptr);
}

std::vector<Value> invoke(Frame& frame, const Value& function, const std::vector<Value>& arguments) {
  // The function that is passed may have more outputs than its signature.
  frame.note_allocation();
  Register code = frame.load(frame.types.pointer, function.data);
  return call_code(frame, code, *function.type->function, arguments, function.data);
}

Value closure(Frame& frame, const ir::Expr* expr, const std::vector<Value>& bound) {
  std::int64_t size = 1;
  for (const Value& value : bound) size += cells(*value.type);
  Register data = frame.temporary(frame.integer(size));
  frame.store(write_adapter(frame, expr, bound), data);
  std::int64_t offset = 1;
  for (const Value& value : bound) {
    frame.share(value, frame.cell(data, offset));
    offset += cells(*value.type);
  }
  return {expr->type, data};
}

}  // namespace sheave::codegen
