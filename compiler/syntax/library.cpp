#include "compiler/syntax/library.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/address.h"
#include "base/files.h"
#include "compiler/support/stopwatch.h"
#include "compiler/syntax/conversion/conversions.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/storage.h"
#include "compiler/syntax/version.h"

namespace sheave::syntax {
namespace {

Path enclosing_path(const StoredDefinition& stored) {
  Path path;
  for (const Identifier& part : stored.within.value_or(Name{}).parts) path.push_back(part.name);
  return path;
}

Path child_path(Path path, Symbol name) {
  path.push_back(name);
  return path;
}

bool holds_class(const Stored& stored) { return !stored.is_folder || is_file(stored.file()); }

const Element* declared_in_text(const Class& parent, Symbol name) {
  for (const Element* element : parent.body().elements) {
    if (element->name == name) return element;
  }
  return nullptr;
}

}  // namespace

struct Library::State final : Shelf {
  struct Member {
    Stored stored;
    const Class* definition = nullptr;  ///< Null until it is loaded.
  };

  /// A class with members outside its own text.
  struct Package {
    Path path;
    std::string folder;  ///< Empty if its only such members are sources.
    bool listed = false;
    std::vector<Symbol> names;
    std::unordered_map<Symbol, Member> members;
  };

  /// A source's class that is within a package, which may be among the sources that follow.
  struct Orphan {
    Name within;
    const Class* definition;
    std::string path;
  };

  State(Sources& all, Diagnostics& diagnostics, LibraryOptions given)
      : sources(all), options(std::move(given)), context{diagnostics, options.annotations, options.tolerant} {}

  const SourceFile& read(const std::string& path) {
    const auto unsaved = options.unsaved.empty() ? options.unsaved.end() : options.unsaved.find(real_path(path));
    return unsaved != options.unsaved.end() ? sources.add(path, unsaved->second) : sources.read(path);
  }

  StoredDefinition parse(const std::string& path, Bodies bodies) {
    const Stopwatch stopwatch(context.seconds);
    return adopted(parse_file(context, read(path), bodies));
  }

  /// A text that is being written is shown as it is.
  StoredDefinition adopted(StoredDefinition file) {
    if (options.tolerant) return file;
    for (const Class*& definition : file.classes)
      definition = &conversions.adopt(*definition, child_path(enclosing_path(file), definition->name));
    return file;
  }

  /// Loads the class that `stored` must hold as a member of `enclosing`.
  const Class* load(const Stored& stored, const Path& enclosing) {
    const StoredDefinition file = parse(stored.file(), Bodies::OnFirstUse);
    const Place start = sources.files().back().start;
    if (file.classes.size() != 1 || file.classes[0]->name != stored.name) {
      const auto stranger = std::find_if(file.classes.begin(), file.classes.end(),
                                         [&](const Class* definition) { return definition->name != stored.name; });
      throw Error(Code::LibraryLayout, stranger != file.classes.end() ? (*stranger)->place : start,
                  "this file must hold one class, named '{}' like the {}", stored.name,
                  stored.is_folder ? "folder" : "file");
    }
    if (enclosing_path(file) != enclosing) {
      const Place written = file.within.value_or(Name{}).place();
      throw Error(Code::LibraryLayout, written ? written : start,
                  "this file must begin with 'within{}{};', as it is {}", enclosing.empty() ? "" : " ",
                  dotted(enclosing),
                  enclosing.empty() ? "used as a library of its own" : "stored in that package's folder");
    }
    if (stored.is_folder) add_folder(*file.classes[0], enclosing, stored.path);
    return file.classes[0];
  }

  void add_folder(const Class& package, const Path& enclosing, const std::string& folder) {
    packages[&package] = {child_path(enclosing, package.name), folder};
  }

  /// Null if `definition` has no members outside its text.
  Package* package_of(const Class& definition) {
    const auto found = packages.find(&definition);
    if (found == packages.end()) return nullptr;
    if (!found->second.listed) list(definition, found->second);
    return &found->second;
  }

