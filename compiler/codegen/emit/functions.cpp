#include "compiler/codegen/emit/functions.h"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "compiler/codegen/emit/calls.h"
#include "compiler/codegen/emit/expressions.h"
#include "compiler/codegen/emit/external_call.h"
#include "compiler/codegen/emit/remembered.h"
#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/forms.h"

namespace sheave::codegen {
namespace {

using ir::Expr;
using ir::Statement;
using ir::StatementKind;
using ir::TypeKind;

// Recursion may take a quarter of a usual stack, by a generous estimate of each call's share.
constexpr std::size_t kRecursionBytes = std::size_t{2} << 20U;
constexpr std::size_t kFrameBytes = 64;
constexpr std::size_t kFrameBytesForEachNode = 8;
/// Of a while-loop: as far as a portable Integer can count (specification 4.8.2).
constexpr std::int64_t kMostTurns = 2'147'483'647;
/// What a turn of a loop counts for in a tally.
constexpr std::size_t kNodesOfTurn = 20;

/// A function's variables lie in scratch memory below its `floor`. Each statement gives back what it took above that;
/// one that leaves a variable pointing to new memory raises the floor instead.
class FunctionWriter {
 public:
  FunctionWriter(Unit& unit, const Piece& piece, Register code)
      : function_(*piece.function), frame_(unit, code, kContextParameter), expressions_(frame_) {
    frame_.checked = piece.checked;
    frame_.place = function_.place;
    if (piece.checked) unit.context.begin_watches(&function_);
    // A recursive function's share of the stack is estimated for one frame.
    if (!function_.external && !unit.context.calls.summary(function_).recursive) frame_.begin_tally(piece);
  }

  void write() {
    const Frame::Mark entry = frame_.mark();
    Register depth = enter();
    if (frame_.checked) frame_.signals.begin_function(function_);
    receive_inputs();
    if (has_effects(function_)) count_effect();
    for (const ir::Local* local : function_.creation_order) create(declaration_of(local));
    floor_ = frame_.stack(frame_.types.pointer);
    frame_.store(frame_.scratch(), floor_);

    exit_ = frame_.new_block();
    if (function_.external) frame_.signals.report_opaque();
    if (function_.external) call_external(frame_, expressions_, function_);
    write(function_.body);
    frame_.jump(exit_);
    frame_.move_to(exit_);

    std::vector<Value> outputs;
    for (const ir::FunctionVariable& output : function_.outputs) outputs.push_back(expressions_.value_of(output.local));
    Register result = pass_outputs(frame_, function_, outputs);
    if (remembered_) remembered_->remember(result);
    if (!leaves_scratch(function_)) {
      frame_.release(entry);
    } else if (has_own_objects()) {
      frame_.call("sheave_destroy_since", frame_.types.none, {frame_.context, entry.scratch});
    }
    if (depth) frame_.store(depth, depth_address());
    frame_.finish(result);
  }

 private:
  bool has_own_objects() const {
    const auto is_object = [](const auto& variable) { return holds(*variable.local->type, TypeKind::Object); };
    return std::ranges::any_of(function_.locals, is_object) && std::ranges::none_of(function_.outputs, is_object);
  }

  Register depth_address() { return frame_.context_field(offsetof(SheaveContext, depth)); }

  /// Counts a recursive function's call, and gives the depth before it.
  Register enter() {
    const CallGraph::Summary summary = frame_.unit.context.calls.summary(function_);
    if (!summary.recursive) return nullptr;
    frame_.stack_cells = 0;
    heed_interrupt();
    const std::size_t bytes = kFrameBytes + kFrameBytesForEachNode * summary.own_nodes;
    Register limit = frame_.word(static_cast<std::uint32_t>(std::max<std::size_t>(kRecursionBytes / bytes, 16)));
    Register depth = frame_.load(frame_.types.word, depth_address());
    frame_.fault_if(frame_.compare(Comparison::GreaterEqual, depth, limit), SheaveRecursion, limit);
    frame_.store(frame_.add(depth, frame_.word(1)), depth_address());
    return depth;
  }

