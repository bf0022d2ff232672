#include "compiler/lsp/completion.h"

#include <algorithm>

#include "compiler/lsp/cursor.h"
#include "compiler/syntax/library.h"
#include "compiler/typing/builtins.h"

namespace sheave::lsp {
namespace {

using Kind = Meaning::Kind;
using Spot = Cursor::Spot;

/// The class, the section and the loops around a place.
struct Surroundings {
  Surroundings(Snapshot& snapshot, Place place) {
    for (instance::Class* type : snapshot.classes()) {
      if (type->definition().range().holds(place)) lexical = type;
    }
    snapshot.attempt([&] {
      while (const syntax::Class* inner = lexical != nullptr ? inner_class(place) : nullptr)
        lexical = &snapshot.nested(*lexical, *inner);
      if (lexical == nullptr) return;
      for (const syntax::Section& section : lexical->definition().body().sections) {
        in_section |= syntax::TextRange{section.place, section.end}.holds(place);
        add_iterators(section.clauses, place);
      }
    });
  }

  const syntax::Class* inner_class(Place place) const {
    for (const syntax::Element* element : lexical->definition().body().elements) {
      const auto* inner = element->get_if<syntax::Class>();
      if (inner == nullptr || !inner->range().holds(place)) continue;
      if (inner->form == syntax::ClassForm::Long || inner->form == syntax::ClassForm::Extends) return inner;
    }
    return nullptr;
  }

  void add_iterators(syntax::Clauses clauses, Place place) {
    for (const syntax::Clause* clause : clauses) {
      if (!syntax::TextRange{clause->place, clause->end}.holds(place)) continue;
      syntax::List<syntax::Branch> branches;
      if (const auto* choice = clause->get_if<syntax::IfClause>()) branches = choice->branches;
      if (const auto* when = clause->get_if<syntax::WhenClause>()) branches = when->branches;
      for (const syntax::Branch& branch : branches) add_iterators(branch.body, place);
      if (const auto* repetition = clause->get_if<syntax::WhileClause>()) add_iterators(repetition->body, place);
      if (const auto* loop = clause->get_if<syntax::ForClause>()) {
        iterators.insert(iterators.end(), loop->indices.begin(), loop->indices.end());
        add_iterators(loop->body, place);
      }
    }
  }

  instance::Class* lexical = nullptr;
  bool in_section = false;
  std::vector<syntax::ForIndex> iterators;
};

Namespace after(const Path& path, Namespace in) {
  if (path.global) in = in.top_level();
  for (const Symbol part : path.parts) in = in.members(in.find(part));
  return in;
}

bool is_public(const Meaning& meaning) { return meaning.element == nullptr || !meaning.element->is_protected; }

class Completer {
 public:
  Completer(Snapshot& snapshot, const Cursor& cursor, const Surroundings& around)
      : snapshot_(snapshot), cursor_(cursor), around_(around), here_(snapshot, around.lexical, around.iterators) {}

  std::vector<Offer> run() && {
    Spot spot = cursor_.spot;
    const bool is_qualified = cursor_.qualifier.global || !cursor_.qualifier.parts.empty();
    const bool takes_keywords = !is_qualified && (spot == Spot::ItemStart || spot == Spot::Keyword ||
                                                  spot == Spot::Expression || spot == Spot::ClassName);
    if (spot == Spot::ItemStart) spot = around_.in_section ? Spot::Expression : Spot::ClassName;
    if (spot == Spot::Modifier) add_modifiers();
    if (spot == Spot::Redeclared) {
      add(after(cursor_.owner, here_),
          [](const Meaning& meaning) { return meaning.kind == Kind::Class && meaning.element->replaceable; });
    }
    if (spot == Spot::Argument && !is_qualified) add_arguments();
    if (spot == Spot::Import || spot == Spot::ClassName) add_classes(spot == Spot::Import ? here_.top_level() : here_);
    if (spot == Spot::Connector) add_connectors();
    if (spot == Spot::Expression && !is_qualified) add_literals();
    if (spot == Spot::Expression || spot == Spot::Argument) add_operands(is_qualified);
    if (takes_keywords) {
      for (std::string& keyword : syntax::keywords()) offers_.push_back({std::move(keyword), Sort::Keyword});
    }
    return std::move(offers_);
  }

