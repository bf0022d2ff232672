#include "compiler/codegen/emit/routines.h"

#include <unordered_set>

#include "compiler/codegen/emit/calls.h"
#include "compiler/codegen/emit/functions.h"
#include "compiler/codegen/emit/steps.h"

namespace sheave::codegen {
namespace {

// The parameters of SheaveRoutine::run, and of a kernel that is a function.
constexpr std::size_t kSlots = 0;
constexpr std::size_t kContext = 1;
constexpr std::size_t kWords = 2;

/// So that threads can share the work, and no frame is very large.
constexpr std::size_t kMostDispatcherNodes = 4000;
/// Of the functions that are optimised before they have run. This many take about a second.
constexpr std::size_t kOptimizedFunctionsBudget = 30000;

Register define_runner(Unit& unit, const std::string& name, MachineType result) {
  const MachineTypes& types = unit.module.types();
  return unit.module.define(name, result, {types.pointer, types.pointer, types.pointer}, Module::Linkage::Shared);
}

std::size_t nodes_of(const Kernel& kernel, const Shapes& shapes) {
  std::size_t nodes = 0;
  for (const ShapeId shape : kernel.pattern) nodes += shapes[shape].nodes;
  return nodes;
}

/// Each function has a cost of its own in LLVM, so a single small step is written where it is dispatched.
bool is_inline(const Kernel& kernel, const Shapes& shapes) {
  return !kernel.loop && kernel.pattern.size() == 1 && nodes_of(kernel, shapes) < kLargeStep;
}

std::string name_of(std::size_t kernel) { return "sheave_kernel_" + std::to_string(kernel); }

/// How many words a use of the kernel has after its number.
Register length_of(Frame& frame, const Kernel& kernel, Register words) {
  Register fixed = frame.integer(std::int64_t{kernel.given_words} + (kernel.loop ? 1 : 0));
  if (kernel.lists == 0) return fixed;
  Register rows = frame.convert(frame.load(frame.types.word, words), frame.types.integer);
  return frame.add(fixed, frame.multiply(rows, frame.integer(kernel.lists)));
}

/// The kernels that one dispatcher runs.
struct Share {
  std::size_t first = 0, end = 0, nodes = 0;

