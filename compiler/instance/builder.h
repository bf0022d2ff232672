// Makes the nodes of the instance tree.
#pragma once

#include "compiler/instance/context.h"
#include "compiler/instance/layout.h"

namespace sheave::instance {

/// Of one array, and of the scalars of all variables together.
inline constexpr std::int64_t kMostElements = 20'000'000;

/// An instance's element at one position of its Table.
struct Slot {
  void* node = nullptr;  ///< An Instance or a Class, as the Member says.
};

/// Components that no class declares: automatic inner ones, and those of an expandable connector.
struct Additions {
  std::vector<Instance*> components;
  std::unordered_map<Symbol, Instance*> by_name;
};

/// What an array, or a scalar that is not a leaf, holds. Each part is made on first use.
struct Contents {
  static constexpr std::int64_t kUnknown = -1;
  static constexpr std::int64_t kDeciding = -2;

  std::span<Slot> slots;
  std::span<Instance* const> components;  ///< No data until they are listed.
  Additions* additions = nullptr;
  Extent* extents = nullptr;
  Instance* elements = nullptr;
  Instance* prototype = nullptr;
};

/// The one writer of an Instance's fields, besides the Instance itself.
class Builder {
 public:
  /// An instance that is not a component.
  static Instance& make_root(Class& type, std::span<const Layer> layers, bool in_model);

  /// The element at a position of the owner's Table. An `outer` class is its `inner`; an `outer` component is not.
  static Instance& component_at(Instance& owner, std::uint32_t position);
  static Class& class_at(Instance& owner, std::uint32_t position);

  /// Takes a component whose error has been reported out of the tree: from now on, asking for it throws Reported.
  static void leave_out(Instance& owner, std::uint32_t position);
  static bool is_left_out(Instance& owner, std::uint32_t position);

  /// Adds a component that the owner's class does not declare.
  static Instance& add_component(Instance& owner, const Declaration& declaration, Class& type,
                                 std::span<const Layer> layers);
  /// See Tree::augment.
  static Instance& augment(Instance& connector, Symbol name, Instance& like, std::span<const Extent> extents);
  /// For a part of a component that an expandable connector copied, the part that it is a copy of; otherwise null.
  static Instance* source_of_copy(Instance& instance);

  /// `count` elements of an array, numbered from `first`.
  static Instance* make_elements(Instance& array, std::int64_t count, std::int32_t first);

  static Contents& contents(Instance& instance);
  static std::span<const Layer> layers(const Instance& instance) { return {instance.layers_, instance.layer_count_}; }
  static const Declaration& declaration(const Instance& instance) { return *instance.declaration_; }

  static void set_layers(Instance& instance, std::span<const Layer> layers);

 private:
  static Slot& slot(Instance& owner, std::uint32_t position);
  static Instance& make_component(Instance& owner, const Declaration& declaration, Class& type,
                                  std::span<const Layer> layers);
};

/// The layers that an instance and its class give to one of its members, outermost first.
std::vector<Layer> layers_of(Instance& owner, const Member& member);

/// The subscripts of an element, from 1; zeros for a prototype.
std::vector<std::int64_t> subscripts_of(const Instance& element);

}  // namespace sheave::instance