 private:
  void add(const Namespace& in, FunctionRef<bool(const Meaning&)> fits, bool takes_value = false) {
    const std::vector<Symbol> libraries = snapshot_.library().top_level_names();
    for (const Symbol name : in.names()) {
      if (takes_value && std::ranges::count(cursor_.given, name) > 0) continue;
      // To describe the libraries would be to read them all.
      if (in.holder() == nullptr && std::ranges::count(libraries, name) > 0 && !is_in_file(name)) {
        if (fits({Kind::Class})) offers_.push_back({name.str(), Sort::Package});
        continue;
      }
      const Meaning meaning = in.find(name);
      bool is_offered = false;
      snapshot_.attempt(
          [&] { is_offered = meaning && (in.holder() == nullptr || is_public(meaning)) && fits(meaning); });
      if (!is_offered) continue;
      const bool has_members =
          meaning.kind == Kind::Class || (meaning.component != nullptr && !meaning.component->is_leaf());
      offers_.push_back({name.str(), sort_of(meaning), summarise(snapshot_, meaning),
                         takes_value && !has_members && is_valued(meaning)});
    }
  }

  bool is_in_file(Symbol name) const {
    return std::ranges::any_of(snapshot_.library().source_classes(),
                               [&](const auto& source) { return source.path[0] == name; });
  }

  /// Whether a modifier of it more likely gives a value than attributes.
  static bool is_valued(const Meaning& meaning) {
    if (meaning.kind != Kind::Component) return true;
    const auto& written = meaning.element->as<syntax::Component>();
    return written.variability >= syntax::Variability::Parameter || written.causality == syntax::Causality::Input;
  }

  Sort sort_of(const Meaning& meaning) const {
    bool is_connector = false;
    if (meaning.kind == Kind::Component && meaning.type != nullptr)
      snapshot_.attempt([&] { is_connector = meaning.type->is_connector(); });
    if (is_connector) return Sort::Connector;
    if (meaning.element != nullptr) return lsp::sort_of(*meaning.element);
    return meaning.kind == Kind::Literal     ? Sort::Literal
           : meaning.kind == Kind::Attribute ? Sort::Parameter
                                             : Sort::Variable;
  }

  void add_modifiers() {
    add(
        after(cursor_.qualifier, after(cursor_.owner, here_)),
        [](const Meaning& meaning) {
          if (meaning.kind == Kind::Class) return meaning.element->replaceable;
          if (meaning.kind != Kind::Component) return meaning.kind == Kind::Attribute;
          return !meaning.element->outer && (meaning.component == nullptr || !meaning.component->is_final());
        },
        true);
    std::vector<Offer> others;
    std::ranges::remove_copy_if(offers_, std::back_inserter(others), &Offer::takes_value);
    std::erase_if(offers_, [](const Offer& offer) { return !offer.takes_value; });
    offers_.insert(offers_.end(), others.begin(), others.end());
  }

  void add_arguments() {
    const Namespace function = after(cursor_.owner, here_);
    add(
        function,
        [&](const Meaning& meaning) {
          if (meaning.kind != Kind::Component) return false;
          return function.holder()->type->is_record() ||
                 meaning.element->as<syntax::Component>().causality == syntax::Causality::Input;
        },
        true);
    for (Offer& offer : offers_) offer.takes_value = true;
  }

  void add_classes(const Namespace& start) {
    const bool imports = cursor_.spot == Spot::Import;
    add(after(cursor_.qualifier, start), [&](const Meaning& meaning) {
      return meaning.kind == Kind::Class || (imports && meaning.kind != Kind::Attribute);
    });
  }

