// sheave._native; sheave/_native.pyi gives its types. Only here: pybind11.
// Numbers pass through the buffer protocol, so that the module does not depend on NumPy's version.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chrono>
#include <future>

#include "compiler/driver/fmu/import/import.h"
#include "compiler/driver/study/spread.h"
#include "python/native/job.h"
#include "runtime/names.h"
#include "runtime/units.h"

namespace sheave::python {
namespace {

namespace py = pybind11;
using namespace py::literals;
using Texts = std::vector<std::string>;

struct Numbers {
  std::vector<double> values;
};

/// A message can quote a path, which need not be UTF-8.
py::object decoded(const std::string& text) { return py::bytes(text).attr("decode")("utf-8", "replace"); }

/// Does the task on another thread, without the GIL, while this one watches for Ctrl-C.
void perform(Job& job, FunctionRef<void()> task) {
  constexpr std::chrono::milliseconds kPatience(50);
  const std::future<void> done = std::async(std::launch::async, [&] { job.attempt(task); });
  const auto has_ended = [&] {
    const py::gil_scoped_release release;
    return done.wait_for(kPatience) == std::future_status::ready;
  };
  bool raised = false;
  while (!has_ended()) {
    raised = raised || PyErr_CheckSignals() != 0;
    job.interrupt = raised;
  }
  if (raised) throw py::error_already_set();
}

const char* kind_of(const runtime::Variable& variable) {
  if (variable.role == runtime::Role::Constant) return "constant";
  if (variable.role == runtime::Role::Parameter) return "parameter";
  if (variable.causality == runtime::Causality::Internal) return "variable";
  return variable.causality == runtime::Causality::Input ? "input" : "output";
}

py::list variables_of(const Program& program) {
  const runtime::Description& model = program.description();
  py::list all;
  for (const runtime::Variable& variable : model.variables) {
    const std::string& unit = model.texts[variable.unit];
    const std::string& display_unit = model.texts[variable.display_unit];
    const std::optional<runtime::Conversion> found = runtime::find_conversion(unit, display_unit, variable.relative);
    const runtime::Conversion conversion = found.value_or(runtime::Conversion{});
    const bool settable =
        variable.setting == runtime::Setting::Literal || variable.setting == runtime::Setting::Computed;
    all.append(py::make_tuple(runtime::full_name(model, variable), kind_of(variable), model.texts[variable.description],
                              unit, found ? display_unit : unit, conversion.scale, conversion.offset, settable));
  }
  return all;
}

py::list messages_of(const Job& job) {
  py::list all;
  for (const Message& message : job.messages) {
    all.append(
        py::make_tuple(decoded(render(message, MessageStyle::Json)), decoded(render(message, MessageStyle::Plain))));
  }
  return all;
}

py::dict statistics_of(const Job& job) {
  const runtime::Statistics& counts = job.statistics;
  py::dict all("equations"_a = counts.equations, "states"_a = counts.states, "steps"_a = counts.steps,
               "events"_a = counts.events, "residual_evaluations"_a = counts.residual_evaluations,
               "jacobian_evaluations"_a = counts.jacobian_evaluations, "seconds"_a = counts.seconds.solve);
  if (counts.fixed) {
    all["worst_step_seconds"] = counts.fixed->worst_step_seconds;
    all["unfinished_steps"] = counts.fixed->unfinished_steps;
    all["overruns"] = counts.fixed->overruns;
  }
  return all;
}

std::unique_ptr<Program> compile(Job& job, Texts sources, std::string model, Texts library_path, const Pairs& overrides,
                                 std::string installation, Texts signals) {
  driver::Request request{std::move(sources), std::move(model), std::move(library_path), {}, std::move(installation)};
  request.taps = std::move(signals);
  for (const auto& [name, value] : overrides) request.overrides.push_back({name, value});
  perform(job, [&] { job.compile(std::move(request)); });
  return std::move(job.program);
}

py::tuple pack(Job& job, Program& program) {
  Program::Parcel parcel;
  perform(job, [&] { parcel = program.pack(); });
  py::list objects;
  for (const std::string& object : parcel.objects) objects.append(py::bytes(object));
  return py::make_tuple(objects, py::bytes(parcel.bundle), parcel.symbols);
}

std::unique_ptr<Program> unpack(Job& job, std::vector<std::string> objects, std::string bundle, Texts symbols) {
  perform(job, [&] { job.program = Program::unpack({std::move(objects), std::move(bundle), std::move(symbols)}); });
  return std::move(job.program);
}

py::tuple simulate(Job& job, const Program& program) {
  perform(job, [&] { job.simulate(program); });
  return py::make_tuple(job.table.names, Numbers{std::move(job.table.data)}, statistics_of(job));
}

py::object response_of(const std::optional<driver::Response>& response) {
  const auto margin = [](const std::optional<driver::Response::Margin>& found) -> py::object {
    return found ? py::object(py::make_tuple(found->value, found->frequency)) : py::none();
  };
  if (!response) return py::none();
  return py::make_tuple(Numbers{response->frequencies}, Numbers{response->gains}, Numbers{response->phases},
                        margin(response->gain_margin), margin(response->phase_margin));
}

py::tuple linearize(Job& job, const Program& program, std::optional<double> time, const Texts& from, const Texts& to,
                    const Texts& opened, bool wants_response, const std::vector<double>& frequencies) {
  perform(job, [&] { job.linearize(program, {time, from, to, opened, wants_response, frequencies}); });
  driver::LinearModel& m = job.linear;
  py::list modes;
  for (const driver::Mode& mode : m.modes)
    modes.append(py::make_tuple(mode.real, mode.imaginary, mode.frequency, mode.damping));
  const py::tuple matrices = py::make_tuple(Numbers{std::move(m.a)}, Numbers{std::move(m.b)}, Numbers{std::move(m.c)},
                                            Numbers{std::move(m.d)});
  return py::make_tuple(m.time, m.states, m.inputs, m.outputs, matrices, modes, m.period, m.steady, m.locked,
                        response_of(m.response));
}

py::object fit(Job& job, const Program& program, std::vector<Data> data, const Texts& free, const Texts& weights,
               std::size_t starts, const std::string& plot) {
  perform(job, [&] { job.fit(program, std::move(data), free, weights, starts, plot); });
  return decoded(job.json);
}

py::object optimize(Job& job, const Program& program, const Texts& free, const std::string& objective, bool maximizes,
                    const Texts& constraints, std::size_t starts) {
  perform(job, [&] { job.optimize(program, free, {objective, maximizes, constraints, starts}); });
  return decoded(job.json);
}

py::tuple sweep(Job& job, const Program& program, const Texts& names, std::vector<Texts> rows, const Texts& measures,
                std::size_t threads) {
  perform(job, [&] { job.sweep(program, names, std::move(rows), measures, threads); });
  py::list verdicts;
  for (const auto& [status, error] : job.verdicts) verdicts.append(py::make_tuple(status, decoded(error)));
  return py::make_tuple(job.table.names, Numbers{std::move(job.table.data)}, verdicts);
}

Numbers sample(Job& job, const Program& program, const Texts& texts, std::size_t runs, std::uint64_t seed) {
  perform(job, [&] { job.sample(program, texts, runs, seed); });
  return {std::move(job.table.data)};
}

py::tuple spread(const std::vector<double>& values, const std::vector<std::vector<double>>& parameters) {
  const driver::Spread found = driver::spread_of(values, parameters);
  return py::make_tuple(found.figures, found.shares);
}

std::string import_fmu(Job& job, std::string path, std::string package, std::string kind, std::string installation) {
  const driver::FmuImport request{std::move(path), std::move(package), std::move(kind), std::move(installation)};
  std::string model;
  perform(job, [&] { model = driver::import_fmu(request, job).model; });
  return model;
}

std::unique_ptr<Job> make_job(Pairs options, std::vector<double> times, const Texts& names,
                              std::vector<std::vector<double>> columns) {
  auto job = std::make_unique<Job>();
  job->options = std::move(options);
  job->input_times = std::move(times);
  for (std::size_t i = 0; i < names.size(); ++i) job->input_series.push_back({names[i], std::move(columns.at(i))});
  return job;
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  module.attr("VERSION") = SHEAVE_VERSION;
  module.attr("SPREAD_NAMES") = driver::kSpreadNames;
  module.def("spread", spread);
  py::class_<Numbers>(module, "Numbers", py::buffer_protocol()).def_buffer([](Numbers& numbers) {
    return py::buffer_info(numbers.values.data(), static_cast<py::ssize_t>(numbers.values.size()));
  });
  py::class_<Program>(module, "Program")
      .def("name", [](const Program& program) { return program.description().name; })
      .def("variables", variables_of);
  py::class_<Job>(module, "Job")
      .def(py::init(&make_job))
      .def("status", [](const Job& job) { return static_cast<int>(job.status); })
      .def("messages", messages_of)
      .def("compile", compile)
      .def("import_fmu", import_fmu)
      .def("pack", pack)
      .def("unpack", unpack)
      .def("simulate", simulate)
      .def("linearize", linearize)
      .def("fit", fit)
      .def("optimize", optimize)
      .def("sample", sample)
      .def("sweep", sweep);
}

}  // namespace sheave::python
