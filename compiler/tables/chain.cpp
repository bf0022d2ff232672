// The chain rule through sorted tasks, as a table and a routine of local partial derivatives.
#include <algorithm>

#include "compiler/tables/writer.h"

namespace sheave::tables {

using runtime::Chain;

class Writer::ChainWriter {
 public:
  ChainWriter(Writer& writer, std::span<const VariableId> inputs)
      : writer_(writer), variables_(writer.variables), nodes_(writer.nodes_) {
    nodes_.resize(writer.slots.variables(), kNone);
    for (const VariableId id : inputs) set_node(id, chain_.inputs++);
  }

  /// `value` stands for the task's own, unless it is null.
  void add(TaskId id, const Expr* value = nullptr) {
    const Task& task = writer_.schedule.tasks[id];
    if (std::none_of(task.reads.begin(), task.reads.end(), [&](VariableId read) { return nodes_[read] != kNone; }))
      return;
    if (task.kind == Task::Kind::Loop) return add_loop(id);
    if (!writer_.is_real(task.target())) return;
    const Equation& equation = writer_.equations[task.equation];
    if (equation.is_replayed()) return;
    const ir::Builder::At at(variables_.build, equation.origin.place);
    for (const VariableId read : task.reads) {
      if (nodes_[read] == kNone) continue;
      Chain::Edge edge = partial(id, value ? value : task.value, read);
      edge.from = nodes_[read];
      if (edge.factor != 0) chain_.edges.push_back(edge);
    }
    set_node(task.target(), chain_.edges.size() > chain_.edge_starts.back() ? end_node() : kNone);
  }

  void add(const Assignment& assignment) {
    const ir::Builder::At at(variables_.build, assignment.origin.place);
    const runtime::SiteId site = writer_.assignment(assignment.target, assignment.value, assignment.origin).site;
    if (assignment.adds) chain_.edges.push_back({nodes_[assignment.target], kNone, 1});
    for (const VariableId read : variables_.in({assignment.value})) {
      if (nodes_[read] == kNone) continue;
      Chain::Edge edge = weight(variables_.differentiator.partial(assignment.value, variables_.node(read)), site);
      edge.from = nodes_[read];
      if (edge.factor != 0) chain_.edges.push_back(edge);
    }
    set_node(assignment.target, chain_.edges.size() > chain_.edge_starts.back() ? end_node() : kNone);
  }

  Chain finish(Row outputs, Routine::Use use) {
    for (const VariableId id : outputs) chain_.outputs.push_back(nodes_[id]);
    for (const VariableId id : touched_) nodes_[id] = kNone;
    chain_.partials = writer_.routine(std::move(steps_), use, false);
    return std::move(chain_);
  }

 private:
  void set_node(VariableId id, Index node) {
    nodes_[id] = node;
    touched_.push_back(id);
    if (node != kNone) chain_.slots.push_back(writer_.slots.of(id));
  }

  Index next_node() const { return chain_.inputs + static_cast<Index>(chain_.edge_starts.size() - 1); }

  Index end_node() {
    chain_.edge_starts.push_back(static_cast<Index>(chain_.edges.size()));
    return next_node() - 1;
  }

  /// A literal, or a literal times a variable, needs no code.
  Chain::Edge weight(const Expr* slope, runtime::SiteId site) {
    if (slope->is_literal()) return {kNone, kNone, slope->number()};
    if (slope->op == Op::Variable) return {kNone, writer_.slots.of(slope), 1};
    if (slope->op == Op::Negate || (slope->op == Op::Multiply && slope->operand(0)->is_literal())) {
      Chain::Edge edge = weight(slope->operands().back(), site);
      edge.factor *= slope->op == Op::Negate ? -1 : slope->operand(0)->number();
      return edge;
    }
    const Expr* held = writer_.slots.temporary();
    steps_.push_back({.target = held->variable, .site = site, .value = slope});
    return {kNone, writer_.slots.of(held), 1};
  }

  Chain::Edge partial(TaskId id, const Expr* value, VariableId read) {
    const std::uint64_t key = std::uint64_t{id} << 32U | read;
    if (const auto found = in_loop_.find(key); found != in_loop_.end()) return found->second;
    const Expr* slope = variables_.differentiator.partial(value, variables_.node(read));
    const Chain::Edge edge = weight(slope, writer_.step(id, Routine::Use::Once).site);
    if (remembers_) in_loop_.emplace(key, edge);
    return edge;
  }

  /// The inner tasks come twice: with the unknowns held, for the residuals, and then with the unknowns' derivatives.
  void add_loop(TaskId id) {
    const structure::Loop& loop = writer_.schedule.loops[writer_.schedule.tasks[id].index];
    Chain::Implicit implicit{writer_.step(id, Routine::Use::Once).detail->index};
    for (const VariableId written : writer_.schedule.tasks[id].writes) nodes_[written] = kNone;
    remembers_ = true;
    for (const TaskId inner : loop.inner) add(inner);
    for (const TaskId residual : loop.residuals) {
      add(residual);
      implicit.residuals.push_back(nodes_[writer_.schedule.tasks[residual].target()]);
    }
    remembers_ = false;
    implicit.first = next_node();
    chain_.implicits.push_back(std::move(implicit));
    for (const VariableId unknown : loop.unknowns) set_node(unknown, end_node());
    for (const TaskId inner : loop.inner) add(inner);
    in_loop_ = {};
  }

  Writer& writer_;
  const Variables& variables_;
  std::vector<Index>& nodes_;
  std::vector<VariableId> touched_;
  Chain chain_;
  std::vector<Step> steps_;
  bool remembers_ = false;
  std::unordered_map<std::uint64_t, Chain::Edge> in_loop_;
};

Chain Writer::chain(std::span<const VariableId> inputs, std::span<const TaskId> tasks, Row outputs, Routine::Use use,
                    std::span<const Expr* const> values) {
  ChainWriter writer(*this, inputs);
  for (std::size_t i = 0; i < tasks.size(); ++i) writer.add(tasks[i], values.empty() ? nullptr : values[i]);
  return writer.finish(outputs, use);
}

Chain Writer::chain(std::span<const VariableId> inputs, std::span<const Assignment> assignments, Row outputs) {
  ChainWriter writer(*this, inputs);
  for (const Assignment& assignment : assignments) writer.add(assignment);
  return writer.finish(outputs, Routine::Use::Once);
}

}  // namespace sheave::tables