  /// A connection reaches the class's own connectors, and those of its components (specification 9.1).
  void add_connectors() {
    const Namespace in = after(cursor_.qualifier, here_);
    add(in, [&](const Meaning& meaning) {
      if (meaning.kind != Kind::Component || meaning.type == nullptr) return false;
      if (meaning.type->is_connector()) return true;
      if (in.holder() == nullptr) return meaning.type->is_model();
      return in.holder()->type->kind() == syntax::ClassKind::ExpandableConnector;
    });
  }

  /// Of the enumeration that is to get a value.
  void add_literals() {
    const Namespace valued = after(cursor_.valued, here_);
    if (valued.holder() == nullptr) return;
    Meaning target = *valued.holder();
    if (target.kind == Kind::Attribute && target.declared.name.str() == "stateSelect")
      target = here_.find(Symbol("StateSelect"));
    if (target.type == nullptr) return;
    instance::Class& type = *target.type;
    const std::size_t first = offers_.size();
    add(here_.members(meaning_of(type)), [](const Meaning& meaning) { return meaning.kind == Kind::Literal; });
    if (offers_.size() == first) return;
    const std::string prefix = shortest_name(type) + '.';
    for (std::size_t i = first; i < offers_.size(); ++i) offers_[i].name.insert(0, prefix);
  }

  /// The last parts of its full name that are enough to find it from here.
  std::string shortest_name(const instance::Class& type) const {
    std::string name = type.full_name();
    Path path;
    for (std::size_t end = name.size(), dot = 0; (dot = name.rfind('.', end - 1)) != std::string::npos; end = dot) {
      path.parts.insert(path.parts.begin(), Symbol(std::string_view(name).substr(dot + 1, end - dot - 1)));
      const Namespace found = after(path, here_);
      const instance::Class* same = found.holder() != nullptr ? found.holder()->type : nullptr;
      if (same != nullptr && &same->definition() == &type.definition()) return name.substr(dot + 1);
    }
    return name;
  }

  void add_operands(bool is_qualified) {
    const Namespace in = after(cursor_.qualifier, here_);
    const bool in_component = in.holder() != nullptr && in.holder()->kind == Kind::Component;
    add(in, [&](const Meaning& meaning) {
      if (in_component)
        return meaning.kind == Kind::Component || (meaning.kind == Kind::Class && meaning.type->is_function());
      return meaning.kind != Kind::Attribute;
    });
    if (is_qualified) return;
    offers_.push_back({"time", Sort::Variable, {.declaration = "Real time", .unit = "s"}});
    for (std::string& name : typing::builtin_names()) {
      if (std::ranges::count(offers_, name, &Offer::name) == 0) offers_.push_back({std::move(name), Sort::Function});
    }
  }

  Snapshot& snapshot_;
  const Cursor& cursor_;
  const Surroundings& around_;
  Namespace here_;
  std::vector<Offer> offers_;
};

}  // namespace

std::vector<Offer> complete(Workspace workspace, const std::string& path, Position position) {
  const SourceFile file{.text = workspace.text_of(path)};
  const std::optional<Cursor> cursor = read_cursor(file, static_cast<std::uint32_t>(Lines(file.text).offset(position)));
  if (!cursor) return {};
  // Half a name may parse, and then spoil its class, as in `extends Modelica.Ic`, or run on into the next line. A
  // character that is no token makes the parser leave the item out.
  workspace.settings.unsaved[path] = std::string(file.text).insert(cursor->word_offset, "$");
  Snapshot snapshot(workspace, path, syntax::KeptAnnotations::Meaningful);
  const Surroundings around(snapshot, {snapshot.file().start.offset + cursor->word_offset});
  return Completer(snapshot, *cursor, around).run();
}

}  // namespace sheave::lsp
