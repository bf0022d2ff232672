// Turns slots and sites into messages in the model's own words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/description.h"

namespace sheave::runtime {

class Explainer {
 public:
  Explainer(const Description& description, const std::vector<double>& slots)
      : description_(description), slots_(slots) {}

  /// The variable that best stands for a slot, preferably one in `instance`; null if the user's model has none.
  const Variable* variable_of(Slot slot, NameId instance = kNone);
  /// Quoted, or empty.
  std::string name_of(Slot slot);
  /// "x = 2", or empty.
  std::string binding_of(Slot slot, NameId instance = kNone);
  /// The quoted names of those slots that have one.
  std::vector<std::string> names_of(std::span<const Slot> slots);

  Location location_of(SiteId site) const;
  /// " in 'a.b'", or empty.
  std::string instance_of(SiteId site) const;
  /// "at time 2", or "during initialisation".
  std::string moment() const;
  /// A note at `site`, which may be kNone: the moment and the instance, then `text`.
  Message remark(SiteId site, const std::string& text) const;
  /// The same as an error, with `add_declaration`.
  Message message(Code code, SiteId site, const std::string& text) const;
  /// If the site is in another file, such as a library's, adds a note where the user's model declares its component.
  void add_declaration(Message& message, SiteId site) const;
  /// Adds a note with the values of the site's operands, if they have names.
  void add_operands(Message& message, SiteId site);
  /// Adds a note at each of the first few sites: `text`, and the instance.
  void add_places(Message& message, std::span<const SiteId> sites, const std::string& text) const;
  /// Names the equation of these routines that first made a value infinite or NaN. `seen` is where one was noticed.
  Message not_finite(std::span<const RoutineId> routines, Slot seen);

  std::span<const Slot> reads_of(SiteId site) const;
  std::span<const SiteId> sites_of(RoutineId routine) const;
  /// The equation of `routine` that computes `slot`, or kNone.
  SiteId site_computing(Slot slot, RoutineId routine) const;

 private:
  void index_slots();
  std::string previous_binding_of(Slot slot, NameId instance);
  SiteId find_culprit(std::span<const RoutineId> routines) const;

  const Description& description_;
  const std::vector<double>& slots_;
  /// The variables of each slot, as linked lists; made on first use.
  std::vector<std::uint32_t> first_, next_;
};

}  // namespace sheave::runtime
