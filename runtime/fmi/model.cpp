#include "runtime/fmi/model.h"

#include "runtime/serialize.h"

extern "C" const SheaveModel sheave_model;

namespace sheave::runtime::fmi {
namespace {

Model read_model() {
  const std::span bytes(sheave_model.description, sheave_model.description_size);
  Model model{sheave_model.routines, instantiation_token(bytes), deserialize(bytes)};
  for (const Reference known : model.variables.knowns) model.columns.emplace(known, model.columns.size());
  for (const Reference unknown : model.variables.unknowns) model.rows.emplace(unknown, model.rows.size());
  for (const Exposed& exposed : model.variables.all) model.has_inputs |= exposed.kind == Exposed::Kind::Input;
  return model;
}

}  // namespace

const Model& Model::linked() {
  static const Model model = read_model();
  return model;
}

}  // namespace sheave::runtime::fmi
