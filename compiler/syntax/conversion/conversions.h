// Converts the classes that were written for an older version of a library, in memory (specification 18.8.2).
#pragma once

#include "compiler/syntax/conversion/names.h"
#include "compiler/syntax/version.h"

namespace sheave::syntax {

/// What conversion needs of the Library.
class Shelf {
 public:
  struct Outdated {
    const Class* library;            ///< As it was parsed.
    std::vector<std::size_t> steps;  ///< See Manifest::steps_from.
  };

  virtual const Class* top_level(Symbol name) = 0;
  virtual const Class* stored_member(const Class& package, Symbol name) = 0;
  /// The libraries of which a top-level class uses a version that they have rules for.
  virtual std::vector<Outdated> outdated_uses(Symbol user) = 0;
  /// The file that a library means by a script's address or relative path.
  virtual std::string script_path(const Class& library, const std::string& script) = 0;

 protected:
  ~Shelf() = default;
};

class Conversions final : private ClassSource {
 public:
  Conversions(ParseContext& context, Sources& sources, Shelf& shelf)
      : context_(context), sources_(sources), shelf_(shelf) {}

  /// What to hand out for a class that has a file of its own. Its body is converted, if need be, on first use.
  const Class& adopt(const Class& parsed, Path path);
  /// The reverse. Any other class is itself.
  const Class& as_parsed(const Class& definition) const;
  /// Those of one of a library's conversion_entries().
  const ConversionRules& rules_of(const Class& library, std::size_t entry) {
    return stage_for(library, *conversion_entries(library)[entry].modification).rules;
  }

 private:
  /// The rules for one step from version to version.
  struct Stage {
    explicit Stage(ClassSource& source) : names(rules, source) {}
    ConversionRules rules;
    OldNames names;
  };
  struct File {
    Path path;
    std::vector<const Class*> texts;  ///< As parsed, and then after each of its stages, once those are known.
  };

  Filed find(const ConversionRules& rules, const Class* package, Symbol name) override;
  const std::vector<Stage*>& stages_of(Symbol user);
  Stage& stage_for(const Class& library, const Modification& from);
  const std::vector<const Class*>& texts_of(const Class& loaded);

  ParseContext& context_;
  Sources& sources_;
  Shelf& shelf_;
  std::unordered_map<const Class*, File> files_;
  std::unordered_map<const Modification*, Stage> stages_;  ///< By their `from` annotations.
  std::unordered_map<Symbol, std::vector<Stage*>> users_;
};

}  // namespace sheave::syntax