  void list(const Class& definition, Package& package) {
    package.names.clear();
    package.members.clear();
    for (Stored& stored : package.folder.empty() ? std::vector<Stored>{} : list_stored(package.folder)) {
      if (!stored.version.empty() || !holds_class(stored)) continue;
      const Symbol name(stored.name);
      if (package.members.contains(name)) {
        throw Error(Code::LibraryLayout, definition.place,
                    "'{0}' is stored both as the folder '{0}' and as '{0}.mo' in '{1}'; remove one", stored.name,
                    package.folder);
      }
      package.names.push_back(name);
      package.members[name] = {std::move(stored)};
    }
    if (!package.names.empty() && definition.form != ClassForm::Long && definition.form != ClassForm::Extends) {
      throw Error(Code::LibraryLayout, definition.place, "'{}' is defined with '=', so its folder can hold no classes",
                  definition.name.str());
    }
    for (const Element* element : conversions.as_parsed(definition).body().elements) {
      const auto twin = package.members.find(element->name);
      if (twin == package.members.end()) continue;
      throw Error(Code::DuplicateName, element->place, "'{}' is declared here and also stored as '{}'; remove one",
                  element->name.str(), twin->second.stored.path);
    }
    package.listed = true;
  }

  void add_source(const StoredDefinition& file, const std::string& path, bool is_package) {
    has_new_sources = true;
    const Path enclosing = enclosing_path(file);
    if (is_package && file.classes.size() != 1) {
      throw Error(Code::LibraryLayout, sources.files().back().start, "a package.mo must hold exactly one class");
    }
    for (const Class* definition : file.classes) {
      if (is_package) add_folder(*definition, enclosing, path);
      source_classes.push_back({child_path(enclosing, definition->name), definition});
      note_loaded(*definition);
      if (!enclosing.empty()) {
        orphans.push_back({*file.within, definition, path});
      } else if (const auto [first, added] = top.emplace(definition->name, definition); !added) {
        throw Error(Code::DuplicateName, definition->place, "'{}' is defined twice in the sources",
                    definition->name.str())
            .note(first->second->place, "the first definition is here");
      }
    }
  }

  /// The library that is stored around an orphan, if there is one, comes before those on the search path.
  void load_surroundings(const Orphan& orphan) {
    const Symbol root = orphan.within.parts.front().name;
    if (orphan.path.empty() || top.contains(root)) return;
    std::string folder = orphan.path;
    for (std::size_t level = 0; level < orphan.within.parts.size(); ++level) {
      folder = parent_path(folder);
      if (!is_file(folder + "/package.mo")) return;
    }
    const StoredDefinition file = parse(folder + "/package.mo", Bodies::OnFirstUse);
    if (file.classes.size() != 1 || file.classes[0]->name != root || !enclosing_path(file).empty()) return;
    add_folder(*file.classes[0], {}, folder);
    top[root] = file.classes[0];
    note_loaded(*file.classes[0]);
  }

  void adopt(const Orphan& orphan) {
    const Class* parent = nullptr;
    Path path;
    for (const Identifier& part : orphan.within.parts) {
      parent = parent == nullptr ? top_level(part.name) : member(*parent, part.name);
      path.push_back(part.name);
      if (parent != nullptr) continue;
      throw Error(Code::LibraryLayout, part.place,
                  "this file is within '{}', which was not found; give that package as a source, or its folder's "
                  "parent with -L",
                  dotted(path));
    }
    const Symbol name = orphan.definition->name;
    if (const Element* twin = declared_in_text(*parent, name)) {
      throw Error(Code::DuplicateName, orphan.definition->place, "'{}' already has a member '{}'", dotted(path),
                  name.str())
          .note(twin->place, "it is declared here");
    }
    packages.try_emplace(parent, Package{path});
    Package& package = *package_of(*parent);
    if (!package.members.contains(name)) package.names.push_back(name);
    package.members[name].definition = orphan.definition;
  }

  void adopt_orphans() {
    std::multimap<std::size_t, Orphan> by_depth;
    for (Orphan& orphan : std::exchange(orphans, {})) by_depth.emplace(orphan.within.parts.size(), std::move(orphan));
    for (const auto& [depth, orphan] : by_depth) load_surroundings(orphan);
    for (const auto& [depth, orphan] : by_depth) adopt(orphan);
  }

  /// The libraries of the search path and then Sheave's own, in order.
  const std::vector<Stored>& libraries() {
    if (libraries_listed) return stored_libraries;
    libraries_listed = true;
    for (const std::string& folder : options.search_path) {
      for (Stored& stored : list_libraries(folder)) {
        if (stored.name != kServices || options.stdlib.empty()) stored_libraries.push_back(std::move(stored));
      }
    }
    for (Stored& stored : list_stored(options.stdlib)) stored_libraries.push_back(std::move(stored));
    return stored_libraries;
  }

