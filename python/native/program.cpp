#include "python/native/program.h"

#include "compiler/external/bundle.h"
#include "runtime/serialize.h"

namespace sheave::python {

std::pair<Status, std::unique_ptr<Program>> Program::compile(driver::Request request, MessageSink& messages) {
  auto program = std::make_unique<Program>();
  auto compilation = std::make_unique<driver::Compilation>(std::move(request), messages);
  const Status status = compilation->attempt([&] {
    driver::Analysis analysis = compilation->analyze({.tunable = true, .flows = true});
    external::Externals& externals = compilation->externals();
    codegen::Object object = codegen::compile_object(analysis.system, compilation->sources(), externals);
    program->parcel_.objects = std::move(object.files);
    program->externals_ = std::move(object.externals);
    for (const ir::Function* function : program->externals_)
      program->parcel_.symbols.push_back(externals.symbol(*function));
    std::vector<void*> addresses;
    for (const ir::Function* function : program->externals_) addresses.push_back(externals.address(*function));
    program->load(addresses);
  });
  if (status != Status::Done) return {status, nullptr};
  if (!program->externals_.empty()) program->compilation_ = std::move(compilation);
  return {status, std::move(program)};
}

std::unique_ptr<Program> Program::unpack(Parcel parcel) {
  auto program = std::make_unique<Program>();
  program->parcel_ = std::move(parcel);
  const Parcel& kept = program->parcel_;
  program->load(kept.symbols.empty() ? std::vector<void*>() : external::load_bundle(kept.bundle, kept.symbols));
  return program;
}

const Program::Parcel& Program::pack() {
  const std::lock_guard lock(packing_);
  if (compilation_ != nullptr && parcel_.bundle.empty()) {
    parcel_.bundle = external::make_bundle(compilation_->externals(), externals_);
  }
  return parcel_;
}

void Program::load(const std::vector<void*>& addresses) {
  std::vector<codegen::Import> imports;
  for (std::size_t i = 0; i < addresses.size(); ++i) imports.push_back({parcel_.symbols[i], addresses[i]});
  const SheaveModel& model = code_.emplace(codegen::load(parcel_.objects, imports)).model();
  description_ = runtime::deserialize({model.description, model.description_size});
}

}  // namespace sheave::python
