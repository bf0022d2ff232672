// The rules that turn a model for one version of a library into one for a later version (specification 18.8.2.1).
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/syntax/parser.h"

namespace sheave::syntax {

using Path = std::vector<Symbol>;

/// `a.b.c`
std::string dotted(std::span<const Symbol> path);

/// Each table is by the full name that a class had in the old version.
struct ConversionRules {
  struct ClassIf {
    Symbol element;
    std::string value;
    Path replacement;
  };
  struct Renaming {
    Path old_name, new_name;
  };
  struct Modifiers {
    struct Old {
      std::string name;
      const Expr* fallback = nullptr;  ///< Its default.
    };
    std::vector<Old> old;
    std::vector<std::pair<std::string, bool>> connected;  ///< The connectors that must, or must not, be connected.
    List<Argument> added;                                 ///< In these, the name `'%x%'` stands for the value of `x`.
  };
  struct Message {
    std::string element, text;  ///< The first is empty for any use of the class.
  };

  /// Adds the rules of a script, which is a list of calls. Commands that are no rules are passed over.
  void read_script(ParseContext& context, Sources& sources, const std::string& path);
  /// Adds those in an array of such calls. Throws an Error for a call with wrong arguments.
  void read(ParseContext& context, Sources& sources, const Expr& calls);

  /// The name of a class in the new version, by the longest match.
  Path new_name(const Path& old_name) const;
  /// The names that a class of the new version may have had.
  std::vector<std::string> old_names(const Path& new_name) const;
  /// Whether a class had an element of this name that a rule converts, itself or in part.
  bool knows(const std::string& class_name, Symbol element) const;

  std::string library;
  std::map<std::string, Path> classes;
  std::multimap<std::string, std::string> origins;  ///< The reverse of `classes`.
  std::multimap<std::string, ClassIf> conditional_classes;
  std::multimap<std::string, Renaming> elements;
  std::multimap<std::string, Modifiers> modifiers;
  std::multimap<std::string, Message> messages;
};

/// The entries of a table that have this key.
template <class Rule>
std::vector<const Rule*> entries(const std::multimap<std::string, Rule>& table, const std::string& key) {
  std::vector<const Rule*> found;
  for (auto [entry, last] = table.equal_range(key); entry != last; ++entry) found.push_back(&entry->second);
  return found;
}

}  // namespace sheave::syntax