  /// What the first `uses` annotation among the classes at the top asks of a library (specification 18.8.2), or null.
  const Manifest::Use* first_use(Symbol name) const {
    const Manifest::Use* found = nullptr;
    for (const Class* user : loaded) {
      for (const Manifest::Use& use : manifests.at(user).uses) {
        if (name == use.library && (found == nullptr || found->version.empty())) found = &use;
      }
    }
    return found;
  }

  void note_loaded(const Class& definition, const std::string& version_in_name = {}) {
    manifests.try_emplace(&definition, conversions.as_parsed(definition), version_in_name);
    loaded.push_back(&definition);
  }

  /// The first folder that has the version wanted, or one that can stand for it, decides (13.3). If none has, it is the
  /// first library of the same major version, or else the first. In one folder, the newest comes first.
  const Stored* choose(Symbol name, const Manifest::Use* wanted) {
    std::vector<const Stored*> candidates;
    for (const Stored& stored : libraries()) {
      if (name == stored.name && holds_class(stored)) candidates.push_back(&stored);
    }
    if (candidates.empty()) return nullptr;
    const Stored* best = candidates.front();
    if (wanted == nullptr || wanted->version.empty() || candidates.size() == 1) return best;
    Fit best_fit = Fit::Other;
    for (const Stored* stored : candidates) {
      const bool in_later_folder = parent_path(stored->path) != parent_path(best->path);
      if (best_fit == Fit::Exact || (best_fit == Fit::NeedsNoConversion && in_later_folder)) break;
      const std::optional<Manifest> manifest = Manifest::read(*stored);
      // One that cannot be read goes by its name, so that its faults are reported if it is the one wanted.
      const Fit by_name = compare_versions(stored->version, wanted->version) == 0 ? Fit::Exact : Fit::Other;
      const Fit fit = manifest ? manifest->fit(wanted->version) : by_name;
      if (fit > best_fit) std::tie(best, best_fit) = std::pair(stored, fit);
    }
    return best;
  }

  /// Holds each `uses` to the library that is loaded, whichever of the two came first, and warns once for a version.
  void check_versions() {
    for (const Class* user : loaded) {
      for (const Manifest::Use& use : manifests.at(user).uses) {
        const auto found = top.find(Symbol(use.library));
        if (use.version.empty() || found == top.end() || use.library == kServices) continue;
        if (checked_versions.emplace(use.library, use.version).second) check_version(manifests.at(found->second), use);
      }
    }
  }

  void check_version(const Manifest& library, const Manifest::Use& use) const {
    const Fit fit = library.fit(use.version);
    if (fit >= Fit::NeedsNoConversion || !library.steps_from(use.version).empty()) return;
    std::string found = library.version.empty() ? "the one found has no version" : library.version + " was found";
    if (!library.version.empty() && fit != Fit::SameMajor) found += "; it has no rules for converting from that one";
    context.diagnostics.warning(
        Error(Code::LibraryLayout, use.place, "this needs version {} of '{}', but {}", use.version, library.name, found)
            .note(library.place, "the library that is used"));
  }

  /// A library that needs no conversion is not loaded for this.
  std::vector<Outdated> outdated_uses(Symbol user) override {
    std::vector<Outdated> found;
    const Class* definition = top_level(user);
    if (definition == nullptr) return found;
    for (const Manifest::Use& use : std::vector(manifests.at(definition).uses)) {
      const Symbol name(use.library);
      if (use.version.empty() || use.library == kServices) continue;
      const Stored* stored = top.contains(name) ? nullptr : choose(name, first_use(name));
      const std::optional<Manifest> manifest = top.contains(name)  ? manifests.at(top.at(name))
                                               : stored != nullptr ? Manifest::read(*stored)
                                                                   : std::nullopt;
      if (manifest && !manifest->steps_from(use.version).empty())
        found.push_back({&conversions.as_parsed(*top_level(name)), manifest->steps_from(use.version)});
    }
    return found;
  }

  std::string script_path(const Class& library, const std::string& script) override {
    const std::optional<std::string> named = library_of_address(script);
    const Class* holder = named ? top_level(Symbol(*named)) : &library;
    if (holder == nullptr) return script;
    const std::string folder = real_path(parent_path(sources.file_of(holder->place)->path));
    return named || script.starts_with('/') ? path_of_address(script, folder) : folder + '/' + script;
  }

