// The expressions that make arrays and records, and select from them.
#include <algorithm>

#include "compiler/codegen/emit/arithmetic.h"
#include "compiler/codegen/emit/expressions.h"
#include "compiler/ir/builtins.h"

namespace sheave::codegen {
namespace {

using ir::Expr;
using ir::Op;
using ir::Reduction;
using ir::TypeKind;

bool sizes_are_known(const ir::Type* type) {
  return std::find(type->dims.begin(), type->dims.end(), ir::kUnknownSize) == type->dims.end();
}

Register neutral(Frame& frame, Reduction reduction, const ir::Type& type) {
  if (type.kind == TypeKind::String) return frame.module.string("");
  return frame.convert(frame.real(ir::empty_value(reduction, type)), register_type(frame.types, type));
}

/// Runs `body` for all indices from 1 to `sizes`, with the place of each combination by rows.
void for_each_index(Frame& frame, const Registers& sizes, Registers& indices, Register position,
                    FunctionRef<void(Register)> body) {
  if (indices.size() == sizes.size()) return body(position);
  Register size = sizes[indices.size()];
  Register row = frame.multiply(position, size);
  frame.repeat(size, [&](Register index) {
    indices.push_back(frame.add(index, frame.integer(1)));
    for_each_index(frame, sizes, indices, frame.add(row, index), body);
    indices.pop_back();
  });
}

}  // namespace

Registers Expressions::known_sizes(const ir::Type* type) {
  Registers sizes;
  for (const std::int64_t size : type->dims) sizes.push_back(frame_.integer(std::max<std::int64_t>(size, 0)));
  return sizes;
}

Register Expressions::table_address(const Expr* array) {
  if (frame_.step) return frame_.step->table(array);
  return frame_.cell(frame_.constants(), frame_.unit.context.constants.table(array).first);
}

Register Expressions::table_element(const ir::Type* type, Register table, Register index) {
  Register entry = frame_.cell(table, frame_.add(index, index));
  Register slot = frame_.load(frame_.types.integer, entry);
  Register factor = frame_.load(frame_.types.real, frame_.cell(entry, 1));
  const auto scaled = [&] {
    return Registers{frame_.multiply(factor, frame_.load(frame_.types.real, frame_.cell(frame_.step->slots(), slot)))};
  };
  Register number = frame_.choose(frame_.is_negative(slot), [&] { return Registers{factor}; }, scaled)[0];
  return frame_.convert(number, register_type(frame_.types, *type));
}

Register Expressions::table_sum(const Expr* sum) {
  Register table = table_address(sum);
  Register total = frame_.stack(frame_.types.real);
  frame_.store(frame_.real(0), total);
  frame_.repeat(frame_.integer(sum->count), [&](Register index) {
    Register term = table_element(sum->type, table, index);
    frame_.store(frame_.add(frame_.load(frame_.types.real, total), term), total);
  });
  return frame_.load(frame_.types.real, total);
}

void Expressions::put_part(const Value& array, Register index, const Value& part) {
  if (!part.type->is_array()) return frame_.assign(part, frame_.element_address(array, index));
  const std::size_t outer = array.sizes.size() - part.sizes.size();
  for (std::size_t i = 0; i < part.sizes.size(); ++i) frame_.check_size(array.sizes[outer + i], part.sizes[i]);
  frame_.assign_elements(part, frame_.element_address(array, frame_.multiply(index, frame_.count(part.sizes))));
}

Value Expressions::array(const Expr* expr) {
  if (Register data = frame_.step ? nullptr : frame_.unit.literals(expr))
    return {expr->type, data, known_sizes(expr->type)};
  const Table::Kind kind = frame_.unit.context.constants.table(expr).kind;
  if (kind == Table::Kind::Literals) return {expr->type, table_address(expr), known_sizes(expr->type)};
  if (kind == Table::Kind::Variables) {
    Register table = table_address(expr);
    Value result = frame_.new_array(expr->type, known_sizes(expr->type));
    frame_.repeat(frame_.count(result.sizes), [&](Register index) {
      put_part(result, index, {expr->type->element, table_element(expr->type->element, table, index)});
    });
    return result;
  }
  Registers sizes = known_sizes(expr->type);
  if (!sizes_are_known(expr->type) && expr->count > 0) {
    const Value first = value(expr->operand(0));
    std::copy(first.sizes.begin(), first.sizes.end(), sizes.begin() + 1);
  }
  Value result = frame_.new_array(expr->type, std::move(sizes));
  std::int64_t index = 0;
  for (const Expr* part : expr->operands()) put_part(result, frame_.integer(index++), value(part));
  return result;
}

Value Expressions::generate(const Expr* expr) {
  const Expr* body = expr->operands().back();
  Registers outer;
  for (std::size_t i = 1; i < expr->count; i += 2) outer.push_back(simple(expr->operand(i)));
  Registers sizes = outer;
  for (Register size : known_sizes(body->type)) sizes.push_back(size);
  Value result = frame_.new_array(expr->type, sizes);

  Registers indices;
  const auto part = [&] {
    std::vector<std::pair<const ir::Local*, Value>> locals;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      locals.push_back({expr->operand(2 * i)->local, {expr->operand(2 * i)->type, indices[i]}});
    }
    return value_with(body, locals);
  };
  if (sizes_are_known(body->type)) {
    for_each_index(frame_, outer, indices, frame_.integer(0), [&](Register position) {
      if (holds_pointers(*body->type)) return put_part(result, position, part());
      const Frame::Mark mark = frame_.mark();
      put_part(result, position, part());
      frame_.release(mark);
    });
    return result;
  }

