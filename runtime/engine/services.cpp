// The functions of model.h. Whatever has a destructor is gone before `leave` is called.
#include "runtime/engine/services.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>

#include "base/number_format.h"
#include "base/power.h"
#include "base/text.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/memo.h"
#include "runtime/engine/relocation.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

Machine& machine_of(SheaveContext* context) { return *static_cast<Machine*>(context); }

std::string fault_text(SheaveFault fault, double first, double second) {
  const std::string a = number_text(first), b = number_text(second);
  switch (fault) {
    case SheaveDivisionByZero:
      return "division of " + a + " by zero";
    case SheaveSquareRoot:
      return "sqrt() of the negative number " + a;
    case SheaveLogarithm:
      return "the logarithm of " + a + ", which is not positive";
    case SheaveArcSine:
      return "asin() or acos() of " + exact_text(first) + ", which is not between -1 and 1";
    case SheavePower:
      return "(" + a + ")^(" + b + ") is not defined";
    case SheaveSubscript:
      return "the subscript " + a + " is not in 1:" + b;
    case SheaveSizeMismatch:
      return "arrays of sizes " + a + " and " + b + " do not match";
    case SheaveBadSize:
      return "an array's size, " + a + ", is " + (first < 0 ? "negative" : "past the limit");
    case SheaveIntegerRange:
      return a + " is outside the range of an Integer";
    case SheaveVariableRange:
      return a + " is outside the range of an Integer variable, which ends at 2^53";
    case SheaveExternalRange:
      return exact_text(first) + " is too large for an external function, whose Integers have 32 bits";
    case SheaveEnumeration:
      return a + " is not in the enumeration's range, 1:" + b;
    case SheaveZeroStep:
      return "a range has a step of zero";
    case SheaveRecursion:
      return "function calls are nested past the limit of " + a + "; does the recursion end?";
    case SheaveEndlessLoop:
      return "this loop is past the limit of " + exact_text(first) + " turns; does it end?";
    case SheaveInterrupt:
      return "interrupted";
  }
  return "an unknown fault";
}

bool serve(Machine& machine, SheaveService service, std::uint32_t index) {
  try {
    return machine.server().serve(service, index);
  } catch (const Failure& failure) {
    return machine.fail(failure.message());
  } catch (const std::bad_alloc&) {
    return machine.fail({.code = Code::Solver, .text = "out of memory"});
  }
}

const char* scratch_copy(SheaveContext* context, std::string_view text) {
  auto* copy = static_cast<char*>(sheave_allocate(context, text.size() + 1));
  copy[text.copy(copy, text.size())] = '\0';
  return copy;
}

/// Null if there is no such text, or no room for it.
const char* scratch_format(Machine& machine, double value, const char* format) {
  const std::optional<std::string> text = formatted(value, format);
  char* copy = text ? machine.allocate_text(text->size() + 1) : nullptr;
  return copy == nullptr ? nullptr : static_cast<char*>(std::memcpy(copy, text->c_str(), text->size() + 1));
}

#define SERVICE(name) \
  Service { #name, reinterpret_cast<void*>(&name) }

const Service kServices[] = {
    SERVICE(sheave_service),
    SERVICE(sheave_power),
    SERVICE(sheave_recall),
    SERVICE(sheave_remember),
    SERVICE(sheave_fault),
    SERVICE(sheave_violation),
    SERVICE(sheave_terminate),
    SERVICE(sheave_allocate),
    SERVICE(sheave_release),
    SERVICE(sheave_adopt),
    SERVICE(sheave_destroy_since),
    SERVICE(sheave_keep_objects),
    SERVICE(sheave_destroy_kept),
    SERVICE(sheave_join),
    SERVICE(sheave_real_text),
    SERVICE(sheave_integer_text),
    SERVICE(sheave_format),
    SERVICE(sheave_pad),
    SERVICE(sheave_relocate),
    SERVICE(sheave_keep),
    SERVICE(ModelicaMessage),
    SERVICE(ModelicaFormatMessage),
    SERVICE(ModelicaVFormatMessage),
    SERVICE(ModelicaWarning),
    SERVICE(ModelicaFormatWarning),
    SERVICE(ModelicaVFormatWarning),
    SERVICE(ModelicaError),
    SERVICE(ModelicaFormatError),
    SERVICE(ModelicaVFormatError),
    SERVICE(ModelicaAllocateString),
    SERVICE(ModelicaAllocateStringWithErrorReturn),
    SERVICE(ModelicaDuplicateString),
    SERVICE(ModelicaDuplicateStringWithErrorReturn),
    SERVICE(ModelicaResolveAddress),
};

#undef SERVICE

}  // namespace

std::span<const Service> services() { return kServices; }

}  // namespace sheave::runtime

using namespace sheave;
using namespace sheave::runtime;

void sheave_service(SheaveContext* context, uint32_t service, uint32_t index) {
  Machine& machine = machine_of(context);
  if (!serve(machine, static_cast<SheaveService>(service), index)) machine.leave();
}