  void count_effect() {
    Register effects = frame_.context_field(offsetof(SheaveContext, effects));
    frame_.store(frame_.add(frame_.load(frame_.types.word, effects), frame_.word(1)), effects);
  }

  void heed_interrupt() {
    Register flag = frame_.load(frame_.types.pointer, frame_.context_field(offsetof(SheaveContext, interrupt)));
    frame_.fault_if(frame_.invert(frame_.is_zero(frame_.load_volatile(frame_.types.byte, flag))), SheaveInterrupt,
                    nullptr);
  }

  void receive_inputs() {
    std::vector<Value> inputs = received_inputs(frame_, function_);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const ir::Local* local = function_.inputs[i].local;
      at(local->place);
      inputs[i] = frame_.conform(inputs[i], local->type);
      expressions_.bind(local, inputs[i]);
    }
    if (frame_.unit.context.calls.is_remembered(function_)) remembered_.emplace(frame_, function_, inputs);
    for (const ir::FunctionVariable& input : function_.inputs) {
      at(input.local->place);
      for (std::size_t i = 0; i < input.sizes.size(); ++i) {
        if (!input.sizes[i]) continue;
        frame_.check_size(expressions_.simple(input.sizes[i]), expressions_.value_of(input.local).sizes[i]);
      }
    }
  }

  const ir::FunctionVariable* find(const std::vector<ir::FunctionVariable>& list, const ir::Local* local) const {
    const auto found = std::find_if(list.begin(), list.end(), [&](const auto& entry) { return entry.local == local; });
    return found == list.end() ? nullptr : &*found;
  }

  const ir::FunctionVariable& declaration_of(const ir::Local* local) const {
    const ir::FunctionVariable* output = find(function_.outputs, local);
    return *(output ? output : find(function_.locals, local));
  }

  /// Whether it is a protected array or record that keeps a value which is written out.
  bool is_constant_table(const ir::FunctionVariable& variable) const {
    const Expr* value = variable.binding;
    if (!value || value->type->is_simple() || value->has_locals || value->has_impure || function_.external)
      return false;
    if (find(function_.outputs, variable.local) || std::ranges::count(variable.local->type->dims, ir::kUnknownSize) > 0)
      return false;
    bool assigned = false;
    symbolic::for_each_statement(function_.body, [&](const Statement& statement) {
      for (const Expr* target : statement.targets) {
        const Expr* root = target ? symbolic::root_of(target) : nullptr;
        assigned |= root && (root->op != ir::Op::Local || root->local == variable.local);
      }
    });
    return !assigned;
  }

  void create(const ir::FunctionVariable& variable) {
    const ir::Local* local = variable.local;
    const ir::Type* type = local->type;
    at(local->place);
    if (is_constant_table(variable)) {
      expressions_.bind(local, frame_.conform(expressions_.value(variable.binding), type));
      return expressions_.forget();
    }
    Registers sizes;
    for (const Expr* size : variable.sizes) sizes.push_back(size ? expressions_.simple(size) : frame_.integer(0));
    const bool flexible = std::find(variable.sizes.begin(), variable.sizes.end(), nullptr) != variable.sizes.end();
    if (type->is_array() && !flexible) {
      const Value array = frame_.new_array(type, sizes, find(function_.outputs, local) != nullptr);
      expressions_.bind(local, array);
      if (!variable.binding) set_defaults(type->element, array.data, frame_.count(sizes));
    } else {
      Register address = frame_.stack(frame_.types.integer, static_cast<std::size_t>(cells(*type)));
      expressions_.bind_cells(local, address);
      set_defaults(type, address, frame_.integer(1));
      if (flexible) frame_.share({type, Frame::zero(frame_.types.pointer), sizes}, address);
    }
    if (variable.binding) assign_local(local, expressions_.value(variable.binding));
    expressions_.forget();
  }

