#include "runtime/serialize.h"

#include <cstring>
#include <type_traits>

#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

// Each record's fields are listed once, for both directions. A structured binding stops compiling when a field is
// added.
#define FIELDS(Type, ...)                    \
  template <class Archive>                   \
  void visit(Archive& archive, Type& item) { \
    auto& [__VA_ARGS__] = item;              \
    archive.all(__VA_ARGS__);                \
  }

FIELDS(Location, file, line, column, source_line)
FIELDS(Variable, name, slot, description, unit, display_unit, quantity, enumeration, type, role, causality, setting,
       order, negated, hidden, relative)
FIELDS(Enumeration, name, literals)
FIELDS(Site, location, instance, target, first_read, reads, code)
FIELDS(Chain::Edge, from, slot, factor)
FIELDS(Chain::Implicit, loop, first, residuals)
FIELDS(Chain, partials, inputs, edge_starts, edges, slots, implicits, outputs)
FIELDS(Flow, chain, targets)
FIELDS(Flows, parameters, initial, derivatives, event, reinits, opaque)
FIELDS(Loop, kind, invariants, residuals, unknowns, equations, jacobian, inverted, inverse, bounded, attributes)
FIELDS(MixedLoop, body, cut, booleans, reals, site)
FIELDS(Relation, kind, result, left, right, nominal, site, inverted, iterated)
FIELDS(Ladder, operand, relations)
FIELDS(Part, whole, routine, always, reads, writes, ladders)
FIELDS(Delay, result, input, delay, longest, varies, site)
FIELDS(Transport, result, input, far_input, position, inward, site, profile)
FIELDS(StateSet, states, candidates, selection, matrix, compute_matrix, site)
FIELDS(ForcedChoice, solved, forced, matrix, compute_matrix, site)
FIELDS(Bound, value, limit, nominal, name, location, upper, negated)
FIELDS(Previous, value, previous, discrete)
FIELDS(Description, name, description, start_time, stop_time, interval, tolerance, equations, slots, strings, states,
       nominals, state_kinds, inputs, outputs, routines, has_homotopy, has_continuous_checks, row_stage, jacobian,
       linearization, flows, loops, followed_loops, mixed_loops, relations, samples, delays, transports, state_sets,
       forced_choices, previous, bounds, parts, ladders, variables, enumerations, texts, names, locations, declarations,
       sites, site_reads, routine_sites)
#undef FIELDS

/// Copied as it lies in memory. A type with padding is not, so that equal descriptions give equal bytes.
template <class T>
concept Plain = std::is_arithmetic_v<T> || std::has_unique_object_representations_v<T>;

/// Writes to `output` if there is one, and reads from `input` if not.
class Archive {
 public:
  explicit Archive(std::vector<unsigned char>& output) : output_(&output) {}
  explicit Archive(std::span<const unsigned char> input) : input_(input) {}

  template <class... T>
  void all(T&... items) {
    (one(items), ...);
  }

 private:
  void require(std::size_t size) const {
    if (output_ == nullptr && size > input_.size()) throw Failure(Code::Internal, "the model's description is damaged");
  }

  void bytes(void* data, std::size_t size) {
    if (size == 0) return;
    auto* first = static_cast<unsigned char*>(data);
    if (output_ != nullptr) {
      output_->insert(output_->end(), first, first + size);
      return;
    }
    require(size);
    std::memcpy(first, input_.data(), size);
    input_ = input_.subspan(size);
  }

  template <class Sequence>
  void sequence(Sequence& items) {
    auto size = static_cast<std::uint32_t>(items.size());
    one(size);
    require(size);
    if (output_ == nullptr) items.resize(size);
    if constexpr (Plain<typename Sequence::value_type>) {
      bytes(items.data(), size * sizeof(items[0]));
    } else {
      for (auto& item : items) one(item);
    }
  }

  void one(std::string& text) { sequence(text); }

  template <class T>
  void one(std::vector<T>& items) {
    sequence(items);
  }

  template <class A, class B>
  void one(std::pair<A, B>& pair) {
    all(pair.first, pair.second);
  }

  template <class T>
  void one(std::optional<T>& item) {
    bool present = item.has_value();
    one(present);
    if (present) one(item ? *item : item.emplace());
  }

  template <class T>
  void one(T& item) {
    if constexpr (Plain<T>) {
      bytes(&item, sizeof item);
    } else {
      visit(*this, item);
    }
  }

  std::vector<unsigned char>* output_ = nullptr;
  std::span<const unsigned char> input_;
};

}  // namespace

std::vector<unsigned char> serialize(const Description& description) {
  std::vector<unsigned char> bytes;
  Archive(bytes).all(const_cast<Description&>(description));  // Writing changes nothing.
  return bytes;
}

Description deserialize(std::span<const unsigned char> bytes) {
  Description description;
  Archive(bytes).all(description);
  return description;
}

}  // namespace sheave::runtime
