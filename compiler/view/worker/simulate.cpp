#include <atomic>
#include <csignal>
#include <cstdio>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "compiler/driver/simulator.h"
#include "compiler/view/worker/jobs.h"
#include "runtime/failure.h"
#include "runtime/names.h"
#include "runtime/results/columns.h"
#include "runtime/results/sink.h"
#include "runtime/run/console.h"

namespace sheave::view {
namespace {

using runtime::Column;
using runtime::Description;
using runtime::Variable;

std::atomic<bool> interrupt = false;

Json describe(const Description& description, const Variable& variable) {
  constexpr const char* kTypes[] = {"Real", "Integer", "Boolean", "Enumeration"};
  const std::vector<std::string>& texts = description.texts;
  Json fields = view::describe(full_name(description, variable), texts[variable.description], texts[variable.unit],
                               texts[variable.display_unit], variable.relative);
  fields["type"] = kTypes[static_cast<std::size_t>(variable.type)];
  if (variable.type == runtime::ValueType::Enumeration) {
    // A class inside the model is named from there, since lookup into a model is not allowed.
    const std::string& type = description.enumerations[variable.enumeration].name;
    fields["enumeration"] = type.substr(type.starts_with(description.name + '.') ? description.name.size() + 1 : 0);
    fields["literals"] = description.enumerations[variable.enumeration].literals;
  }
  return fields;
}

/// A compiled model as the page sees it.
class Model {
 public:
  Model(const driver::Simulator& simulator, runtime::RunOptions options, Messages& messages)
      : simulator_(simulator), description_(simulator.description()), options_(std::move(options)) {
    // The selection only says what to plot at first, and a save may well rename that.
    for (const std::string& pattern : std::exchange(options_.selection, {})) {
      try {
        for (const Column& column : select_columns(description_, {&pattern, 1})) asked_.insert(column.variable);
        options_.selection.push_back(pattern);
      } catch (const runtime::Failure& failure) {
        messages.report({.severity = Severity::Warning, .code = Code::Usage, .text = failure.message().text});
      }
    }
    if (!options_.selection.empty()) options_.selection.emplace_back("*");
    options_.log_events = true;
    columns_ = select_columns(description_, options_.selection);
    for (const Variable& variable : description_.variables) {
      const bool can_be_set = variable.role == runtime::Role::Parameter && variable.setting != runtime::Setting::Final;
      if (can_be_set && variable.type != runtime::ValueType::String && variable.slot != runtime::kNone) {
        parameters_.push_back(&variable);
      }
    }
  }

  /// Aliases share a stored column, so this also chooses the columns to store.
  Json variables() {
    const std::vector<std::uint32_t> numbers = number_slots(columns_);
    Json list = Json::array();
    stored_ = {0};
    for (std::size_t i = 1; i < columns_.size(); ++i) {
      const Variable& variable = *columns_[i].variable;
      if (numbers[i] == stored_.size()) stored_.push_back(i);
      const Variable* kept = columns_[stored_[numbers[i]]].variable;
      Json& fields = list.emplace_back(describe(description_, variable));
      fields["column"] = numbers[i];
      fields["negated"] = variable.negated != (kept != nullptr && kept->negated);
      fields["interest"] = interest_in(variable);
    }
    return list;
  }

  Json parameters() const {
    std::unordered_map<std::string, const ir::Attributes*> attributes;
    for (const ir::Variable& variable : simulator_.model().variables) {
      if (variable.path != nullptr && variable.is_parameter())
        attributes[ir::to_string(variable.path)] = variable.attributes;
    }
    Json list = Json::array();
    for (const Variable* parameter : parameters_) {
      Json& fields = list.emplace_back(describe(description_, *parameter));
      fields["structural"] = parameter->setting == runtime::Setting::Structural;
      fields["value"] = value_of(*parameter, description_.slots);
      const auto found = attributes.find(fields["name"]);
      if (found == attributes.end()) continue;
      for (const auto& [field, bound] : {std::pair("min", found->second->min), {"max", found->second->max}}) {
        if (bound != nullptr && bound->is_literal()) fields[field] = bound->number();
      }
    }
    return list;
  }

  double stop_time() const { return experiment_of(description_, options_).stop; }

  void run(const Json& order) const {
    runtime::RunOptions options = options_;
    for (const auto& [name, value] : order.at("set").items()) options.assignments.push_back({name, value});
    if (order.at("stopTime").is_number()) options.stop_time = order.at("stopTime").get<double>();
    Recording recording(stored_, options);
    std::vector<double> slots;
    interrupt = false;
    const runtime::Outcome outcome = simulator_.run(
        options, {.messages = recording, .interrupt = &interrupt, .results = &recording, .initial_slots = &slots});
    std::fflush(stdout);
    Json values = Json::array();
    for (std::size_t i = 0; i < parameters_.size() && !slots.empty(); ++i)
      values.push_back(value_of(*parameters_[i], slots));
    answer({{"kind", "end"},
            {"status", outcome.status},
            {"messages", recording.messages.list},
            {"seconds", outcome.statistics.seconds.solve}},
           text_of({{"values", values},
                    {"events", recording.events},
                    {"eventCount", recording.event_count},
                    {"varies", recording.varies}}));
  }

