// A step is a shape and its operands. Code is generated for shapes; operands are mostly data.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "compiler/codegen/plan/call_graph.h"
#include "compiler/codegen/plan/constants.h"
#include "compiler/codegen/plan/numbering.h"
#include "compiler/tables/system.h"

namespace sheave::codegen {

using ShapeId = std::uint32_t;

struct Operand {
  enum class Kind : std::uint8_t {
    Read,       ///< The slot of the Variable `node`.
    Write,      ///< A slot that the step sets; they are in the order of its wanted results.
    Literal,    ///< The cell of the literal `node`.
    Table,      ///< The first cell of the Array or Add `node`.
    WriteList,  ///< The first cell of the list of slots that a call's results go to.
    Site,
    Service,  ///< The index of a Service step.
  };

  Kind kind;
  const ir::Expr* node = nullptr;

  bool is_slot() const { return kind == Kind::Read || kind == Kind::Write; }
};

struct Shape {
  const tables::Step* step = nullptr;  ///< The first step of this shape, which the operands' nodes belong to.
  std::vector<Operand> operands;
  std::size_t nodes = 0;         ///< A measure of its code.
  std::size_t called_nodes = 0;  ///< The same for the functions that it calls.
  bool checked = false;          ///< A value outside a function's domain is a fault.
  bool ordered = false;          ///< It has effects, which must keep their order.
  bool plain = true;             ///< It touches no slots but its Read and Write operands, and has no effects.
  std::vector<const ir::Function*> callees;
};

/// The steps of a routine, in its order.
struct ShapedSteps {
  std::vector<ShapeId> shapes;
  std::vector<std::uint32_t> operand_starts{0};
  std::vector<std::uint32_t> operand_values;

  std::span<const std::uint32_t> operands(std::size_t step) const {
    return {operand_values.data() + operand_starts[step], operand_starts[step + 1] - operand_starts[step]};
  }
};

/// The exponent of an Op::Power that is computed by multiplying.
std::optional<int> small_exponent(const ir::Expr* power);

/// Whether it is arithmetic on Integers whose result may not fit.
bool may_overflow(const ir::Expr* expr);

/// Whether a Call step's results are Write operands, and not a WriteList.
bool has_simple_results(const tables::Step::Detail& call);

class Shapes {
 public:
  Shapes(const tables::System& system, Constants& constants, CallGraph& calls)
      : system_(system), constants_(constants), calls_(calls) {}

  ShapedSteps add(const tables::Routine& routine);

  const Shape& operator[](ShapeId shape) const { return shapes_[shape]; }
  std::size_t size() const { return shapes_.size(); }

 private:
  class Reader;

  const tables::System& system_;
  Constants& constants_;
  CallGraph& calls_;
  Numbering numbering_;
  std::deque<Shape> shapes_;
};

}  // namespace sheave::codegen
