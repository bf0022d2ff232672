// The functions of model.h. Whatever has a destructor is gone before `leave` is called.
#include "runtime/engine/services.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "runtime/engine/machine.h"
#include "runtime/failure.h"
#include "runtime/text.h"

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
    case SheaveEnumeration:
      return a + " is not in the enumeration's range, 1:" + b;
    case SheaveZeroStep:
      return "a range has a step of zero";
    case SheaveRecursion:
      return "function calls are nested past the limit of " + a + "; does the recursion end?";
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

template <class Value>
const char* print(SheaveContext* context, const char* format, Value value) {
  const auto size = static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, format, value), 0)) + 1;
  auto* text = static_cast<char*>(sheave_allocate(context, size));
  text[0] = '\0';
  std::snprintf(text, size, format, value);
  return text;
}

/// The conversion letter of `[flags][width][.precision]letter` (specification 3.7.1.2); 0 if it is not of that form.
char conversion_of(std::string_view format) {
  constexpr std::size_t kLongest = 24;
  constexpr std::string_view kDigits = "0123456789";
  if (format.size() > kLongest) return 0;
  const auto skip = [&format](std::string_view characters) {
    format.remove_prefix(std::min(format.find_first_not_of(characters), format.size()));
  };
  skip("#0- +");
  skip(kDigits);
  if (format.starts_with('.')) format.remove_prefix(1);
  skip(kDigits);
  return format.size() == 1 ? format[0] : '\0';
}

#define SERVICE(name) \
  Service { #name, reinterpret_cast<void*>(&name) }

const Service kServices[] = {
    SERVICE(sheave_service),
    SERVICE(sheave_fault),
    SERVICE(sheave_violation),
    SERVICE(sheave_terminate),
    SERVICE(sheave_allocate),
    SERVICE(sheave_release),
    SERVICE(sheave_join),
    SERVICE(sheave_real_text),
    SERVICE(sheave_integer_text),
    SERVICE(sheave_format),
    SERVICE(sheave_pad),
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

void sheave_fault(SheaveContext* context, uint32_t site, uint32_t fault, double a, double b) {
  Machine& machine = machine_of(context);
  machine.fail(machine.message_at(Code::Domain, site, fault_text(static_cast<SheaveFault>(fault), a, b)));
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
  if (!machine.tentative && machine.first_warning(site)) machine.report(Severity::Warning, describe());
}

void sheave_terminate(SheaveContext* context, uint32_t site, const char* message) {
  Machine& machine = machine_of(context);
  if (machine.tentative || std::exchange(machine.terminated, true)) return;
  machine.report(Severity::Note, machine.explainer().message(Code::Assertion, site,
                                                             "the model ended the run: " + std::string(message)));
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
  return print(context, "%lld", static_cast<long long>(value));
}

const char* sheave_format(SheaveContext* context, uint32_t site, double value, const char* format) {
  constexpr double kIntegerLimit = 9e18;
  const char letter = conversion_of(format);
  const auto is_one_of = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  const char* whole = sheave_join(context, "%", format);
  if (is_one_of("feEgG")) return print(context, whole, value);
  if (is_one_of("cdiouxX") && std::abs(value) < kIntegerLimit) {
    if (letter == 'c') return print(context, whole, static_cast<int>(static_cast<long long>(value)));
    const char ending[] = {'l', 'l', letter, '\0'};
    const char* start = scratch_copy(context, {whole, std::strlen(whole) - 1});
    return print(context, sheave_join(context, start, ending), static_cast<long long>(value));
  }
  Machine& machine = machine_of(context);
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

const char* sheave_keep(SheaveContext* context, const char* text) { return machine_of(context).keep(text); }