 private:
  /// The rows and the messages of one run.
  class Recording final : public runtime::ResultSink, public MessageSink {
   public:
    Recording(const std::vector<std::size_t>& stored, const runtime::RunOptions& options)
        : varies(stored.size(), '0'), stored_(stored), options_(options), row_(stored.size()), sender_(stored.size()) {}

    void begin(const Description& description, std::span<const Column> /*columns*/) override {
      experiment_ = experiment_of(description, options_);
    }
    void row(std::span<const double> values) override {
      for (std::size_t i = 0; i < row_.size(); ++i) {
        if (std::exchange(row_[i], values[stored_[i]]) != values[stored_[i]] && has_row_) varies[i] = '1';
      }
      has_row_ = true;
      sender_.add(row_, experiment_.duration() > 0 ? (row_[0] - experiment_.start) / experiment_.duration() : 1);
    }
    void finish() override { sender_.flush(); }

    void report(const Message& message) override {
      constexpr std::size_t kMostEvents = 2000, kMostNotes = 8;
      if (message.code == Code::Interrupted) return;
      if (message.code != Code::Event) return messages.report(message);
      if (++event_count > kMostEvents) return;
      Message brief = message;
      if (brief.notes.size() > kMostNotes) {
        brief.notes.resize(kMostNotes);
        brief.notes.back() = {{}, fmt::format("and {} more", message.notes.size() - kMostNotes + 1)};
      }
      // An event is logged after its second row.
      events.push_back({{"time", row_[0]}, {"message", brief}});
    }

    Messages messages;
    Json events = Json::array();
    std::size_t event_count = 0;
    std::string varies;  ///< A digit for each stored column: 0 while it has had only one value.

   private:
    const std::vector<std::size_t>& stored_;
    const runtime::RunOptions& options_;
    runtime::Experiment experiment_;
    std::vector<double> row_;
    bool has_row_ = false;
    RowSender sender_;
  };

  static double value_of(const Variable& parameter, const std::vector<double>& slots) {
    return parameter.negated ? -slots[parameter.slot] : slots[parameter.slot];
  }

  /// The page first plots the variables that have the most.
  int interest_in(const Variable& variable) const {
    if (asked_.contains(&variable)) return 3;
    if (variable.causality == runtime::Causality::Output) return 2;
    const bool is_state =
        variable.slot >= runtime::kFirstStateSlot && variable.slot < runtime::kFirstStateSlot + description_.states;
    return is_state || description_.names[variable.name].parent == runtime::kNone ? 1 : 0;
  }

  const driver::Simulator& simulator_;
  const Description& description_;
  runtime::RunOptions options_;
  std::unordered_set<const Variable*> asked_;
  std::vector<Column> columns_;
  std::vector<std::size_t> stored_;  ///< In `columns_`: the first of each slot.
  std::vector<const Variable*> parameters_;
};

}  // namespace

void simulate(const Subject& subject) {
  runtime::handle_signal(SIGUSR1, [](int /*signal*/) { interrupt = true; }, SA_RESTART);
  Messages messages;
  driver::Compilation compilation(subject.request, messages);
  std::optional<driver::Simulator> simulator;
  std::optional<Model> model;
  Json catalog, parameters;
  const Status status = compilation.attempt([&] {
    model.emplace(simulator.emplace(compilation, driver::AnalysisOptions{.tunable = true}), subject.run, messages);
    parameters = model->parameters();
    catalog = {{"variables", model->variables()},
               {"parameters", parameters},
               {"stopTime", model->stop_time()},
               {"abscissa", view::describe("time", "", "s", "")},
               {"isTable", false},
               {"varied", Json::array()}};
  });
  std::vector<std::string> files = compilation.externals().files();
  for (const SourceFile& file : compilation.sources().files()) files.push_back(file.path);
  if (!subject.run.input.empty()) files.push_back(subject.run.input);
  answer({{"kind", "catalog"},
          {"ok", status == Status::Done},
          {"name", compilation.request().model},
          {"messages", messages.list},
          {"files", files},
          {"resources", compilation.externals().resources()},
          {"parameters", parameters}},
         text_of(catalog));
  if (status != Status::Done) return;
  while (const std::optional<Frame> order = receive_frame(kWorkerDescriptor)) model->run(order->head);
}

}  // namespace sheave::view
