#include "base/text.h"
#include "compiler/view/worker/jobs.h"
#include "compiler/view/worker/result_file.h"
#include "runtime/failure.h"

namespace sheave::view {
namespace {

Json catalog_of(const ResultFile& file) {
  Json variables = Json::array();
  for (const ResultFile::Variable& variable : file.variables) {
    Json& fields =
        variables.emplace_back(describe(variable.name, variable.description, variable.unit, variable.display_unit));
    fields["type"] = "Real";
    fields["column"] = variable.column;
    fields["negated"] = variable.negated;
    fields["interest"] = variable.constant ? 0 : file.is_table && variable.name.starts_with("final(") ? 2 : 1;
    if (!variable.literals.empty()) fields["literals"] = variable.literals;
    if (variable.constant) fields["constant"] = *variable.constant;
  }
  const Json abscissa = variables.front();
  variables.erase(0);
  return {{"variables", variables},
          {"parameters", Json::array()},
          {"abscissa", abscissa},
          {"isTable", file.is_table},
          {"varied", file.varied}};
}

}  // namespace

void read_result(const std::string& path) {
  ResultFile file;
  try {
    file = equal_but_for_case(path.substr(path.rfind('.')), ".mat") ? read_mat(path) : read_csv(path);
  } catch (const runtime::Failure& failure) {
    return answer({{"kind", "catalog"}, {"ok", false}, {"messages", Json::array({failure.message()})}});
  }
  std::vector<Message> warnings;
  if (!file.caveat.empty()) {
    warnings.push_back(
        {.severity = Severity::Warning, .code = Code::File, .text = in_quotes(path) + ' ' + file.caveat});
  }
  answer({{"kind", "catalog"}, {"ok", true}, {"messages", warnings}}, text_of(catalog_of(file)));
  RowSender sender(file.columns);
  std::vector<double> values(file.columns);
  for (std::size_t row = 0; row < file.rows; ++row) {
    for (std::size_t column = 0; column < file.columns; ++column) values[column] = file.value(row, column);
    sender.add(values, 0);
  }
  sender.flush();
  answer({{"kind", "end"}},
         text_of({{"values", Json::array()}, {"events", Json::array()}, {"eventCount", 0}, {"varies", ""}}));
}

}  // namespace sheave::view