  const Class* top_level(Symbol name) override {
    if (!orphans.empty()) adopt_orphans();
    if (std::exchange(has_new_sources, false)) check_versions();
    const auto known = top.find(name);
    const bool overruled = name == kServices && !options.stdlib.empty() && !std::exchange(services_loaded, true);
    if (known != top.end() && !overruled) return known->second;
    if (const Stored* stored = choose(name, first_use(name))) {
      const Class* library = top[name] = load(*stored, {});
      note_loaded(*library, stored->version);
      check_versions();
      return library;
    }
    return known != top.end() ? known->second : nullptr;
  }

  const Class* stored_member(const Class& parent, Symbol name) override {
    Package* package = package_of(parent);
    if (package == nullptr) return nullptr;
    const auto found = package->members.find(name);
    if (found == package->members.end()) return nullptr;
    Member& entry = found->second;
    if (entry.definition == nullptr) entry.definition = load(entry.stored, package->path);
    return entry.definition;
  }

  const Class* member(const Class& parent, Symbol name) {
    const Element* element = declared_in_text(parent, name);
    return element != nullptr ? element->get_if<Class>() : stored_member(parent, name);
  }

  const SourceFile& add_text(std::string name, std::string text) {
    const SourceFile& file = sources.add(std::move(name), std::move(text));
    texts.insert(&file);
    return file;
  }

  /// The specification has each tool supply this library (13.3).
  static constexpr std::string_view kServices = "ModelicaServices";

  Sources& sources;
  LibraryOptions options;
  ParseContext context;
  Conversions conversions{context, sources, *this};
  std::vector<SourceClass> source_classes;
  std::vector<const Class*> loaded;  ///< The sources' classes and the libraries, in order.
  std::vector<Orphan> orphans;
  std::unordered_set<std::string> source_paths;
  std::unordered_set<const SourceFile*> texts;
  std::unordered_map<Symbol, const Class*> top;
  std::unordered_map<const Class*, Package> packages;
  std::vector<Stored> stored_libraries;
  std::unordered_map<const Class*, Manifest> manifests;  ///< Of those that are `loaded`.
  std::set<std::pair<std::string, std::string>> checked_versions;
  bool has_new_sources = false;
  bool libraries_listed = false;
  bool services_loaded = false;
};

Library::Library(Sources& sources, Diagnostics& diagnostics, LibraryOptions options)
    : state_(std::make_unique<State>(sources, diagnostics, std::move(options))) {}

Library::~Library() = default;

void Library::add_source(const std::string& path) {
  std::string source = path;
  while (source.size() > 1 && source.ends_with('/')) source.pop_back();
  if ((source == "package.mo" || source.ends_with("/package.mo")) && is_file(source)) source = parent_path(source);
  if (!state_->source_paths.insert(real_path(source)).second) return;
  const Stored stored = stored_at(source, is_folder(source));
  if (!holds_class(stored)) {
    throw Error(Code::File, {},
                "the folder '{}' is not a package, as it has no package.mo; to search it for classes use -L", path);
  }
  state_->add_source(state_->parse(stored.file(), Bodies::Now), source, stored.is_folder);
}

void Library::add_text(std::string name, std::string text) {
  const SourceFile& file = state_->add_text(std::move(name), std::move(text));
  state_->add_source(state_->adopted(parse_file(state_->context, file, Bodies::Now)), {}, false);
}

const std::vector<Library::SourceClass>& Library::source_classes() const { return state_->source_classes; }

const Class* Library::top_level(Symbol name) { return state_->top_level(name); }

std::vector<Symbol> Library::top_level_names() {
  std::vector<Symbol> names;
  for (const SourceClass& source : state_->source_classes) names.push_back(source.path.front());
  for (const Stored& stored : state_->libraries()) {
    if (holds_class(stored)) names.emplace_back(stored.name);
  }
  return names;
}

std::map<std::string, std::string> Library::top_level_folders() {
  std::map<std::string, std::string> folders;
  for (const Symbol name : top_level_names()) {
    if (const auto loaded = state_->top.find(name); loaded != state_->top.end()) {
      folders[name.str()] = folder_of(*loaded->second);
    } else if (const Stored* stored = state_->choose(name, state_->first_use(name))) {
      folders[name.str()] = real_path(parent_path(stored->file()));
    }
  }
  return folders;
}

std::string Library::install_command(Symbol name) const {
  const Manifest::Use* use = state_->first_use(name);
  if (state_->top.contains(name)) return {};
  if (!known_libraries(state_->options.stdlib).contains(name.str()))
    return use != nullptr ? "sheave install GIT_URL" : "";
  const bool has_version = use != nullptr && is_release(use->version);
  return "sheave install " + name.str() + (has_version ? '@' + use->version : "");
}

std::string Library::older_version_with(Symbol library, const std::string& class_name, Symbol element) {
  const auto loaded = state_->top.find(library);
  if (loaded == state_->top.end() || !state_->manifests.contains(loaded->second) ||
      state_->first_use(library) != nullptr)
    return {};
  const Class& definition = state_->conversions.as_parsed(*loaded->second);
  std::string newest;
  for (const Manifest::Step& step : std::vector(state_->manifests.at(loaded->second).steps)) {
    if (!newest.empty() && std::is_lteq(compare_versions(step.from, newest))) continue;
    try {
      if (state_->conversions.rules_of(definition, step.entry).knows(class_name, element)) newest = step.from;
    } catch (const Error&) {
      return {};  // A broken script is not what the user is being told about.
    }
  }
  return newest;
}

std::vector<std::string> Library::installed_names(Symbol name) {
  std::vector<std::pair<std::string, const Class*>> classes;
  for (const Stored& stored : list_stored(state_->options.stdlib)) {
    const Class* library = stored.name == State::kServices ? nullptr : top_level(Symbol(stored.name));
    if (library != nullptr) classes.emplace_back(stored.name, library);
  }
  std::vector<std::string> found;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const auto [path, holder] = classes[i];
    for (const EnumerationLiteral& literal : holder->body().literals) {
      if (literal.name == name) found.push_back(path + '.' + name.str());
    }
    if (holder->class_kind != ClassKind::Package) continue;
    for (const Element* element : holder->body().elements) {
      if (element->kind == ElementKind::Component && element->name == name) found.push_back(path + '.' + name.str());
    }
    for (const Symbol each : member_names(*holder)) {
      if (each == name) found.push_back(path + '.' + name.str());
      if (const Class* inner = member(*holder, each)) classes.emplace_back(path + '.' + each.str(), inner);
    }
  }
  return found;
}

