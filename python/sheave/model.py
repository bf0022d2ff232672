"""Compiling a model, and running it."""
from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import calibration, linear
from .calibration import Bounds, Fit, Optimum
from .errors import UsageError, conclude, diagnostics_of
from .linear import Linearization
from .program import Program
from .results import Result, Table, Variable, as_array
from .settings import Inputs, Parameters, Path, Selection, Settings, listed, literal
from .sweeps import sweep


def _encoded(paths: Path | Iterable[Path]) -> list[bytes]:
    return [os.fsencode(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]


def compile(sources: Path | Iterable[Path] = (), model: str = "", *, parameters: Parameters | None = None,
            library_path: Path | Iterable[Path] = (), signals: Selection = ()) -> Model:
    """Compiles the class `model`, which may be left out if the sources hold exactly one top-level model.

    `sources` are .mo files and packages' folders. Libraries are looked for in `library_path`, then in MODELICAPATH.
    `parameters` may be structural, and a string among their values is any Modelica expression.
    `signals` are those inside the model at which `Model.linearize` can have an input or open a loop.
    """
    job = Settings().job()
    overrides = [(name, literal(value)) for name, value in (parameters or {}).items()]
    installation = os.fsencode(os.path.dirname(__file__))
    native = job.compile(_encoded(sources), model, _encoded(library_path), overrides, installation, listed(signals))
    conclude(job.status(), diagnostics_of(job))
    return Model(Program(native))


def import_fmu(path: Path, package: Path, *, kind: str | None = None) -> str:
    """Writes the folder `package`, whose block runs this FMU with the user's rights. Returns the block's full name.

    `kind` is "me" or "cs". By default it is Model Exchange if the FMU has that.
    """
    job = Settings().job()
    name = job.import_fmu(os.fsencode(path), os.fsencode(package), kind or "", os.fsencode(os.path.dirname(__file__)))
    conclude(job.status(), diagnostics_of(job))
    return name


class Model:
    """A compiled model. No run changes it, so threads can share it. Pickled, it needs none of its source files.

    The keywords of its methods are the run options of the command line. `inputs` is a CSV file, or a mapping or data
    frame with the column "time" and one for each input.
    """

    def __init__(self, program: Program) -> None:
        self._program = program

    def __repr__(self) -> str:
        return f"<sheave.Model {self.name}>"

    @property
    def name(self) -> str:
        return self._program.native.name()

    @property
    def variables(self) -> Mapping[str, Variable]:
        """All that can be selected, parameters included."""
        return self._program.variables

    def simulate(self, parameters: Parameters | None = None, *, start_time: float | None = None,
                 stop_time: float | None = None, interval: float | None = None, tolerance: float | None = None,
                 select: Selection = (), inputs: Inputs | None = None, output: Path | None = None,
                 solver: str = "auto", verify: bool = False, no_event_rows: bool = False,
                 step: float | None = None, realtime: bool = False, steady: bool = False,
                 sensitivity: Selection = ()) -> Result:
        """Runs once, without the GIL. `output` names a .csv or .mat file to write as well.

        `solver` and `verify` are as --solver and --verify: a result that is not verified raises an error that holds it.
        For each parameter p in `sensitivity`, the result has "d(v)/d(p)" for each selected variable v.
        """
        settings = Settings.of(parameters, inputs, select, solver, steady, start_time=start_time, stop_time=stop_time,
                               interval=interval, tolerance=tolerance, step=step)
        for name in listed(sensitivity):
            settings.add("sensitivity", name)
        if verify:
            settings.add("verify", "")
        if realtime:
            settings.add("realtime", "")
        if no_event_rows:
            settings.add("no-event-rows", "")
        if output is not None:
            settings.add("output", output)
        job = settings.job()
        names, numbers, statistics = job.simulate(self._program.native)
        columns = as_array(numbers).reshape(-1, max(len(names), 1)).T
        result = Result(dict(zip(names, columns)), statistics, self._program.describe)
        conclude(job.status(), diagnostics_of(job), result)
        return result

    def linearize(self, time: float | None = None, *, parameters: Parameters | None = None,
                  start_time: float | None = None, tolerance: float | None = None, inputs: Inputs | None = None,
                  steady: bool = False, from_: Selection = (), to: Selection = (), open_at: Selection = (),
                  frequencies: ArrayLike | None = None, solver: str = "auto",
                  step: float | None = None) -> Linearization:
        """Simulates up to `time`, by default the start time, and linearises there.

        `from_`, `to` and `open_at` are as --from, --to and --open. A signal inside the model must be among the
        `signals` of `sheave.compile`, unless it is only an output. The result has a `response` if `frequencies` are
        given (in Hz), if `from_` and `to` each name one signal, or if only `open_at` names any.
        """
        job = Settings.of(parameters, inputs, (), solver, steady, start_time=start_time, tolerance=tolerance,
                          step=step).job()
        return linear.linearize(job, self._program, time, listed(from_), listed(to), listed(open_at), frequencies)

    def campbell(self, parameter: str, values: Iterable[float], *, parameters: Parameters | None = None,
                 **keywords: Any) -> Table:
        """The modes at each value of a parameter, a row for each. The other keywords are those of `linearize`."""
        rows = [(value, number, mode.frequency, mode.damping, mode.eigenvalue.real, mode.eigenvalue.imag)
                for value in values for number, mode in enumerate(
                    self.linearize(parameters={**(parameters or {}), parameter: value}, **keywords).modes, 1)]
        names = [parameter, "mode", "frequency", "damping", "real", "imaginary"]
        return Table(dict(zip(names, np.array(rows, dtype=float).reshape(-1, len(names)).T)))

    def fit(self, data: Inputs | Iterable[Inputs], free: Bounds, *, weights: Mapping[str, float] | None = None,
            starts: int = 8, parameters: Parameters | None = None, start_time: float | None = None,
            tolerance: float | None = None, solver: str = "auto", step: float | None = None, steady: bool = False,
            plot: Path | None = None) -> Fit:
        """Calibrates the `free` parameters, each between its two bounds, as `sheave fit` does.

        `data` is one table or a list of them, each as `inputs` is. `plot` names an .svg file for the data with the fit.
        """
        job = Settings.of(parameters, None, (), solver, steady, start_time=start_time, tolerance=tolerance,
                          step=step).job()
        return calibration.fit(job, self._program, data, free, weights or {}, starts, plot)

    def optimize(self, free: Bounds, *, minimize: str = "", maximize: str = "", subject_to: Selection = (),
                 starts: int = 3, parameters: Parameters | None = None, start_time: float | None = None,
                 stop_time: float | None = None, interval: float | None = None, tolerance: float | None = None,
                 inputs: Inputs | None = None, solver: str = "auto", step: float | None = None,
                 steady: bool = False) -> Optimum:
        """As `sheave optimize`. The objective is a measure such as "rms(x)", and a constraint is as "max(y) <= 2"."""
        if bool(minimize) == bool(maximize):
            raise UsageError("give one objective, as in minimize='final(x)' or maximize='mean(y)'")
        job = Settings.of(parameters, inputs, (), solver, steady, start_time=start_time, stop_time=stop_time,
                          interval=interval, tolerance=tolerance, step=step).job()
        return calibration.optimize(job, self._program, free, minimize or maximize, bool(maximize), listed(subject_to),
                                    starts)

    def sample(self, distributions: Mapping[str, str], runs: int = 100, *, seed: int = 1) -> list[dict[str, float]]:
        """Random cases for `sweep`, the same as those of --sample. A distribution is a text such as "normal(5, 2%)"."""
        if not distributions or runs < 1 or not 0 <= seed < 2**64:
            raise UsageError("a sample needs a distribution, at least one run, and a seed that is not negative")
        job = Settings().job()
        numbers = job.sample(self._program.native, [f"{name}={text}" for name, text in distributions.items()], runs,
                             seed)
        conclude(job.status(), diagnostics_of(job))
        return [dict(zip(distributions, row)) for row in as_array(numbers).reshape(runs, -1).tolist()]

    def sweep(self, cases: Iterable[Parameters], *, parameters: Parameters | None = None,
              start_time: float | None = None, stop_time: float | None = None, interval: float | None = None,
              tolerance: float | None = None, select: Selection = (), inputs: Inputs | None = None,
              solver: str = "auto", step: float | None = None, measures: Selection = (), steady: bool = False,
              threads: int | None = None, client: Any = None) -> Table:
        """Runs each case, on `threads` threads (by default all processors) or on a Dask `client`.

        `cases` are mappings with the same keys, such as `grid` makes, or a data frame; `parameters` hold in all of
        them. The table has a row for each case: its parameters, "status", "final(x)", "min(x)" and "max(x)" for each
        selected variable, the `measures`, such as "rms(x)" or "at(x, 0.5)", and "message". A run that fails has NaN for
        its values.
        """
        if threads is not None and threads < 1:
            raise UsageError(f"threads must be at least 1, not {threads}")
        settings = Settings.of(parameters, inputs, select, solver, steady, start_time=start_time, stop_time=stop_time,
                               interval=interval, tolerance=tolerance, step=step)
        if isinstance(cases, Mapping):
            raise UsageError("cases must be a list with a mapping for each run; sheave.grid() makes one from lists")
        records = cases.to_dict("records") if hasattr(cases, "to_dict") else list(cases)
        status, diagnostics, table = sweep(self._program, settings, records, listed(measures), threads or 0, client)
        conclude(status, diagnostics)
        return table
