// What is said about one class, apart from how it is shown.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/catalog.h"

namespace sheave::driver {

struct Page {
  struct Cell {
    std::string text;
    bool is_code = false;
    std::string target;  ///< The full name of the class that it stands for, if any.
  };
  struct Table {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows;
  };

  std::string name;
  std::string kind;  ///< Such as "partial model".
  std::string description;
  std::vector<Cell> bases;
  std::vector<Table> tables;  ///< None is empty, and neither is any of their columns.
  std::string info;           ///< As written: HTML or plain text.
};

/// Public members only, inherited ones too, with the values that the class's own modifiers give them.
Page describe(instance::Class& type, Catalog& catalog);

/// Whether the row in its package's table says all that there is to say, as for `type Angle = Real(unit = "rad")`.
bool is_plain_type(instance::Class& type);

}  // namespace sheave::driver
