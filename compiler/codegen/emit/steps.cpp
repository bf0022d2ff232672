#include "compiler/codegen/emit/steps.h"

#include <bit>

#include "compiler/codegen/emit/calls.h"

namespace sheave::codegen {

using tables::Step;

void KernelWriter::write(const Shapes& shapes) {
  const auto write_row = [&](Register row) {
    row_ = row;
    columns_ = kernel_.columns.data();
    for (const ShapeId shape : kernel_.pattern) {
      write_step(shapes[shape]);
      columns_ += shapes[shape].operands.size();
    }
  };
  frame_.step = this;
  frame_.unit.context.begin_watches(&kernel_);
  frame_.signals.begin_steps(kernel_.watched);
  rows_ = frame_.integer(kernel_.rows);
  if (kernel_.loop) {
    if (kernel_.rows == 0) rows_ = word(frame_.integer(0));
    words_ = frame_.element(frame_.types.word, words_, frame_.integer(1));
    for (std::uint32_t i = 0; i < kernel_.given_words; ++i) given_.push_back(word(frame_.integer(i)));
  }
  frame_.repeat(rows_, write_row, kernel_.independent);
  frame_.step = nullptr;
}

Register KernelWriter::word(Register index) {
  Register address = frame_.element(frame_.types.word, words_, index);
  return frame_.convert(frame_.load(frame_.types.word, address), frame_.types.integer);
}

Register KernelWriter::moving_part(const Column& column) {
  if (column.source == Column::Source::Listed) {
    Register list =
        frame_.add(frame_.multiply(rows_, frame_.integer(column.word)), frame_.integer(kernel_.given_words));
    return word(frame_.add(list, row_));
  }
  Register progress = frame_.multiply(row_, frame_.integer(column.stride));
  if (column.source == Column::Source::Fixed) return progress;
  return frame_.add(kernel_.loop ? given_[column.word] : word(frame_.integer(column.word)), progress);
}

Register KernelWriter::number(const Column& column) {
  return frame_.add(moving_part(column), frame_.integer(column.offset));
}

Register KernelWriter::address(Register cells, const Column& column) {
  return frame_.cell(frame_.cell(cells, moving_part(column)), column.offset);
}

const Column& KernelWriter::column_of(Operand::Kind kind) {
  std::size_t index = kind == Operand::Kind::Write ? next_write_ : 0;
  while (shape_->operands.at(index).kind != kind) ++index;
  if (kind == Operand::Kind::Write) next_write_ = index + 1;
  return columns_[index];
}

Register KernelWriter::literal(const ir::Expr* literal) {
  const Column& column = column_of(literal);
  MachineType type = cell_type(frame_.types, *literal->type);
  if (type == frame_.types.pointer) return frame_.constant(literal);
  if (column.source != Column::Source::Fixed || column.stride != 0) {
    return frame_.load(type, address(frame_.constants(), column));
  }
  const std::uint64_t bits = frame_.unit.context.constants.cells()[static_cast<std::size_t>(column.offset)];
  return type == frame_.types.real ? frame_.real(std::bit_cast<double>(bits))
                                   : frame_.integer(static_cast<std::int64_t>(bits));
}

void KernelWriter::write_step(const Shape& shape) {
  shape_ = &shape;
  next_write_ = 0;
  nodes_ = {};
  for (std::size_t i = 0; i < shape.operands.size(); ++i) {
    if (shape.operands[i].node) nodes_.emplace(shape.operands[i].node, i);
  }
  frame_.checked = shape.checked;

  const Step& step = *shape.step;
  Expressions expressions(frame_);
  const auto guard = [&] { return step.detail->guard ? expressions.simple(step.detail->guard) : frame_.boolean(true); };
  const Frame::Mark mark = frame_.mark();
  switch (step.kind) {
    case Step::Kind::Assign: {
      Register value = expressions.simple(step.value);
      frame_.store_slot(step.value->type, value, address(slots_, column_of(Operand::Kind::Write)));
      break;
    }
    case Step::Kind::Call:
      frame_.when(guard(), [&] { write_call(step, expressions); });
      break;
    case Step::Kind::Service:
      frame_.when(guard(), [&] {
        frame_.call("sheave_service", frame_.types.none,
                    {frame_.context, frame_.word(step.detail->service),
                     frame_.convert(number(column_of(Operand::Kind::Service)), frame_.types.word)});
      });
      break;
    case Step::Kind::Assert:
      frame_.when(frame_.invert(guard()), [&] {
        Register message = expressions.simple(step.value);
        Register warning = step.detail->warning ? expressions.simple(step.detail->warning) : frame_.boolean(false);
        frame_.call("sheave_violation", frame_.types.none,
                    {frame_.context, site(), message, frame_.convert(warning, frame_.types.word)});
      });
      break;
    case Step::Kind::Terminate:
      frame_.when(guard(), [&] {
        frame_.call("sheave_terminate", frame_.types.none, {frame_.context, site(), expressions.simple(step.value)});
      });
      break;
    case Step::Kind::Destroy:
      frame_.call("sheave_destroy_kept", frame_.types.none, {frame_.context});
  }
  frame_.release(mark);
}

void KernelWriter::write_call(const Step& step, Expressions& expressions) {
  const Step::Detail& detail = *step.detail;
  const std::vector<Value> outputs = expressions.outputs(step.value);
  if (detail.writes.empty()) return;
  Register cursor = nullptr;
  if (!has_simple_results(detail)) {
    cursor = frame_.stack(frame_.types.pointer);
    frame_.store(address(frame_.constants(), column_of(Operand::Kind::WriteList)), cursor);
  }
  std::size_t next = 0;
  for (std::size_t i = 0; i < detail.outputs.size(); ++i) {
    if (!detail.outputs[i]) continue;
    if (cursor) {
      scatter(frame_.conform(outputs[i], detail.outputs[i]), cursor);
    } else if (detail.writes[next++] != ir::kNoVariable) {
      frame_.store_slot(outputs[i].type, outputs[i].data, address(slots_, column_of(Operand::Kind::Write)));
    }
  }
}

/// Stores the simple parts of a value in the slots of a list. `cursor` holds the address of the list's next entry.
void KernelWriter::scatter(const Value& value, Register cursor) {
  const ir::Type& type = *value.type;
  if (type.is_array()) {
    frame_.repeat(frame_.count(value.sizes), [&](Register index) {
      scatter(frame_.read(type.element, frame_.element_address(value, index)), cursor);
    });
  } else if (type.kind == ir::TypeKind::Record) {
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const ir::Type* field = type.fields[i].type;
      scatter(frame_.conform(frame_.read(field, frame_.cell(value.data, field_offset(type, i))), field), cursor);
    }
  } else {
    Register entry = frame_.load(frame_.types.pointer, cursor);
    frame_.store(frame_.cell(entry, 1), cursor);
    Register slot = frame_.load(frame_.types.integer, entry);
    frame_.when(frame_.compare(Comparison::GreaterEqual, slot, frame_.integer(0)),
                [&] { frame_.store_slot(&type, value.data, frame_.cell(slots_, slot)); });
  }
}

}  // namespace sheave::codegen