  std::string name() const { return first == 0 ? kRunSymbol : "sheave_dispatch_" + std::to_string(first); }
};

std::vector<Share> shares_of(const Plan& plan, const Shapes& shapes) {
  constexpr std::size_t kNodesOfCase = 3;
  std::vector<Share> shares(1);
  for (const Kernel& kernel : plan.kernels) {
    if (shares.back().nodes > kMostDispatcherNodes) shares.push_back({shares.back().end, shares.back().end});
    ++shares.back().end;
    shares.back().nodes += kNodesOfCase + (is_inline(kernel, shapes) ? nodes_of(kernel, shapes) : 0);
  }
  return shares;
}

/// A dispatcher follows the stream while it names its `own` kernels, or those of the `others` that it can call. Any but
/// the first then returns the place that it has come to.
void write_dispatcher(const Plan& plan, const Shapes& shapes, Unit& unit, Share own, std::span<const Share> others) {
  const MachineTypes& types = unit.module.types();
  Frame frame(unit, define_runner(unit, own.name(), own.first == 0 ? types.none : types.pointer), kContext);
  Register cursor = frame.stack(types.pointer);
  frame.store(frame.parameter(kWords), cursor);
  Block next = frame.new_block();
  frame.jump(next);

  std::vector<Block> targets{frame.new_block()};
  frame.move_to(targets[kEndOfRoutine]);
  frame.finish(own.first == 0 ? nullptr : frame.load(types.pointer, cursor));
  for (std::size_t i = own.first; i < own.end; ++i) {
    const Kernel& kernel = plan.kernels[i];
    targets.push_back(frame.new_block());
    frame.move_to(targets.back());
    Register words = frame.element(types.word, frame.load(types.pointer, cursor), frame.integer(1));
    frame.store(frame.element(types.word, words, length_of(frame, kernel, words)), cursor);
    if (is_inline(kernel, shapes)) {
      KernelWriter(frame, kernel, frame.parameter(kSlots), words).write(shapes);
    } else {
      frame.call(name_of(i), types.none, {frame.parameter(kSlots), frame.context, words});
    }
    frame.jump(next);
  }
  for (const Share& other : others) {
    targets.insert(targets.end(), other.end - other.first, frame.new_block());
    frame.move_to(targets.back());
    Register here = frame.load(types.pointer, cursor);
    frame.store(frame.call(other.name(), types.pointer, {frame.parameter(kSlots), frame.context, here}), cursor);
    frame.jump(next);
  }
  frame.move_to(next);
  Register number = frame.load(types.word, frame.load(types.pointer, cursor));
  if (own.first > 0) number = frame.subtract(number, frame.word(static_cast<std::uint32_t>(own.first)));
  frame.dispatch(number, targets);
}

void write_kernels(const Plan& plan, const Shapes& shapes, Units& units, Effort effort) {
  for (std::size_t i = 0; i < plan.kernels.size(); ++i) {
    const Kernel& kernel = plan.kernels[i];
    if (is_inline(kernel, shapes) || kernel.loop != (effort == Effort::Loops)) continue;
    const Piece piece{.kernel = &kernel, .nodes = nodes_of(kernel, shapes)};
    units.write(effort, piece.nodes, [&](Unit& unit) { write_piece(unit, name_of(i), piece, shapes); });
  }
}

void write_functions(const Plan& plan, const Shapes& shapes, Units& units) {
  Context& context = units.context;
  std::unordered_set<const ir::Function*> often;
  if (!context.tallies) often = context.calls.reached_from(plan.often_called);
  std::size_t budget = kOptimizedFunctionsBudget;
  while (const std::optional<Piece> piece = context.next_unwritten()) {
    const bool optimize = often.contains(piece->function) && piece->nodes <= std::min(budget, kMostOptimizedPiece);
    if (optimize) budget -= piece->nodes;
    units.write(optimize ? Effort::Most : Effort::Quick, piece->nodes, [&](Unit& unit) {
      write_piece(unit, context.symbol(*piece->function, piece->checked), *piece, shapes);
    });
  }
}

}  // namespace

void write_piece(Unit& unit, const std::string& symbol, const Piece& piece, const Shapes& shapes) {
  if (piece.function) {
    return write_function(unit, piece, define_function(unit, symbol, *piece.function, Module::Linkage::Shared));
  }
  Register function = define_runner(unit, symbol, unit.module.types().none);
  unit.module.set_attribute(function, "noalias", kWords + 1);
  Frame frame(unit, function, kContext);
  frame.begin_tally(piece);
  KernelWriter(frame, *piece.kernel, frame.parameter(kSlots), frame.parameter(kWords)).write(shapes);
  frame.finish();
}

void write_routines(const Plan& plan, const Shapes& shapes, Units& units) {
  write_kernels(plan, shapes, units, Effort::Loops);
  units.close(Effort::Loops);
  write_kernels(plan, shapes, units, Effort::Quick);
  const std::vector<Share> shares = shares_of(plan, shapes);
  for (const Share& share : shares) {
    const std::span<const Share> others = share.first == 0 ? std::span(shares).subspan(1) : std::span<const Share>();
    units.write(Effort::Quick, share.nodes, [&](Unit& unit) { write_dispatcher(plan, shapes, unit, share, others); });
  }
  write_functions(plan, shapes, units);
  units.write(Effort::Quick, 0, [](Unit& unit) {
    const std::vector<std::uint64_t>& cells = unit.context.constants.cells();
    unit.module.constant(kConstantsSymbol, unit.module.bytes(cells.data(), cells.size() * sizeof(std::uint64_t)),
                         Module::Linkage::Shared);
  });
}

}  // namespace sheave::codegen
