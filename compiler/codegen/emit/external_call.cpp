#include "compiler/codegen/emit/external_call.h"

#include <algorithm>
#include <array>

#include "compiler/codegen/emit/arithmetic.h"
#include "compiler/support/diagnostics.h"

namespace sheave::codegen {
namespace {

using ir::TypeKind;

/// Larger structures are returned through memory (System V ABI for x86-64, 3.2.3).
constexpr std::int64_t kLargestInRegisters = 16;

std::int64_t round_up(std::int64_t bytes, std::int64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

bool is_int(const ir::Type& type) {
  return type.kind == TypeKind::Integer || type.kind == TypeKind::Boolean || type.kind == TypeKind::Enumeration;
}

/// How C lays out a value. An array in a record lies in place, so its sizes must be known.
struct CLayout {
  std::int64_t size = 0;
  std::int64_t alignment = 1;
  std::vector<std::int64_t> offsets;  ///< Of a record's fields.

  explicit CLayout(const ir::Type& type) {
    if (type.kind != TypeKind::Record) {
      size = alignment = is_int(type) ? 4 : kCellBytes;
      return;
    }
    for (const ir::Field& field : type.element->fields) {
      const CLayout part(*field.type);
      offsets.push_back(round_up(size, part.alignment));
      std::int64_t bytes = part.size;
      for (const std::int64_t count : field.type->dims) bytes *= std::max<std::int64_t>(count, 0);
      size = offsets.back() + bytes;
      alignment = std::max(alignment, part.alignment);
    }
    size = round_up(size, alignment);
  }
};

/// Marks each 8 bytes of a small structure that hold something other than a double.
void classify(const ir::Type& type, std::int64_t offset, std::array<bool, 2>& general) {
  const CLayout layout(type);
  std::int64_t count = 1;
  for (const std::int64_t size : type.dims) count *= size;
  for (std::int64_t at = offset; at < offset + count * layout.size; at += layout.size) {
    if (type.kind != TypeKind::Record)
      general.at(static_cast<std::size_t>(at / kCellBytes)) |= type.kind != TypeKind::Real;
    for (std::size_t i = 0; i < layout.offsets.size(); ++i) {
      classify(*type.element->fields[i].type, at + layout.offsets[i], general);
    }
  }
}

class ExternalCall {
 public:
  ExternalCall(Frame& frame, Expressions& expressions, const ir::Function& function)
      : frame_(frame),
        expressions_(expressions),
        function_(function),
        fortran_(function.external->language == ir::External::Language::Fortran) {}

  void write() {
    for (const ir::Expr* argument : function_.external->arguments) pass(argument);
    arguments_.insert(arguments_.end(), lengths_.begin(), lengths_.end());
    // The code may allocate Strings.
    frame_.note_allocation();
    const std::string symbol = frame_.unit.context.import(function_);
    if (const ir::Local* result = function_.external->result) {
      call_for(symbol, result);
    } else {
      frame_.call_unknown(symbol, frame_.types.none, arguments_);
    }
    for (const Copy& copy : written_) transfer(copy, Direction::Back);
    if (!function_.is_constructor()) return;
    const Value made = expressions_.value_of(function_.outputs[0].local);
    frame_.call("sheave_adopt", frame_.types.none,
                {frame_.context, made.data, frame_.unit.function(*made.type->function, true)});
  }

 private:
  enum class Direction : std::uint8_t { Out, Back };

  /// A value in our cells, and the memory in which the external code has it.
  struct Copy {
    Value ours;  ///< Its `data` is an address, even for a simple value.
    Register theirs;
  };

  MachineType c_type(const ir::Type& type) const {
    return is_int(type) ? frame_.types.word : cell_type(frame_.types, type);
  }

  Register memory_for(const ir::Type& type, Register count) {
    return frame_.temporary(
        frame_.multiply(count, frame_.integer(round_up(CLayout(type).size, kCellBytes) / kCellBytes)));
  }

  bool is_written(const ir::Expr* argument) const {
    while (argument->op == ir::Op::Field || argument->op == ir::Op::Index) argument = argument->operand(0);
    const std::vector<const ir::Local*>& variables = function_.creation_order;
    return argument->op == ir::Op::Local &&
           std::find(variables.begin(), variables.end(), argument->local) != variables.end();
  }

  void pass(const ir::Expr* argument) {
    Value value = expressions_.value(argument);
    const ir::Type& type = *value.type;
    const bool written = is_written(argument);
    if (type.is(TypeKind::String) && !written) value.data = relocated(value.data);
    if (fortran_ && type.is(TypeKind::String)) {
      // Fortran takes the characters, and the length after all the arguments. It may write one, so it gets a copy.
      // An output's copy is read back. Any other has a spare character, which LAPACK uses even if the length is zero.
      const bool is_output = argument->op == ir::Op::Local &&
                             std::ranges::count(function_.outputs, argument->local, &ir::FunctionVariable::local) > 0;
      lengths_.push_back(frame_.call("strlen", frame_.types.integer, {value.data}));
      value.data = frame_.text("sheave_join", {value.data, frame_.module.string(is_output ? "" : " ")});
      arguments_.push_back(value.data);
      if (is_output) written_.push_back({{&type, address_of(argument)}, spill(value)});
    } else if (type.is_simple() && !written && !fortran_) {
      // All 64 bits serve both an int and the size_t that stands for size().
      if (argument->op != ir::Op::Size) require_int(value);
      arguments_.push_back(frame_.to_cell(value));
    } else if (type.is_array() && type.kind == TypeKind::Real && !(fortran_ && type.rank() > 1)) {
      arguments_.push_back(value.data);
    } else {
      if (type.is_simple()) value.data = written ? address_of(argument) : spill(value);
      const Copy copy{value, memory_for(type, frame_.count(value.sizes))};
      transfer(copy, Direction::Out);
      arguments_.push_back(copy.theirs);
      if (written) written_.push_back(copy);
    }
  }

  Register relocated(Register text) { return frame_.call("sheave_relocate", frame_.types.pointer, {text}); }

  void require_int(const Value& value) {
    if (value.type->kind != TypeKind::Integer) return;
    Register narrowed = frame_.convert(frame_.convert(value.data, frame_.types.word), frame_.types.integer);
    frame_.fault_if(frame_.compare(Comparison::NotEqual, narrowed, value.data), SheaveExternalRange, value.data);
  }

  Register address_of(const ir::Expr* variable) {
    return variable->op == ir::Op::Local ? expressions_.cells_of(variable->local) : expressions_.address(variable);
  }

  Register spill(const Value& value) {
    Register address = frame_.stack(frame_.types.integer);
    frame_.share(value, address);
    return address;
  }

  void call_for(const std::string& symbol, const ir::Local* result) {
    const ir::Type& type = *result->type;
    Register memory = memory_for(type, frame_.integer(1));
    written_.push_back({{&type, expressions_.cells_of(result)}, memory});
    if (type.is_simple()) return frame_.store(frame_.call_unknown(symbol, c_type(type), arguments_), memory);
    const std::int64_t size = CLayout(type).size;
    if (size > kLargestInRegisters) {
      arguments_.insert(arguments_.begin(), memory);
      frame_.call_unknown(symbol, frame_.types.pointer, arguments_);
      return;
    }
    std::array<bool, 2> general{};
    classify(type, 0, general);
    std::vector<MachineType> parts(static_cast<std::size_t>(round_up(size, kCellBytes) / kCellBytes));
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = general.at(i) ? frame_.types.integer : frame_.types.real;
    std::int64_t cell = 0;
    for (Register part : frame_.call_for_parts(symbol, parts, arguments_))
      frame_.store(part, frame_.cell(memory, cell++));
  }

  void transfer(const Copy& copy, Direction direction) {
    const ir::Type& type = *copy.ours.type;
    if (type.is_array()) return transfer_elements(copy, direction);
    if (type.kind == TypeKind::Record) return transfer_fields(copy, direction);
    if (direction == Direction::Out) {
      Value value = frame_.read(&type, copy.ours.data);
      if (type.kind == TypeKind::String) value.data = relocated(value.data);
      require_int(value);
      return frame_.store(frame_.convert(value.data, c_type(type)), copy.theirs);
    }
    // A String may be in a buffer that the next call uses again.
    Register content =
        type.kind == TypeKind::String
            ? frame_.text("sheave_join", {frame_.read(&type, copy.theirs).data, frame_.module.string("")})
            : frame_.load(c_type(type), copy.theirs);
    frame_.share({&type, conversion(frame_, content, type)}, copy.ours.data);
  }

  void transfer_elements(const Copy& copy, Direction direction) {
    const Value& array = copy.ours;
    Register element_bytes = frame_.integer(CLayout(*array.type).size);
    frame_.repeat(frame_.count(array.sizes), [&](Register index) {
      Register offset = frame_.multiply(fortran_ ? by_columns(array.sizes, index) : index, element_bytes);
      transfer({{array.type->element, frame_.element_address(array, index)},
                frame_.element(frame_.types.byte, copy.theirs, offset)},
               direction);
    });
  }

  /// Where Fortran has the element that is number `index` by rows.
  Register by_columns(const Registers& sizes, Register index) {
    Register position = frame_.integer(0);
    for (std::size_t i = sizes.size() - 1; i > 0; --i) {
      Register rest = frame_.divide(index, sizes[i]);
      position =
          frame_.add(frame_.multiply(position, sizes[i]), frame_.subtract(index, frame_.multiply(rest, sizes[i])));
      index = rest;
    }
    return frame_.add(frame_.multiply(position, sizes[0]), index);
  }

  void transfer_fields(const Copy& copy, Direction direction) {
    const ir::Type& record = *copy.ours.type;
    const CLayout layout(record);
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      const ir::Type* type = record.fields[i].type;
      if (std::find(type->dims.begin(), type->dims.end(), ir::kUnknownSize) != type->dims.end()) {
        throw Error(Code::External, function_.place,
                    "an external function cannot take the record '{}', whose field '{}' has no fixed size",
                    record.name.str(), record.fields[i].name.str());
      }
      Register address = frame_.cell(copy.ours.data, field_offset(record, i));
      const Value field = type->is_array() ? frame_.conform(frame_.read(type, address), type) : Value{type, address};
      transfer({field, frame_.element(frame_.types.byte, copy.theirs, frame_.integer(layout.offsets[i]))}, direction);
    }
  }

  Frame& frame_;
  Expressions& expressions_;
  const ir::Function& function_;
  bool fortran_;
  Registers arguments_;
  Registers lengths_;
  std::vector<Copy> written_;
};

}  // namespace

void call_external(Frame& frame, Expressions& expressions, const ir::Function& function) {
  ExternalCall(frame, expressions, function).write();
}

}  // namespace sheave::codegen
