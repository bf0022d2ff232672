// The connectors that the two names of a connect-equation stand for (specification 9.1).
#pragma once

#include <vector>

#include "compiler/typing/context.h"

namespace sheave::flatten {

/// One scalar connector, as an end of a connection.
struct End {
  std::string path() const;

  instance::Instance* connector = nullptr;  ///< Null if a false condition removes it.
  std::int64_t element = 0;                 ///< Which scalar of a leaf, from 0 by rows.
  bool outside = false;                     ///< Specification 9.1.2.
  bool is_protected = false;
  bool is_outer = false;  ///< Named through an `outer` declaration.
};

/// A connection between two scalar connectors.
struct Link {
  End left, right;
  Place place;
  instance::Instance* scope = nullptr;  ///< The model that it is written in.
};

/// What one name stands for, or the part of it that has been followed so far.
struct Ends {
  std::vector<End> scalars;  ///< By rows.
  std::vector<std::int64_t> dims;
  bool removed = false;   ///< By a false condition, as a whole.
  std::size_t parts = 0;  ///< How many of the name's parts were followed.
};

/// With `stop_at_expandable`, a name that leads into an expandable connector is followed only as far as that.
/// Throws if the name is not of a form that can be connected.
Ends find_ends(const typing::Context& cx, const syntax::Reference& name, bool stop_at_expandable);

/// Appends a link for each pair of scalars. Throws if the sizes differ.
void pair_ends(const typing::Context& cx, const syntax::Connect& connect, const Ends& left, const Ends& right,
               std::vector<Link>& links);

inline bool is_expandable(const instance::Instance& component) {
  return component.type().kind() == syntax::ClassKind::ExpandableConnector;
}

/// Whether it is a part of an expandable connector, at any depth.
bool in_expandable(const instance::Instance& component);

}  // namespace sheave::flatten
