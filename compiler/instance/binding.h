#pragma once

#include <vector>

#include "compiler/instance/instance.h"

namespace sheave::instance {

/// The value that an Override gives to one scalar of a leaf, counted from 0 by rows.
struct ElementBinding {
  std::int64_t position;
  Binding binding;
};

/// What replaces parts of a leaf's binding(), in the order in which it was given.
std::vector<ElementBinding> element_bindings(Instance& leaf);

}  // namespace sheave::instance
