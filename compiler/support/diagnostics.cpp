#include "compiler/support/diagnostics.h"

#include <algorithm>
#include <utility>

namespace sheave {
namespace {

constexpr std::size_t kMostErrors = 20;
constexpr std::size_t kMostWarnings = 100;

/// Messages put names in quotes, which a quoted name has already.
std::string with_single_quotes(std::string text) {
  for (std::size_t open = 0; (open = text.find("''", open)) != std::string::npos; open += 2) {
    const std::size_t close = text.find('\'', open + 2);
    const bool starts_word = open == 0 || text[open - 1] == ' ';
    if (starts_word && close != std::string::npos && text[close + 1] == '\'') text.erase(close, 1).erase(open, 1);
  }
  return text;
}

}  // namespace

Error::Error(fmt::string_view format, fmt::format_args arguments, Code rule, Place where)
    : code(rule), place(where), text(fmt::vformat(format, arguments)) {}

Error Error::note(Place where, std::string remark) && {
  notes.push_back({where, std::move(remark)});
  return std::move(*this);
}

const char* Error::what() const noexcept { return text.c_str(); }

void Diagnostics::error(const Error& error) {
  // What would stop a run makes the model illegal when the compiler meets it.
  const Status status = status_of(error.code) == Status::Stopped ? Status::Illegal : status_of(error.code);
  if (status_ == Status::Done || status_ == Status::Unsupported) status_ = status;
  report(error, Severity::Error);
}

void Diagnostics::warning(const Error& warning) {
  if (warnings_.size() >= kMostWarnings) return;
  report(warning, Severity::Warning);
  if (warnings_.size() == kMostWarnings)
    sink_.report({Severity::Note, Code::Limit, {}, "further warnings are not shown"});
}

bool Diagnostics::attempt(FunctionRef<void()> work) {
  try {
    work();
    return true;
  } catch (const Error& failure) {
    error(failure);
    if (failure.code == Code::Limit) at_limit_ = true;
  } catch (const Reported&) {
    if (status_ == Status::Done) throw;
  }
  if (errors_.size() >= kMostErrors && !std::exchange(at_limit_, true)) {
    sink_.report({Severity::Note, Code::Limit, {}, fmt::format("stopped after {} errors", errors_.size())});
  }
  if (at_limit_) throw Reported{};
  return false;
}

void Diagnostics::stop_if_failed() const {
  if (status_ != Status::Done) throw Reported{};
}

void Diagnostics::report(const Error& error, Severity severity) {
  const auto same = [&](const Error& other) {
    return other.code == error.code && other.place == error.place && (error.place || other.text == error.text);
  };
  std::vector<Error>& earlier = severity == Severity::Error ? errors_ : warnings_;
  if (std::ranges::any_of(earlier, same) || std::ranges::any_of(errors_, same)) return;
  earlier.push_back(error);

  Message message{severity, error.code, sources_.locate(error.place), with_single_quotes(error.text)};
  for (const Error::Note& note : error.notes)
    message.notes.push_back({sources_.locate(note.place), with_single_quotes(note.text)});
  sink_.report(message);
}

}  // namespace sheave