  // The first part gives the other sizes.
  Register descriptor = frame_.stack(frame_.types.integer, static_cast<std::size_t>(cells(*expr->type)));
  frame_.share(result, descriptor);
  for_each_index(frame_, outer, indices, frame_.integer(0), [&](Register position) {
    const Value next = part();
    frame_.when(frame_.is_zero(position), [&] {
      Registers all = outer;
      all.insert(all.end(), next.sizes.begin(), next.sizes.end());
      frame_.share(frame_.new_array(expr->type, all), descriptor);
    });
    put_part(frame_.read(expr->type, descriptor), position, next);
  });
  return frame_.read(expr->type, descriptor);
}

Value Expressions::reduce(const Expr* expr) {
  const ir::Type* type = expr->type;
  const Reduction reduction = expr->reduction;
  Register total = frame_.stack(frame_.types.integer);
  frame_.share({type, neutral(frame_, reduction, *type)}, total);
  const auto step = [&](Register index) {
    const Value iterator{expr->operand(0)->type, frame_.add(index, frame_.integer(1))};
    const Value next = value_with(expr->operand(2), {{expr->operand(0)->local, iterator}});
    const Value before = frame_.read(type, total);
    if (reduction == Reduction::Product) return product(frame_, before.data, next.data);
    if (reduction == Reduction::Sum) return checked_sum(frame_, before.data, next.data, false);
    const ir::Builtin extreme = reduction == Reduction::Min ? ir::Builtin::Min : ir::Builtin::Max;
    return frame_.select(frame_.is_zero(index), next.data, builtin(frame_, extreme, before, next));
  };
  frame_.repeat(simple(expr->operand(1)), [&](Register index) {
    if (holds_pointers(*type)) return frame_.share({type, step(index)}, total);
    const Frame::Mark mark = frame_.mark();
    frame_.share({type, step(index)}, total);
    frame_.release(mark);
  });
  return frame_.read(type, total);
}

Register Expressions::position(const Registers& sizes, ir::Exprs subscripts) {
  Register result = frame_.integer(0);
  for (std::size_t i = 0; i < subscripts.size(); ++i) {
    Register subscript = simple(subscripts[i]);
    Register index = frame_.subtract(subscript, frame_.integer(1));
    frame_.fault_if(frame_.is_outside(index, sizes[i]), SheaveSubscript, subscript, sizes[i]);
    result = frame_.add(frame_.multiply(result, sizes[i]), index);
  }
  return result;
}

Value Expressions::index(const Expr* expr) {
  const Expr* array = expr->operand(0);
  if (array->op == Op::Array && frame_.unit.context.constants.table(array).kind == Table::Kind::Variables) {
    Register index = position(known_sizes(array->type), expr->operands().subspan(1));
    return {expr->type, table_element(expr->type, table_address(array), index)};
  }
  return frame_.read(expr->type, address(expr));
}

Register Expressions::address(const Expr* expr) {
  const Value whole = value(expr->operand(0));
  if (expr->op == Op::Index) return frame_.element_address(whole, position(whole.sizes, expr->operands().subspan(1)));
  return frame_.cell(whole.data, field_offset(*whole.type, static_cast<std::size_t>(expr->integer)));
}

Value Expressions::record(const Expr* expr) {
  Value result = frame_.new_record(expr->type);
  std::int64_t offset = 0;
  for (const Expr* field : expr->operands()) {
    const Value part = value(field);
    // Nothing is assigned to this record, so it needs no copy of a constant table.
    if (field->op == Op::Array && LLVMIsConstant(part.data) != 0) {
      frame_.share(part, frame_.cell(result.data, offset));
    } else {
      frame_.assign(part, frame_.cell(result.data, offset));
    }
    offset += cells(*field->type);
  }
  return result;
}

}  // namespace sheave::codegen
