#pragma once

#include <gtest/gtest.h>

#include "compiler/syntax/library.h"

namespace sheave::syntax {

/// A library, and the messages that it gives.
class Parsing final : MessageSink {
 public:
  explicit Parsing(LibraryOptions options = {}) : library(sources, diagnostics, std::move(options)) {}

  bool attempt(FunctionRef<void()> work) {
    try {
      return diagnostics.attempt(work);
    } catch (const Reported&) {
      return false;
    }
  }

  /// The first class of `text`, which must be legal.
  const Class& parse(std::string text) {
    library.add_text("test.mo", std::move(text));
    return *library.source_classes().front().definition;
  }

  /// One line for each message: `LINE:COLUMN text`.
  std::string messages;
  Sources sources;
  Diagnostics diagnostics{sources, *this};
  Library library;

 private:
  void report(const Message& message) override {
    if (!messages.empty()) messages += '\n';
    messages += fmt::format("{}:{} {}", message.location.line, message.location.column, message.text);
  }
};

inline std::string messages_of(std::string text) {
  Parsing parsing;
  parsing.attempt([&] { parsing.library.add_text("test.mo", std::move(text)); });
  return parsing.messages;
}

/// The .mo files under a folder.
std::vector<std::string> modelica_files(const std::string& folder);

}  // namespace sheave::syntax
