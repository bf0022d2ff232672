#pragma once

#include "compiler/structure/graph/graph.h"

namespace sheave::structure {

/// Pairs rows with columns. Rows and columns can be added as it goes. A column takes part only while it is enabled.
class Matching {
 public:
  Index add_row(Row columns);
  void enable(Index column, bool enabled = true);
  void pair(Index row, Index column);

  /// Extends the matching to a largest one. Of rows that compete, the earlier tend to be matched.
  void maximize();
  /// Matches a row, moving others if need be. If that is impossible, `reached_rows` and `reached_columns` are the rows
  /// that compete with it (itself first, then the nearest) and the columns, one fewer, that they compete for.
  bool augment(Index row);
  Row reached_rows() const { return reached_rows_; }
  Row reached_columns() const { return reached_columns_; }

  const Graph& graph() const { return graph_; }
  Index rows() const { return static_cast<Index>(graph_.size()); }
  Index column_of(Index row) const { return column_of_[row]; }
  Index row_of(Index column) const { return column < columns_.size() ? columns_[column].row : kNone; }
  bool is_free(Index column) const { return is_enabled(column) && columns_[column].row == kNone; }
  /// Whether every row and every enabled column is matched.
  bool is_perfect() const;

  /// The Dulmage-Mendelsohn parts of a largest matching: all the columns, and all the rows, that some largest matching
  /// leaves out. Those that this one leaves out come first, then the nearest to them.
  std::vector<Index> undetermined_columns() const;
  std::vector<Index> competing_rows() const;

 private:
  struct Column {
    Index row = kNone;
    Index reached_from = kNone;
    Index search = 0;
    bool enabled = false;
  };

  bool is_enabled(Index column) const { return column < columns_.size() && columns_[column].enabled; }
  bool take_free_column(Index row);
  void match_forced_rows();

  Graph graph_;
  std::vector<Index> column_of_;
  std::vector<Column> columns_;
  std::vector<Index> reached_rows_, reached_columns_;
  Index search_ = 0;
};

}  // namespace sheave::structure