  /// Zeros, and the first literal of each enumeration.
  void set_defaults(const ir::Type* type, Register address, Register count) {
    if (type->is(TypeKind::Real) && count == frame_.integer(1)) return frame_.store(frame_.real(0), address);
    frame_.clear(address, frame_.multiply(count, frame_.integer(cells(*type))));
    if (type->is_array() || !holds(*type, TypeKind::Enumeration)) return;
    frame_.repeat(count,
                  [&](Register index) { set_first_literals(*type, frame_.element_address({type, address}, index)); });
  }

  void set_first_literals(const ir::Type& type, Register address) {
    if (type.is(TypeKind::Enumeration)) frame_.store(frame_.integer(1), address);
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      set_first_literals(*type.fields[i].type, frame_.cell(address, field_offset(type, i)));
    }
  }

  void assign_local(const ir::Local* local, const Value& source) {
    const Value value = frame_.conform(source, local->type);
    Register address = expressions_.cells_of(local);
    if (!value.type->is_array()) return frame_.assign(value, address, floor_);
    const Value target = expressions_.value_of(local);
    const ir::FunctionVariable& variable = declaration_of(local);
    for (std::size_t i = 0; i < value.sizes.size(); ++i) {
      if (variable.sizes[i]) frame_.check_size(target.sizes[i], value.sizes[i]);
    }
    if (address) return frame_.assign(value, address, floor_);
    frame_.assign_elements(value, target.data, floor_);
  }

  void assign(const Expr* target, Value value) {
    if (value.type->is_simple()) value.data = frame_.convert(value.data, register_type(frame_.types, *target->type));
    if (target->op == ir::Op::Local) {
      assign_local(target->local, value);
    } else {
      frame_.assign(frame_.conform(value, target->type), expressions_.address(target), floor_);
    }
    frame_.signals.note_assignment(target);
    if (holds(*target->type, TypeKind::String) || holds(*target->type, TypeKind::Object))
      frame_.store(frame_.scratch(), floor_);
  }

  void at(Place place) {
    if (place) frame_.place = place;
  }

  /// Writes code that leaves no temporary value behind.
  void tidily(FunctionRef<void()> work) {
    const int before = frame_.allocations();
    work();
    if (frame_.allocations() != before) frame_.release_to(frame_.load(frame_.types.pointer, floor_));
    expressions_.forget();
  }

  Register simple(const Expr* expr) {
    Register result = nullptr;
    tidily([&] { result = expressions_.simple(expr); });
    return result;
  }

  void write(const ir::Statements& statements) {
    for (const Statement& statement : statements) write(statement);
  }

  void write(const Statement& statement) {
    at(statement.place);
    switch (statement.kind) {
      case StatementKind::Assign:
        return tidily([&] { assign(statement.targets[0], expressions_.value(statement.operands[0])); });
      case StatementKind::Call:
        return tidily([&] { write_call(statement); });
      case StatementKind::If:
        return write_if(statement);
      case StatementKind::For:
        return write_for(statement);
      case StatementKind::While:
        return write_while(statement);
      case StatementKind::Break:
        return leave_for(loop_exit_);
      case StatementKind::Return:
        return leave_for(exit_);
      case StatementKind::Assert:
        return write_assert(statement);
      default:
        throw Error(Code::Internal, statement.place, "a statement of models is in the function '{}'",
                    function_.name.str());
    }
  }

  void leave_for(Block target) {
    frame_.jump(target);
    frame_.move_to(frame_.new_block());
  }

  void write_call(const Statement& statement) {
    const std::vector<Value> outputs = expressions_.outputs(statement.operands[0]);
    for (std::size_t i = 0; i < statement.targets.size(); ++i) {
      expressions_.forget();
      if (statement.targets[i]) assign(statement.targets[i], outputs[i]);
    }
  }

  void write_if(const Statement& statement) {
    Block after = frame_.new_block();
    for (const Statement::Branch& branch : statement.branches) {
      Block taken = frame_.new_block();
      Block next = frame_.new_block();
      frame_.branch(branch.condition ? simple(branch.condition) : frame_.boolean(true), taken, next);
      frame_.move_to(taken);
      write(branch.body);
      frame_.jump(after);
      frame_.move_to(next);
    }
    frame_.jump(after);
    frame_.move_to(after);
  }

