#include "runtime/engine/machine.h"

#include <algorithm>
#include <bit>

#include "runtime/failure.h"

namespace sheave::runtime {

Machine::Machine(const Description& description, const SheaveRoutine* routines, MessageSink& messages, Server& server)
    : SheaveContext{nullptr, nullptr, kNone, 0},
      description_(description),
      routines_(routines),
      messages_(messages),
      server_(server),
      slots_(description.slots),
      scratch_(*this),
      explainer_(description, slots_) {
  slots_.resize(std::max<std::size_t>(slots_.size(), kFirstStateSlot));
  for (const auto& [slot, text] : description.strings) {
    slots_[slot] = std::bit_cast<double>(keep(description.texts[text].c_str()));
  }
}

bool Machine::guard(const SheaveRoutine& routine) {
  std::jmp_buf exit;
  std::jmp_buf* const outer = std::exchange(exit_, &exit);
  UtilityHost* const outer_host = outer == nullptr ? exchange(this) : nullptr;
  char* const mark = scratch;
  const std::uint32_t outer_depth = depth;
  site = kNone;
  volatile bool succeeded = false;
  if (setjmp(exit) == 0) {
    routine.run(slots_.data(), this, routine.data);
    succeeded = true;
  }
  depth = outer_depth;
  if (scratch != mark) scratch_.release(mark);
  exit_ = outer;
  if (outer == nullptr) exchange(outer_host);
  return succeeded;
}

void Machine::leave() { std::longjmp(*exit_, 1); }

void Machine::run(RoutineId routine) {
  if (!attempt(routine)) throw Failure(failure_);
}

bool Machine::fail(Message message) {
  failure_ = std::move(message);
  return false;
}

void Machine::report(Severity severity, Message message) {
  // Initialisation has its own copy of some equations.
  if (severity == Severity::Warning && !warnings_.emplace(message.location.line, message.text).second) return;
  message.severity = severity;
  messages_.report(message);
}

const char* Machine::keep(const char* text) { return strings_.emplace(text).first->c_str(); }

SiteId Machine::caller_of(SiteId place) const {
  if (place >= description_.sites.size() || site >= description_.sites.size() || place == site) return kNone;
  const Site& own = description_.sites[place];
  const bool in_function = own.instance == kNone && own.target == kNone && own.reads == 0;
  return in_function ? site : kNone;
}

Message Machine::message_at(Code code, SiteId place, const std::string& text) {
  const SiteId caller = caller_of(place);
  Message message = explainer_.message(code, place, text);
  if (caller != kNone) {
    message.notes.push_back({explainer_.location_of(caller), "called from here" + explainer_.instance_of(caller)});
  }
  explainer_.add_operands(message, caller != kNone ? caller : place);
  return message;
}

void Machine::hear(Severity severity, std::string text) {
  if (severity == Severity::Note) {
    report(severity, {.code = Code::Assertion, .text = std::move(text)});
  } else if (severity == Severity::Error) {
    fail(message_at(Code::Assertion, site, text));
  } else if (first_warning(site)) {
    report(severity, message_at(Code::Assertion, site, text));
  }
}

}  // namespace sheave::runtime
