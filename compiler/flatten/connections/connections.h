// Connections (specification 9 and 15). They are gathered before any other equation is typed.
#pragma once

#include <memory>

#include "compiler/typing/typer.h"

namespace sheave::flatten {

/// How many scalar equations the equation and algorithm sections of one model or block give, inherited ones too.
struct EquationCount {
  instance::Instance* instance = nullptr;
  std::int64_t count = 0;
};

/// Its methods are called in the order in which they stand here; the queries are answered after resolve().
class Connections : public typing::ConnectionQueries {
 public:
  /// One connect-equation, with its loops unrolled. It is never in a when-clause or under a condition that varies.
  virtual void connect(const typing::Context& cx, const syntax::Connect& connect) = 0;
  /// Likewise an equation that is a call of `Connections.something`.
  virtual void add_to_graph(const typing::Context& cx, const syntax::Call& call) = 0;
  /// Fills the expandable connectors, cuts the overconstrained graph and forms the sets. Throws if there has been
  /// any error, and then answers no queries.
  virtual void resolve(instance::Instance& model) = 0;
  /// Appends the sets' equations and assertions, and the open connectors, to the flat model. All its variables have
  /// their attributes by now, and all other equations are there. Warns of unbalanced components, and of connectors that
  /// are not connected as their annotations demand.
  virtual void emit(instance::Instance& model, std::span<const EquationCount> counts) = 0;
};

std::unique_ptr<Connections> make_connections(typing::Typer& typer);

}  // namespace sheave::flatten