  void write_for(const Statement& statement) {
    Register first = simple(statement.operands[0]);
    Register step = simple(statement.operands[1]);
    Register last = simple(statement.operands[2]);
    frame_.fault_if(frame_.is_zero(step), SheaveZeroStep, first, last);
    Register iterator = frame_.stack(frame_.types.integer);
    frame_.store(first, iterator);
    Register index = nullptr;
    const auto in_range = [&] {
      index = frame_.load(frame_.types.integer, iterator);
      expressions_.bind(statement.targets[0]->local, {statement.targets[0]->type, index});
      Register falls = frame_.is_negative(step);
      Register below = frame_.compare(Comparison::LessEqual, index, last);
      if (falls == frame_.boolean(false)) return below;
      return frame_.select(falls, frame_.compare(Comparison::GreaterEqual, index, last), below);
    };
    const auto advance = [&] {
      const auto [next, overflow] = frame_.overflowing("sadd", index, step);
      frame_.store(next, iterator);
      Block further = frame_.new_block();
      frame_.branch(overflow, loop_exit_, further);
      frame_.move_to(further);
    };
    write_loop(statement, in_range, advance);
  }

  void write_while(const Statement& statement) {
    Register counter = frame_.stack(frame_.types.integer);
    frame_.store(frame_.integer(kMostTurns), counter);
    const auto count = [&] {
      Register left = frame_.subtract(frame_.load(frame_.types.integer, counter), frame_.integer(1));
      frame_.store(left, counter);
      frame_.fault_if(frame_.is_negative(left), SheaveEndlessLoop, frame_.integer(kMostTurns));
    };
    write_loop(statement, [&] { return simple(statement.branches[0].condition); }, count);
  }

  void write_loop(const Statement& statement, FunctionRef<Register()> goes_on, FunctionRef<void()> advance) {
    const bool hushes = frame_.signals.begin_loop(statement);
    Block head = frame_.new_block();
    frame_.jump(head);
    frame_.move_to(head);
    Register condition = goes_on();
    Block body = frame_.new_block();
    Block outer_exit = std::exchange(loop_exit_, frame_.new_block());
    frame_.branch(condition, body, loop_exit_);
    frame_.move_to(body);
    if (hushes) frame_.signals.hush();
    frame_.tally(kNodesOfTurn);
    write(statement.branches[0].body);
    at(statement.place);
    advance();
    heed_interrupt();
    frame_.jump(head);
    frame_.move_to(std::exchange(loop_exit_, outer_exit));
    if (hushes) frame_.signals.end_iteration();
  }

  void write_assert(const Statement& statement) {
    frame_.when(frame_.invert(simple(statement.operands[0])), [&] {
      tidily([&] {
        Register message = expressions_.simple(statement.operands[1]);
        Register warning = frame_.convert(expressions_.simple(statement.operands[2]), frame_.types.word);
        frame_.call("sheave_violation", frame_.types.none, {frame_.context, frame_.site(), message, warning});
      });
    });
  }

  const ir::Function& function_;
  Frame frame_;
  Expressions expressions_;
  std::optional<RememberedCall> remembered_;
  Register floor_ = nullptr;  ///< The address of the floor; null while the variables are made.
  Block exit_ = nullptr;
  Block loop_exit_ = nullptr;
};

}  // namespace

Register define_function(Unit& unit, const std::string& symbol, const ir::Function& function, Module::Linkage linkage) {
  const MachineTypes& types = unit.module.types();
  return unit.module.define(symbol, result_type(types, function), parameter_types(types, function), linkage);
}

void write_function(Unit& unit, const Piece& piece, Register code) {
  const ir::Function& function = *piece.function;
  if (function.partial_of) {
    throw Error(Code::Unsupported, function.place, "the partial derivative '{}' cannot be called from here",
                function.name.str());
  }
  FunctionWriter(unit, piece, code).write();
}

}  // namespace sheave::codegen
