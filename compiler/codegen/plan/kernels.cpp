#include "compiler/codegen/plan/kernels.h"

#include <algorithm>
#include <map>

namespace sheave::codegen {

using runtime::kNone;

void PlanWriter::use(const Kernel& kernel, std::uint32_t rows, std::span<const std::uint32_t> first_row,
                     std::span<const std::uint32_t> lists) {
  key_.assign({kernel.loop, kernel.independent, kernel.pattern.size()});
  key_.insert(key_.end(), kernel.pattern.begin(), kernel.pattern.end());
  for (const Column& column : kernel.columns) {
    key_.push_back(static_cast<std::uint64_t>(column.stride) << 1U |
                   (column.source == Column::Source::Listed ? 1U : 0U));
  }
  const auto [number, added] = numbering_.number(key_);
  if (added) {
    plan_.kernels.push_back(kernel);
    plan_.kernels.back().columns.resize(first_row.size());
    plan_.kernels.back().rows = rows;
    uses_.push_back({{first_row.begin(), first_row.end()}, std::vector<std::uint32_t>(first_row.size(), kNone)});
  }
  if (plan_.kernels[number].rows != rows) plan_.kernels[number].rows = 0;
  plan_.kernels[number].watched |= watched_;
  compare(uses_[number], first_row);

  std::vector<std::uint32_t>& stream = plan_.stream;
  stream.push_back(kFirstKernel + number);
  if (kernel.loop) stream.push_back(rows);
  stream.insert(stream.end(), first_row.begin(), first_row.end());
  stream.insert(stream.end(), lists.begin(), lists.end());
}

void PlanWriter::end_routine() { plan_.stream.push_back(kEndOfRoutine); }

void PlanWriter::compare(Uses& uses, std::span<const std::uint32_t> row) {
  const auto movement = [&](std::uint32_t column) -> std::int64_t {
    return column == kNone ? 0 : std::int64_t{row[column]} - uses.first[column];
  };
  std::map<std::pair<std::uint32_t, std::int64_t>, std::uint32_t> new_leaders;
  for (std::uint32_t column = 0; column < row.size(); ++column) {
    std::uint32_t& leader = uses.leaders[column];
    if (movement(column) == movement(leader)) continue;
    leader = new_leaders.try_emplace({leader, movement(column)}, column).first->second;
  }
}

void PlanWriter::settle(Kernel& kernel, const Uses& uses) {
  for (std::uint32_t i = 0; i < kernel.columns.size(); ++i) {
    Column& column = kernel.columns[i];
    const std::uint32_t leader = uses.leaders[i];
    if (column.source == Column::Source::Listed) {
      column.word = kernel.lists++;
    } else if (leader == kNone) {
      column.offset = uses.first[i];
    } else {
      column.source = Column::Source::Given;
      column.word = leader == i ? kernel.given_words++ : kernel.columns[leader].word;
      column.offset = std::int64_t{uses.first[i]} - uses.first[leader];
    }
  }
}

Plan PlanWriter::finish() && {
  for (std::size_t i = 0; i < uses_.size(); ++i) settle(plan_.kernels[i], uses_[i]);
  std::vector<std::uint32_t>& stream = plan_.stream;
  std::size_t from = 0;
  std::size_t to = 0;
  const auto keep = [&] { return stream[to++] = stream[from++]; };
  while (from < stream.size()) {
    plan_.routine_starts.push_back(to);
    for (std::uint32_t word = keep(); word != kEndOfRoutine; word = keep()) {
      const Kernel& kernel = plan_.kernels[word - kFirstKernel];
      const std::vector<std::uint32_t>& leaders = uses_[word - kFirstKernel].leaders;
      const std::size_t rows = kernel.loop ? keep() : 1;
      for (std::uint32_t column = 0; column < leaders.size(); ++column, ++from) {
        if (leaders[column] == column) stream[to++] = stream[from];
      }
      for (std::size_t i = 0; i < rows * kernel.lists; ++i) keep();
    }
  }
  stream.resize(to);
  stream.shrink_to_fit();
  return std::move(plan_);
}

}  // namespace sheave::codegen
