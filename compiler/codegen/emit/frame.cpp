#include "compiler/codegen/emit/frame.h"

#include <cstddef>
#include <optional>

namespace sheave::codegen {
namespace {

using ir::TypeKind;

constexpr std::int64_t kMostElements = (std::int64_t{1} << 31U) - 1;
constexpr std::int64_t kLargestInSlot = std::int64_t{1} << 53U;  ///< A double holds all Integers up to this.
constexpr std::int64_t kMostStackCells = 128;                    ///< For one value.
constexpr std::int64_t kMostCellsInline = 9;                     ///< To copy or clear without a call.

std::optional<std::int64_t> known(Register integer) {
  if (!LLVMIsAConstantInt(integer)) return std::nullopt;
  return LLVMConstIntGetSExtValue(integer);
}

bool is_pointer(const ir::Type* type) { return type->kind == TypeKind::String || type->kind == TypeKind::Object; }

}  // namespace

Register Frame::site() { return step ? step->site() : word(unit.context.site(place)); }

void Frame::fault(SheaveFault fault, Register a, Register b) {
  const auto shown = [&](Register value) { return value ? convert(value, types.real) : real(0); };
  call("sheave_fault", types.none, {context, site(), word(fault), shown(a), shown(b)});
}

void Frame::fault_if(Register condition, SheaveFault kind, Register a, Register b) {
  fail_if(condition, [&] { fault(kind, a, b); });
}

Register Frame::field_of(const Tally& tally, std::size_t offset) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(&tally) + offset;
  return LLVMConstIntToPtr(integer(static_cast<std::int64_t>(address)), types.pointer);
}

void Frame::begin_tally(const Piece& piece) {
  if (!unit.context.tallies || unit.optimized || piece.nodes == 0 || piece.nodes > kMostOptimizedPiece) return;
  const Tally& own = unit.context.add_tally(piece);
  Register code = load_volatile(types.pointer, field_of(own, offsetof(Tally, code)));
  when(compare(Comparison::NotEqual, code, zero(types.pointer)), [&] { hand_over(code); });
  work_ = field_of(own, offsetof(Tally, work));
  tally(piece.nodes);
}

Register Frame::code_for(const ir::Function& function) {
  Register code = unit.function(function, checked);
  const Tally* tally = unit.optimized && !unit.copies(function) ? unit.context.tally_of(function, checked) : nullptr;
  if (!tally) return code;
  Register upgraded = load(types.pointer, field_of(*tally, offsetof(Tally, code)));
  return select(is_zero(upgraded), code, upgraded);
}

void Frame::tally(std::size_t nodes) {
  if (work_) store(add(load_volatile(types.integer, work_), integer(static_cast<std::int64_t>(nodes))), work_);
}

Register Frame::scratch() { return load(types.pointer, context_field(offsetof(SheaveContext, scratch))); }

Frame::Mark Frame::mark() { return {scratch(), allocations_}; }

void Frame::release(const Mark& mark) {
  if (allocations_ == mark.allocations) return discard(mark.scratch);
  release_to(mark.scratch);
  allocations_ = mark.allocations;
}

void Frame::release_to(Register mark) {
  when(compare(Comparison::NotEqual, scratch(), mark), [&] { call("sheave_release", types.none, {context, mark}); });
}

Register Frame::text(const std::string& service, Registers arguments) {
  note_allocation();
  arguments.insert(arguments.begin(), context);
  return call(service, types.pointer, std::move(arguments));
}

Register Frame::allocate(Register cell_count) {
  note_allocation();
  return call("sheave_allocate", types.pointer, {context, multiply(cell_count, integer(kCellBytes))});
}

Register Frame::temporary(Register cell_count) {
  const std::optional<std::int64_t> size = known(cell_count);
  if (!size || *size < 0 || *size > std::min(kMostStackCells, stack_cells)) return allocate(cell_count);
  stack_cells -= *size;
  return stack(types.integer, static_cast<std::size_t>(*size));
}

void Frame::clear(Register address, Register cell_count) {
  const std::optional<std::int64_t> size = known(cell_count);
  if (size && *size <= kMostCellsInline) {
    for (std::int64_t i = 0; i < *size; ++i) store(integer(0), cell(address, i));
  } else if (unit.optimized) {  // The optimiser understands LLVM's own functions, but they are slower to compile.
    call("llvm.memset.p0.i64", types.none,
         {address, zero(types.byte), multiply(cell_count, integer(kCellBytes)), boolean(false)});
  } else {
    call("memset", types.pointer, {address, word(0), multiply(cell_count, integer(kCellBytes))});
  }
}

void Frame::copy(Register from, Register to, Register cell_count) {
  const std::optional<std::int64_t> size = known(cell_count);
  if (size && *size <= kMostCellsInline) {
    for (std::int64_t i = 0; i < *size; ++i) store(load(types.integer, cell(from, i)), cell(to, i));
  } else if (unit.optimized) {
    call("llvm.memmove.p0.p0.i64", types.none, {to, from, multiply(cell_count, integer(kCellBytes)), boolean(false)});
  } else {
    call("memmove", types.pointer, {to, from, multiply(cell_count, integer(kCellBytes))});
  }
}

Register Frame::constant(const ir::Expr* literal) {
  if (literal->type->kind == TypeKind::Real) return real(literal->real);
  if (literal->type->kind == TypeKind::String) return module.string(*literal->text);
  if (literal->type->kind == TypeKind::Boolean) return boolean(literal->integer != 0);
  // An object that the compiler has made is not this run's.
  return literal->type->kind == TypeKind::Object ? zero(types.pointer) : integer(literal->integer);
}

