#include "compiler/typing/resources.h"

#include <filesystem>

#include "base/address.h"
#include "base/files.h"
#include "compiler/syntax/library.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {

std::string resolve_resource(const Context& cx, std::string_view address) {
  const std::optional<std::string> name = library_of_address(address);
  const syntax::Class* library = name ? cx.typer.library.top_level(Symbol(*name)) : nullptr;
  if (name && !library) {
    throw Error(Code::UnknownName, cx.place(), "the address '{}' names the library '{}', which is not found", address,
                *name);
  }
  return path_of_address(address, library ? cx.typer.library.folder_of(*library) : "");
}

Value Resources::load(const Context& cx, Value address) {
  if (const Value known = cx.typer.evaluation.attempt(address)) {
    const Value path = cx.build.string(resolve_resource(cx, *known->text));
    cx.typer.evaluation.externals().add_resource(*path->text);
    return path;
  }
  return cx.build.call(&resolver(cx), Values{address}, address->type);
}

void Resources::note_literal(const Context& cx, std::string_view text) {
  if (library_of_address(text) && addresses_.insert(text).second && resolver_) carry(cx, text);
}

/// A literal may be only the beginning of an address. If it names a folder, all that is in there is carried, and
/// otherwise all whose names begin as it ends.
void Resources::carry(const Context& cx, std::string_view address) {
  const auto folders = cx.typer.library.top_level_folders();
  const auto found = folders.find(*library_of_address(address));
  if (found == folders.end()) return;
  const std::string path = path_of_address(address, found->second);
  if (is_folder(path)) return cx.typer.evaluation.externals().add_resource(path);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent_path(path), ignored)) {
    if (entry.path().string().starts_with(path)) cx.typer.evaluation.externals().add_resource(entry.path());
  }
}

/// A call of the runtime's ModelicaResolveAddress, with the folders of the libraries as they are now.
const ir::Function& Resources::resolver(const Context& cx) {
  if (resolver_) return *resolver_;
  const ir::Type* text = cx.build.type(ir::TypeKind::String);
  const Value address = cx.build.new_local(Symbol("address"), text), path = cx.build.new_local(Symbol("path"), text);
  Values libraries;
  for (const auto& [name, folder] : cx.typer.library.top_level_folders())
    libraries.push_back(cx.build.string(name + '=' + folder));
  Callee& made = *cx.build.arena().make<Callee>();
  made.name = Symbol("resolveAddress");
  made.place = cx.place();
  made.stage = Callee::Stage::Defined;
  made.inputs = {{address->local}};
  made.outputs = {{path->local}};
  made.creation_order = {path->local};
  made.external = {.symbol = "ModelicaResolveAddress",
                   .result = path->local,
                   .arguments = {address, cx.build.array(text, libraries), cx.build.integer(std::ssize(libraries))}};
  cx.typer.evaluation.declare(made);
  for (const std::string_view literal : addresses_) carry(cx, literal);
  return *(resolver_ = &made);
}

}  // namespace sheave::typing