const Class* Library::stored_member(const Class& package, Symbol name) { return state_->stored_member(package, name); }

std::span<const Symbol> Library::stored_member_names(const Class& package) {
  const State::Package* found = state_->package_of(package);
  return found != nullptr ? found->names : std::span<const Symbol>{};
}

const Class* Library::member(const Class& parent, Symbol name) { return state_->member(parent, name); }

std::vector<Symbol> Library::member_names(const Class& parent) {
  std::vector<Symbol> names;
  for (const Element* element : parent.body().elements) {
    if (element->kind == ElementKind::Class) names.push_back(element->name);
  }
  const State::Package* package = state_->package_of(parent);
  if (package == nullptr) return names;
  names.insert(names.end(), package->names.begin(), package->names.end());
  if (package->folder.empty()) return names;
  auto unordered = names.begin();
  for (const std::string& listed : read_order(package->folder)) {
    const auto found = std::find(unordered, names.end(), listed);
    if (found != names.end()) std::rotate(unordered++, found, found + 1);
  }
  return names;
}

std::string Library::file_of(const Class& definition) const {
  const SourceFile* file = state_->sources.file_of(definition.place);
  return file == nullptr || state_->texts.contains(file) ? "" : file->path;
}

std::string Library::folder_of(const Class& definition) const { return real_path(parent_path(file_of(definition))); }

const Expr& Library::parse_expression(std::string origin, std::string text) {
  return syntax::parse_expression(state_->context, state_->add_text(std::move(origin), std::move(text)));
}

const Reference& Library::parse_reference(std::string origin, std::string text) {
  const Expr& expr = parse_expression(std::move(origin), std::move(text));
  if (expr.kind != ExprKind::Reference) throw Error(Code::Syntax, expr.place, "expected a name, such as 'motor.J'");
  return expr.as<Reference>();
}

double Library::seconds() const { return state_->context.seconds; }

}  // namespace sheave::syntax
