// The memory that generated code runs on, and the guard through which it is called.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>
#include <csetjmp>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/description.h"
#include "runtime/engine/explainer.h"
#include "runtime/engine/scratch.h"
#include "runtime/engine/signal.h"
#include "runtime/engine/utilities.h"
#include "runtime/model.h"

namespace sheave::runtime {

class Memo;

/// Of two values of a slot. A String's is a pointer, so the bits count too.
inline bool same_value(double a, double b) {
  return a == b || std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

/// Answers sheave_service.
class Server {
 public:
  /// False once it has set the machine's failure.
  virtual bool serve(SheaveService service, std::uint32_t index) = 0;

 protected:
  ~Server() = default;
};

/// A failure leaves generated code by longjmp, to the innermost `attempt`; no frame between has a destructor to run.
class Machine final : public SheaveContext, public UtilityHost {
 public:
  /// All four must outlive it.
  Machine(const Description& description, const SheaveRoutine* routines, MessageSink& messages, Server& server);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  const Description& description() const { return description_; }
  std::vector<double>& slots() { return slots_; }
  double& operator[](Slot slot) { return slots_[slot]; }
  double operator[](Slot slot) const { return slots_[slot]; }
  double value_or(Slot slot, double otherwise) const { return slot == kNone ? otherwise : slots_[slot]; }
  /// The size of the nominal value in `slot`; 1 if there is none, or it is zero.
  double nominal(Slot slot) const {
    const double size = std::abs(value_or(slot, 1));
    return std::isnormal(size) ? size : 1;
  }
  double time() const { return slots_[kTimeSlot]; }
  bool initializing() const { return slots_[kInitialSlot] != 0; }
  Explainer& explainer() { return explainer_; }

  /// Runs a routine, which may be kNone. False if it failed; then `failure` says why. What no other trial should
  /// follow is thrown instead: an interrupt, or a loop that does not end.
  bool attempt(RoutineId routine) { return routine == kNone || guard(routines_[routine]); }
  /// The same on values that are tentative.
  bool try_out(RoutineId routine);
  /// Throws the failure instead.
  void run(RoutineId routine);
  const Message& failure() const { return failure_; }
  /// Sets `failure`, and returns false.
  bool fail(Message message);
  /// Reports a note, or a warning that has not been given yet, nor for many other instances.
  void report(Severity severity, Message message);
  /// Once `flag`, which may be null, is true, each routine throws the Failure of an interrupt.
  void heed(const std::atomic<bool>* flag);
  /// Throws that Failure if the flag is true now.
  void check_interrupt();

  /// While it lasts, generated code reports signals.
  class Tracing {
   public:
    explicit Tracing(Machine& machine) : machine_(machine) { machine.begin_trace(); }
    Tracing(const Tracing&) = delete;
    Tracing& operator=(const Tracing&) = delete;
    ~Tracing() { machine_.end_trace(); }

    /// They replace those of `signals` from the place `first` on.
    void copy_to(std::vector<Signal>& signals, std::size_t first) const;

   private:
    Machine& machine_;
  };
  /// As `try_out`, without reporting signals.
  bool try_hushed(RoutineId routine);
  /// Code that is run again until it converges takes back the signals of its earlier runs.
  std::size_t trace_size() const { return static_cast<std::size_t>(next_signal - trace_.get()); }
  bool trace_is_full() const { return next_signal == last_signal; }
  void cut_trace(std::size_t size) {
    if (size < trace_size()) shorten_trace(size);
  }
  /// The same for the loop that is being solved: it is marked once, and each evaluation rewinds.
  void mark_trace() { trace_mark_ = trace_size(); }
  void rewind_trace() { cut_trace(trace_mark_); }
  /// While tracing: reports again the signals that a function has made, for the equation that calls it now.
  void retrace(std::size_t first, std::size_t end) noexcept;

  /// The values are a solver's guess that may be thrown away: warnings are not given, and loops try less hard.
  bool tentative = false;
  /// A warning has not been given because the values were tentative.
  bool withheld = false;
  /// terminate() has been called.
  bool terminated = false;
  /// Work must be bounded, and nothing allocated: loops are not searched far for a solution.
  bool real_time = false;
  /// How often a nonlinear loop has been given up, whether for want of a root or for a fault at every guess.
  std::uint64_t loops_given_up = 0;

  // What the functions of model.h do.
  Server& server() { return server_; }
  Scratch& scratch_memory() { return scratch_; }
  Memo& memo() { return *memo_; }
  const char* keep(const char* text);
  /// A message for a site of generated code, with its operands and, in a function, the equation that called it.
  Message message_at(Code code, SiteId place, const std::string& text);
  /// True the first time that it is asked for this site and caller.
  bool first_warning(SiteId place) { return warned_.insert({place, caller_of(place)}).second; }
  /// The same, unless the values are tentative.
  bool wants_warning(SiteId place);
  /// Has `failure` thrown once generated code is left.
  void abandon() { abandoned_ = true; }

  char* allocate_text(std::size_t bytes) override { return scratch_.allocate(bytes); }
  void hear(Severity severity, std::string text) override;
  [[noreturn]] void leave() override;

 private:
  void shorten_trace(std::size_t size);
  void begin_trace();
  void end_trace();
  bool guard(const SheaveRoutine& routine);
  [[noreturn]] void throw_abandoned();
  SiteId caller_of(SiteId place) const;

  const Description& description_;
  const SheaveRoutine* routines_;
  MessageSink& messages_;
  Server& server_;
  std::vector<double> slots_;
  Scratch scratch_;
  std::unique_ptr<Memo> memo_;
  Explainer explainer_;
  std::unordered_set<std::string> strings_;
  std::set<std::pair<SiteId, SiteId>> warned_;
  /// The texts, by file, line and column.
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t>, std::set<std::string>> warnings_;
  std::unique_ptr<SheaveSignal[]> trace_;  // NOLINT(modernize-avoid-c-arrays): only the part that is used takes memory.
  std::size_t trace_mark_ = 0;
  std::jmp_buf* exit_ = nullptr;
  Message failure_;
  bool abandoned_ = false;
};

}  // namespace sheave::runtime
