#include "compiler/structure/graph/matching.h"

#include <algorithm>

namespace sheave::structure {

Index Matching::add_row(Row columns) {
  for (const Index column : columns) {
    if (column >= columns_.size()) columns_.resize(column + 1);
  }
  graph_.push_back(columns);
  column_of_.push_back(kNone);
  return rows() - 1;
}

void Matching::enable(Index column, bool enabled) {
  if (column >= columns_.size()) columns_.resize(column + 1);
  columns_[column].enabled = enabled;
}

void Matching::pair(Index row, Index column) {
  column_of_[row] = column;
  columns_[column].row = row;
}

bool Matching::take_free_column(Index row) {
  const auto free = std::find_if(graph_[row].begin(), graph_[row].end(), [&](Index column) { return is_free(column); });
  if (free != graph_[row].end()) pair(row, *free);
  return free != graph_[row].end();
}

/// A row with one free column left has no choice. This alone matches a triangular system, in linear time.
void Matching::match_forced_rows() {
  const Lists users = transpose(graph_, columns_.size());
  std::vector<Index> choices(graph_.size()), forced;
  for (Index row = 0; row < rows(); ++row) {
    for (const Index column : graph_[row]) choices[row] += is_free(column);
    if (choices[row] == 1) forced.push_back(row);
  }
  for (std::size_t next = 0; next < forced.size(); ++next) {
    const Index row = forced[next];
    if (column_of_[row] != kNone || !take_free_column(row)) continue;
    for (const Index user : users[column_of_[row]]) {
      if (--choices[user] == 1) forced.push_back(user);
    }
  }
}

void Matching::maximize() {
  match_forced_rows();
  // What a failed search reached can be of no use to a later one.
  std::vector<Index> exhausted;
  for (Index row = 0; row < rows(); ++row) {
    if (column_of_[row] != kNone || augment(row)) continue;
    for (const Index column : reached_columns_) enable(column, false);
    exhausted.insert(exhausted.end(), reached_columns_.begin(), reached_columns_.end());
  }
  for (const Index column : exhausted) enable(column);
}

bool Matching::augment(Index row) {
  ++search_;
  reached_rows_.assign(1, row);
  reached_columns_.clear();
  for (std::size_t next = 0; next < reached_rows_.size(); ++next) {
    const Index from = reached_rows_[next];
    for (const Index index : graph_[from]) {
      Column& column = columns_[index];
      if (!column.enabled || column.search == search_) continue;
      column.search = search_;
      column.reached_from = from;
      if (column.row != kNone) {
        reached_columns_.push_back(index);
        reached_rows_.push_back(column.row);
        continue;
      }
      for (Index taken = index; taken != kNone;) {
        const Index taker = columns_[taken].reached_from, released = column_of_[taker];
        pair(taker, taken);
        taken = released;
      }
      return true;
    }
  }
  return false;
}

bool Matching::is_perfect() const {
  return std::find(column_of_.begin(), column_of_.end(), kNone) == column_of_.end() &&
         std::none_of(columns_.begin(), columns_.end(), [](Column each) { return each.enabled && each.row == kNone; });
}

std::vector<Index> Matching::undetermined_columns() const {
  const Lists users = transpose(graph_, columns_.size());
  std::vector<Index> found;
  std::vector<bool> seen(graph_.size());
  for (Index column = 0; column < columns_.size(); ++column) {
    if (is_free(column)) found.push_back(column);
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Index row : users[found[next]]) {
      if (!seen[row]) found.push_back(column_of_[row]);
      seen[row] = true;
    }
  }
  return found;
}

std::vector<Index> Matching::competing_rows() const {
  std::vector<Index> found;
  std::vector<bool> seen(columns_.size());
  for (Index row = 0; row < rows(); ++row) {
    if (column_of_[row] == kNone) found.push_back(row);
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Index column : graph_[found[next]]) {
      if (!seen[column] && is_enabled(column)) found.push_back(columns_[column].row);
      seen[column] = true;
    }
  }
  return found;
}

}  // namespace sheave::structure
