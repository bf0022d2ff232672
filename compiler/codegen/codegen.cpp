#include "compiler/codegen/codegen.h"

#include <optional>

#include "compiler/codegen/emit/routines.h"
#include "compiler/codegen/llvm/machine.h"
#include "compiler/codegen/plan/plan.h"
#include "compiler/codegen/upgrader.h"
#include "runtime/serialize.h"

namespace sheave::codegen {
namespace {

constexpr const char* kModelSymbol = "sheave_model";

/// What code is written from.
struct Source {
  Source(tables::System& system, const Sources& sources, external::Externals& externals, bool optimize)
      : context(system, sources, externals),
        shapes(system, context.constants, context.calls),
        plan(make_plan(system, shapes, context.constants, optimize)) {}

  Context context;
  Shapes shapes;
  Plan plan;
};

/// Defines the SheaveModel.
void export_model(Module& module, const Plan& plan, const runtime::Description& description) {
  const MachineTypes& types = module.types();
  Register run = module.function(kRunSymbol, LLVMFunctionType(types.none, nullptr, 0, 0));
  const auto data = [&](Register value) { return module.constant("", value, Module::Linkage::Private); };
  Register stream = data(module.bytes(plan.stream.data(), plan.stream.size() * sizeof(std::uint32_t)));
  std::vector<Register> routines;
  for (const std::size_t start : plan.routine_starts) {
    Register index = LLVMConstInt(types.integer, start, 0);
    routines.insert(routines.end(), {run, LLVMConstGEP2(types.word, stream, &index, 1)});
  }
  const std::vector<unsigned char> bytes = runtime::serialize(description);
  Register model =
      module.structure({data(LLVMConstArray2(types.pointer, routines.data(), routines.size())),
                        data(module.bytes(bytes.data(), bytes.size())), LLVMConstInt(types.integer, bytes.size(), 0)});
  module.constant(kModelSymbol, model, Module::Linkage::Exported);
}

}  // namespace

struct Program::State {
  explicit State(const std::vector<Import>& imports) : linker(imports) {}

  Linker linker;
  std::vector<std::uint32_t> stream;
  std::vector<SheaveRoutine> routines;
  SheaveModel model{};
  std::unique_ptr<Source> source;
  std::optional<Upgrader> upgrader;  ///< Last, since its thread uses the others.
};

Program::Program(std::unique_ptr<State> state) : state_(std::move(state)) {}
Program::Program(Program&& other) noexcept = default;
Program& Program::operator=(Program&& other) noexcept = default;
Program::~Program() = default;

const SheaveModel& Program::model() const { return state_->model; }

Program compile(tables::System& system, const Sources& sources, external::Externals& externals,
                const Options& options) {
  auto source = std::make_unique<Source>(system, sources, externals, options.optimize);
  auto& [context, shapes, plan] = *source;
  if (options.optimize) context.tallies.emplace();
  Units units(context, Processor::Host);
  write_routines(plan, shapes, units);

  std::vector<Import> imports;
  for (const ir::Function* function : context.imports()) {
    imports.push_back({externals.symbol(*function), externals.address(*function)});
  }
  auto state = std::make_unique<Program::State>(imports);
  for (const std::string& file : units.finish()) state->linker.add(file);

  const auto run = reinterpret_cast<decltype(SheaveRoutine::run)>(state->linker.find(kRunSymbol));
  state->stream = std::move(plan.stream);
  for (const std::size_t start : plan.routine_starts) state->routines.push_back({run, &state->stream[start]});
  state->model.routines = state->routines.data();
  if (options.optimize) {
    Upgrader& upgrader = state->upgrader.emplace(context, shapes, state->linker);
    state->source = std::move(source);
    options.upgrade_at_once ? upgrader.upgrade_all() : upgrader.start();
  }
  return Program(std::move(state));
}

Object compile_object(tables::System& system, const Sources& sources, external::Externals& externals,
                      const Options& options) {
  Source source(system, sources, externals, options.optimize);
  Units units(source.context, Processor::Generic);
  write_routines(source.plan, source.shapes, units);
  units.write(Effort::Quick, 0, [&](Unit& unit) { export_model(unit.module, source.plan, system.description); });
  return {units.finish(), source.context.imports()};
}

Program load(const std::vector<std::string>& files, const std::vector<Import>& imports) {
  auto state = std::make_unique<Program::State>(imports);
  for (const std::string& file : files) state->linker.add(file);
  state->model = *static_cast<const SheaveModel*>(state->linker.find(kModelSymbol));
  return Program(std::move(state));
}

}  // namespace sheave::codegen
