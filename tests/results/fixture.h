// A small model's description, and a folder for its files.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/description.h"
#include "runtime/failure.h"

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace sheave::runtime {

class Fixture : public testing::Test, public MessageSink {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder); }
  void report(const Message& message) override { warnings += message.text + '\n'; }

  TextId text(std::string content) {
    model.texts.push_back(std::move(content));
    return static_cast<TextId>(model.texts.size() - 1);
  }

  /// In a new slot, unless it has one.
  Slot add(std::string name, Variable variable = {}) {
    variable.name = static_cast<NameId>(model.names.size());
    model.names.push_back({.text = text(std::move(name))});
    if (variable.slot == kNone) {
      variable.slot = static_cast<Slot>(slots.size());
      slots.push_back(0);
    }
    if (variable.causality == Causality::Input) model.inputs.push_back(variable.name);
    model.variables.push_back(variable);
    return variable.slot;
  }

  std::string path(const std::string& name) const { return folder + '/' + name; }
  std::string read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(path(name)).rdbuf();
    return content.str();
  }
  std::string write(const std::string& name, const std::string& content) const {
    std::ofstream(path(name)) << content;
    return path(name);
  }

  /// "LINE: text" of the usage error that `work` throws.
  template <typename Work>
  static std::string refusal(Work work) {
    try {
      work();
    } catch (const Failure& failure) {
      EXPECT_EQ(status_of(failure.message().code), Status::Usage);
      return std::to_string(failure.message().location.line) + ": " + failure.message().text;
    }
    return "accepted";
  }

  std::string folder = testing::TempDir() + "sheave-results-XXXXXX";
  Description model{.name = "M"};
  std::vector<double> slots = std::vector<double>(kFirstStateSlot);
  std::string warnings;
};

}  // namespace sheave::runtime
