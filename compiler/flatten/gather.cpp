#include "compiler/flatten/gather.h"

#include "compiler/flatten/walk.h"

namespace sheave::flatten {
namespace {

using typing::Context;

const syntax::Clause* first_connection(syntax::Clauses clauses);

/// The first connect-equation or call of `Connections` within a clause, or null.
const syntax::Clause* first_connection(const syntax::Clause& clause) {
  if (clause.kind == syntax::ClauseKind::Connect || is_graph_call(clause)) return &clause;
  if (const auto* loop = clause.get_if<syntax::ForClause>()) return first_connection(loop->body);
  syntax::List<syntax::Branch> branches;
  if (const auto* choice = clause.get_if<syntax::IfClause>()) branches = choice->branches;
  if (const auto* when = clause.get_if<syntax::WhenClause>()) branches = when->branches;
  for (const syntax::Branch& branch : branches) {
    if (const syntax::Clause* found = first_connection(branch.body)) return found;
  }
  return nullptr;
}

const syntax::Clause* first_connection(syntax::Clauses clauses) {
  for (const syntax::Clause* clause : clauses) {
    if (const syntax::Clause* found = first_connection(*clause)) return found;
  }
  return nullptr;
}

void refuse(const syntax::Clause* connection, std::string_view where) {
  if (connection) throw Error(Code::Misplaced, connection->place, "a connection cannot be {}", where);
}

void gather(const Context& cx, const syntax::Clause& clause, Connections& connections) {
  const syntax::Clause* first = first_connection(clause);
  if (!first) return;
  const ir::Builder::At at(cx.build, clause.place);
  if (cx.initial) refuse(first, "in an initial section");
  if (const auto* connect = clause.get_if<syntax::Connect>()) {
    if (!cx.scope.instance->type().deselects(*connect, *cx.scope.lexical)) connections.connect(cx, *connect);
  } else if (const auto* call = clause.get_if<syntax::CallClause>()) {
    connections.add_to_graph(cx, *call->call);
  } else if (const auto* loop = clause.get_if<syntax::ForClause>()) {
    unroll(cx, *loop, [&](const Context& iteration) {
      for (const syntax::Clause* inner : loop->body) gather(iteration, *inner, connections);
    });
  } else if (const auto* choice = clause.get_if<syntax::IfClause>()) {
    const std::vector<OpenBranch> open = open_branches(cx, *choice);
    for (const OpenBranch& branch : open) {
      if (open.size() > 1) refuse(first_connection(branch.body), "under a condition that is not known at compile time");
      for (const syntax::Clause* inner : branch.body) gather(cx, *inner, connections);
    }
  } else {
    refuse(first, "inside a when-clause");
  }
}

}  // namespace

void gather_connections(typing::Typer& typer, instance::Instance& model, Connections& connections) {
  for_each_model(model, [&](instance::Instance& part) {
    for_each_section(typer, part, [&](const Context& cx, const syntax::Section& section) {
      for (const syntax::Clause* clause : section.clauses) {
        typer.diagnostics.attempt([&] {
          if (section.algorithm) return refuse(first_connection(*clause), "in an algorithm");
          gather(cx, *clause, connections);
        });
      }
    });
  });
}

}  // namespace sheave::flatten
