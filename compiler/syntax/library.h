// The classes a compilation can see: its sources and the libraries on its search path (specification 13.3, 13.4).
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/tree.h"

namespace sheave::syntax {

struct LibraryOptions {
  /// Folders that hold libraries, in the order in which they are searched.
  std::vector<std::string> search_path;
  /// The folder of Sheave's own libraries. It is searched last, except for ModelicaServices.
  std::string stdlib;
  KeptAnnotations annotations = KeptAnnotations::Meaningful;
  /// Texts that are read in place of files, by the files' real paths.
  std::map<std::string, std::string> unsaved;
  /// A syntax error is not reported: what holds it is left out of the tree, and noted in ClassBody::errors. Only the
  /// body of a class that is defined with `=` still throws. This is for looking at a text that is being written, never
  /// for simulating it.
  bool tolerant = false;
};

/// Finds, parses and owns classes. Files are read on first use, so every lookup may throw an Error: a file that cannot
/// be read, a syntax error, or a file that does not hold the class that its name and place promise.
class Library {
 public:
  Library(Sources& sources, Diagnostics& diagnostics, LibraryOptions options = {});
  ~Library();

  /// Adds a .mo file, which is checked whole, or a package's folder. A source that is `within` a package stored around
  /// it brings in that package's whole library; one that is `within` another package becomes a member of it.
  void add_source(const std::string& path);
  /// Adds text as if it were the file `name`.
  void add_text(std::string name, std::string text);

  struct SourceClass {
    std::vector<Symbol> path;  ///< Its full name.
    const Class* definition;
  };
  /// The outermost classes of the sources, in order.
  const std::vector<SourceClass>& source_classes() const;

  /// The top-level class `name`, from the sources, the search path or the standard library. Null if there is none.
  const Class* top_level(Symbol name);
  /// All that top_level() would find, without loading any: for suggestions.
  std::vector<Symbol> top_level_names();
  /// The folder_of() each of those, by its name, again without loading any.
  std::map<std::string, std::string> top_level_folders();
  /// For a library that is missing: the command that fetches it. Empty unless it is well known or `uses` names it.
  std::string install_command(Symbol name) const;
  /// For an element that a library's class lacks: the newest version of the library whose conversion rules know it.
  /// Empty if there is none, or if `uses` names the library already.
  std::string older_version_with(Symbol library, const std::string& class_name, Symbol element);
  /// The full names of the classes, constants and literals called `name` in Sheave's own libraries: for suggestions.
  std::vector<std::string> installed_names(Symbol name);

  /// The class `name` that is stored in a file or folder of its own inside `package`'s folder, or null. Such classes
  /// are public members that are not among `package.body().elements`. Cheap for any class.
  const Class* stored_member(const Class& package, Symbol name);
  /// The names of those classes, without loading any.
  std::span<const Symbol> stored_member_names(const Class& package);

  /// The class `name` declared in `parent` itself, in its text or its folder, or null. Inheritance is not followed.
  const Class* member(const Class& parent, Symbol name);
  /// The names of all such classes, in the order of package.order; those it does not list follow.
  std::vector<Symbol> member_names(const Class& parent);

  /// The file that holds a class. Empty for text that is not a file.
  std::string file_of(const Class& definition) const;
  /// The absolute folder of the file that holds a class. For a library stored as a folder, that is its root, against
  /// which `modelica://Name/...` is resolved.
  std::string folder_of(const Class& definition) const;

  /// Parses text that is not in a file, such as the two halves of `--set NAME=VALUE`. `origin` stands for the file's
  /// name in messages. A class's full name is a reference without subscripts.
  const Expr& parse_expression(std::string origin, std::string text);
  const Reference& parse_reference(std::string origin, std::string text);

  /// The time spent reading and parsing so far.
  double seconds() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sheave::syntax
