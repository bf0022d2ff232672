#include "runtime/engine/machine.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/engine/memo.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

static_assert(sizeof(std::atomic<bool>) == 1, "generated code reads the flag as a byte");
constinit const std::atomic<bool> kUninterrupted = false;

}  // namespace

Machine::Machine(const Description& description, const SheaveRoutine* routines, MessageSink& messages, Server& server)
    : SheaveContext{nullptr, nullptr, kNone, 0, &kUninterrupted},
      description_(description),
      routines_(routines),
      messages_(messages),
      server_(server),
      slots_(description.slots),
      scratch_(*this),
      memo_(std::make_unique<Memo>(*this)),
      explainer_(description, slots_) {
  slots_.resize(std::max<std::size_t>(slots_.size(), kFirstStateSlot));
  for (const auto& [slot, text] : description.strings) {
    slots_[slot] = std::bit_cast<double>(keep(description.texts[text].c_str()));
  }
}

Machine::~Machine() = default;

void Machine::heed(const std::atomic<bool>* flag) { interrupt = flag != nullptr ? flag : &kUninterrupted; }

void Machine::check_interrupt() {
  if (!static_cast<const std::atomic<bool>*>(interrupt)->load(std::memory_order_relaxed)) return;
  fail(explainer_.message(Code::Interrupted, kNone, "interrupted"));
  abandon();
  throw_abandoned();
}

/// Inside a service the exception is caught, and the generated code that called it is left in its turn.
void Machine::throw_abandoned() {
  if (exit_ == nullptr) abandoned_ = tentative = false;
  throw Failure(failure_);
}

bool Machine::guard(const SheaveRoutine& routine) {
  check_interrupt();
  std::jmp_buf exit;
  std::jmp_buf* const outer = std::exchange(exit_, &exit);
  UtilityHost* const outer_host = outer == nullptr ? exchange(this) : nullptr;
  if (outer == nullptr) memo_->begin_evaluation();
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
  if (abandoned_) throw_abandoned();
  return succeeded;
}

void Machine::begin_trace() {
  if (!trace_) {
    constexpr std::size_t kSpareSignals = 1'000'000, kSignalsPerSlot = 16;
    const std::size_t places = kSpareSignals + kSignalsPerSlot * slots_.size();
    trace_ = std::make_unique_for_overwrite<SheaveSignal[]>(places);  // NOLINT(modernize-avoid-c-arrays)
    last_signal = &trace_[places - 1];
    // What comes from an iteration has more than rounding errors.
    rounding = description_.followed_loops.empty() ? 1e-15 : 1e-12;
  }
  shorten_trace(0);
  watching = 1;
}

/// A function that reports without end is treated from there on as one that reports nothing.
void Machine::Tracing::copy_to(std::vector<Signal>& signals, std::size_t first) const {
  static_assert(sizeof(Signal) == sizeof(SheaveSignal));
  const std::size_t count = machine_.trace_size();
  signals.resize(first + count);
  if (count > 0) std::memcpy(static_cast<void*>(&signals[first]), machine_.trace_.get(), count * sizeof(Signal));
  if (machine_.trace_is_full()) signals.emplace_back(Signal::Kind::Opaque, kNone, 0, 0, 0);
}

void Machine::end_trace() {
  shorten_trace(0);
  watching = 0;
}

void Machine::shorten_trace(std::size_t size) {
  next_signal = &trace_[size];
  memo_->cut_trace(size);
}

void Machine::retrace(std::size_t first, std::size_t end) noexcept {
  const std::size_t count = std::min(end - first, static_cast<std::size_t>(last_signal - next_signal));
  next_signal = std::transform(&trace_[first], &trace_[first + count], next_signal, [caller = site](SheaveSignal each) {
    each.site = caller;
    return each;
  });
}

void Machine::leave() { std::longjmp(*exit_, 1); }

bool Machine::try_out(RoutineId routine) {
  const bool outer = std::exchange(tentative, true);
  const bool succeeded = attempt(routine);
  tentative = outer;
  return succeeded;
}

bool Machine::try_hushed(RoutineId routine) {
  const std::uint64_t outer = std::exchange(watching, 0);
  const bool succeeded = try_out(routine);
  watching = outer;
  return succeeded;
}

void Machine::run(RoutineId routine) {
  if (!attempt(routine)) throw Failure(failure_);
}

bool Machine::fail(Message message) {
  failure_ = std::move(message);
  return false;
}

void Machine::report(Severity severity, Message message) {
  constexpr std::size_t kMostAtOnePlace = 10;
  if (severity == Severity::Warning) {
    const Location& place = message.location;
    std::set<std::string>& texts = warnings_[{place.file, place.line, place.column}];
    // Initialisation has its own copy of some equations.
    if (texts.size() == kMostAtOnePlace || !texts.insert(message.text).second) return;
    if (texts.size() == kMostAtOnePlace) message.notes.push_back({{}, "further warnings from here are not shown"});
  }
  message.severity = severity;
  messages_.report(message);
}

bool Machine::wants_warning(SiteId place) {
  if (!tentative) return first_warning(place);
  withheld |= !warned_.contains({place, caller_of(place)});
  return false;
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
    explainer_.add_declaration(message, caller);
  }
  explainer_.add_operands(message, caller != kNone ? caller : place);
  return message;
}

void Machine::hear(Severity severity, std::string text) {
  if (severity == Severity::Note) {
    report(severity, {.code = Code::External, .text = std::move(text)});
  } else if (severity == Severity::Error) {
    fail(message_at(Code::Assertion, site, text));
  } else if (first_warning(site)) {
    report(severity, message_at(Code::Assertion, site, text));
  }
}

}  // namespace sheave::runtime