double sheave_power(double base, double exponent) { return power(base, exponent); }

const void* sheave_recall(SheaveContext* context, SheaveCall* call) { return machine_of(context).memo().recall(*call); }

void* sheave_remember(SheaveContext* context, const SheaveCall* call) {
  return machine_of(context).memo().remember(*call);
}

void sheave_fault(SheaveContext* context, uint32_t site, uint32_t fault, double a, double b) {
  Machine& machine = machine_of(context);
  const Code code = fault == SheaveInterrupt ? Code::Interrupted : Code::Domain;
  machine.fail(machine.message_at(code, site, fault_text(static_cast<SheaveFault>(fault), a, b)));
  if (fault == SheaveInterrupt || fault == SheaveEndlessLoop) machine.abandon();
  machine.leave();
}

void sheave_violation(SheaveContext* context, uint32_t site, const char* message, int32_t warning) {
  Machine& machine = machine_of(context);
  const auto describe = [&] {
    const std::vector<Site>& sites = machine.description().sites;
    const Code code = site < sites.size() ? sites[site].code : Code::Assertion;
    return machine.message_at(code, site, *message != '\0' ? message : "the assertion does not hold");
  };
  if (warning == 0) {
    machine.fail(describe());
    machine.leave();
  }
  ++machine.effects;
  if (machine.wants_warning(site)) machine.report(Severity::Warning, describe());
}

void sheave_terminate(SheaveContext* context, uint32_t site, const char* message) {
  Machine& machine = machine_of(context);
  if (machine.tentative || std::exchange(machine.terminated, true)) return;
  machine.report(Severity::Note, machine.explainer().remark(site, "the model ended the run: " + std::string(message)));
}

void* sheave_allocate(SheaveContext* context, size_t bytes) {
  Machine& machine = machine_of(context);
  char* memory = machine.scratch_memory().allocate(bytes);
  if (memory != nullptr) return memory;
  machine.fail(machine.message_at(Code::Domain, machine.site,
                                  "the arrays and strings of functions are past the limit of " +
                                      std::to_string(Scratch::kLimitInGibibytes) + " GiB"));
  machine.leave();
}

void sheave_release(SheaveContext* context, char* scratch) { machine_of(context).scratch_memory().release(scratch); }

void sheave_adopt(SheaveContext* context, void* object, SheaveDestructor destructor) {
  if (object == nullptr) return;
  machine_of(context).scratch_memory().adopt({object, destructor}, static_cast<char*>(sheave_allocate(context, 1)));
}

void sheave_destroy_since(SheaveContext* context, char* scratch) {
  machine_of(context).scratch_memory().destroy_since(scratch);
}

void sheave_keep_objects(SheaveContext* context) { machine_of(context).scratch_memory().keep_objects(); }

void sheave_destroy_kept(SheaveContext* context) { machine_of(context).scratch_memory().destroy_kept(); }

const char* sheave_join(SheaveContext* context, const char* a, const char* b) {
  const size_t first = std::strlen(a), second = std::strlen(b);
  auto* text = static_cast<char*>(sheave_allocate(context, first + second + 1));
  std::copy_n(b, second + 1, std::copy_n(a, first, text));
  return text;
}

const char* sheave_real_text(SheaveContext* context, double value, int64_t digits) {
  constexpr int64_t kMostDigits = 100;
  char buffer[2 * kMostDigits];
  const size_t length =
      number_text(value, static_cast<int>(std::clamp<int64_t>(digits, 1, kMostDigits))).copy(buffer, sizeof buffer);
  return scratch_copy(context, {buffer, length});
}

const char* sheave_integer_text(SheaveContext* context, int64_t value) {
  char buffer[sizeof "-9223372036854775808"];
  return scratch_copy(context, {buffer, std::to_chars(buffer, std::end(buffer), value).ptr});
}

const char* sheave_format(SheaveContext* context, uint32_t site, double value, const char* format) {
  Machine& machine = machine_of(context);
  if (const char* text = scratch_format(machine, value, format)) return text;
  machine.fail(machine.message_at(Code::Domain, site,
                                  "String() cannot write " + number_text(value) + " in the format " +
                                      json_string(format) + "; one such is \"8.3f\""));
  machine.leave();
}

const char* sheave_pad(SheaveContext* context, const char* text, int64_t length, int32_t left_justified) {
  const size_t size = std::strlen(text);
  if (length <= static_cast<int64_t>(size)) return text;
  const auto width = static_cast<size_t>(length);
  auto* padded = static_cast<char*>(sheave_allocate(context, width + 1));
  *std::fill_n(padded, width, ' ') = '\0';
  std::copy_n(text, size, padded + (left_justified != 0 ? 0 : width - size));
  return padded;
}

const char* sheave_relocate(const char* text) { return Relocations::relocated(text); }

const char* sheave_keep(SheaveContext* context, const char* text) { return machine_of(context).keep(text); }