Register Frame::count(const Registers& sizes) {
  Register product = integer(1);
  for (Register size : sizes) product = multiply(product, size);
  return product;
}

Value Frame::new_array(const ir::Type* type, Registers sizes, bool lasting) {
  Register elements = integer(1);
  for (Register size : sizes) {
    fault_if(is_outside(size, integer(kMostElements)), SheaveBadSize, size);
    elements = multiply(elements, size);
    if (elements != size) fault_if(is_outside(elements, integer(kMostElements)), SheaveBadSize, elements);
  }
  Register cell_count = multiply(elements, integer(cells(*type->element)));
  Register data = lasting ? allocate(cell_count) : temporary(cell_count);
  if (holds_descriptors(*type)) clear(data, cell_count);
  return {type, data, std::move(sizes)};
}

Value Frame::new_record(const ir::Type* type) {
  Register data = temporary(integer(cells(*type)));
  if (holds_descriptors(*type)) clear(data, integer(cells(*type)));
  return {type, data};
}

Register Frame::element_address(const Value& array, Register index) {
  return cell(array.data, multiply(index, integer(cells(*array.type->element))));
}

void Frame::check_size(Register expected, Register actual) {
  if (expected != actual)
    fault_if(compare(Comparison::NotEqual, expected, actual), SheaveSizeMismatch, expected, actual);
}

Value Frame::conform(Value value, const ir::Type* type) {
  for (std::size_t i = 0; i < value.sizes.size(); ++i) {
    if (type->dims[i] == ir::kUnknownSize) continue;
    check_size(integer(type->dims[i]), value.sizes[i]);
    value.sizes[i] = integer(type->dims[i]);
  }
  value.type = type;
  return value;
}

Register Frame::to_cell(const Value& value) { return convert(value.data, cell_type(types, *value.type)); }

Value Frame::from_cell(const ir::Type* type, Register content) {
  return {type, convert(content, register_type(types, *type))};
}

Register Frame::load_slot(const ir::Type* type, Register address) {
  if (is_pointer(type)) return read(type, address).data;
  return convert(load(types.real, address), register_type(types, *type));
}

void Frame::store_slot(const ir::Type* type, Register value, Register address) {
  if (type->kind == TypeKind::String) value = call("sheave_keep", types.pointer, {context, value});
  if (type->kind == TypeKind::Object) call("sheave_keep_objects", types.none, {context});
  if (type->kind == TypeKind::Integer) {
    Register shifted = add(value, integer(kLargestInSlot));
    fault_if(is_outside(shifted, integer(2 * kLargestInSlot + 1)), SheaveVariableRange, value);
  }
  store(is_pointer(type) ? value : convert(value, types.real), address);
}

Value Frame::read(const ir::Type* type, Register address) {
  if (type->is(TypeKind::Record)) return {type, address};
  Value value = from_cell(type, load(cell_type(types, *type), address));
  // Memory that has been cleared holds the empty String.
  if (type->is(TypeKind::String)) value.data = select(is_zero(value.data), module.string(""), value.data);
  for (std::size_t i = 0; i < type->rank(); ++i) {
    value.sizes.push_back(load(types.integer, cell(address, kFirstSizeCell + static_cast<std::int64_t>(i))));
  }
  return value;
}

void Frame::share(const Value& value, Register address) {
  if (value.type->is(TypeKind::Record)) return copy(value.data, address, integer(cells(*value.type)));
  store(to_cell(value), address);
  std::int64_t next = kFirstSizeCell;
  for (Register size : value.sizes) store(size, cell(address, next++));
}

void Frame::assign(const Value& value, Register address, Register floor) {
  const ir::Type& type = *value.type;
  if (type.is_array()) return assign_array(value, address, floor);
  if (!holds_descriptors(type)) return share(value, address);
  std::int64_t offset = 0;
  for (const ir::Field& field : type.fields) {
    assign(read(field.type, cell(value.data, offset)), cell(address, offset), floor);
    offset += cells(*field.type);
  }
}

void Frame::assign_array(const Value& array, Register descriptor, Register floor) {
  Register elements = count(array.sizes);
  Register capacity = load(types.integer, cell(descriptor, kCapacityCell));
  when(compare(Comparison::Greater, elements, capacity), [&] {
    // Doubling keeps the memory of an array that grows in a loop in proportion to its size.
    Register doubled = add(capacity, capacity);
    Register room = select(compare(Comparison::Greater, doubled, elements), doubled, elements);
    store(new_array(array.type, {room}, true).data, cell(descriptor, kDataCell));
    store(room, cell(descriptor, kCapacityCell));
    if (floor) store(scratch(), floor);
  });
  Register data = load(types.pointer, cell(descriptor, kDataCell));
  assign_elements(array, data, floor);
  share({array.type, data, array.sizes}, descriptor);
}

void Frame::assign_elements(const Value& array, Register elements, Register floor) {
  const ir::Type* type = array.type->element;
  if (!holds_descriptors(*type)) return copy(array.data, elements, multiply(count(array.sizes), integer(cells(*type))));
  repeat(count(array.sizes), [&](Register index) {
    assign({type, element_address(array, index)}, element_address({array.type, elements}, index), floor);
  });
}

}  // namespace sheave::codegen
