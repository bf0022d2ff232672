"""Times one model from source text to a CSV file, in Sheave or in OpenModelica, as whole processes."""
from __future__ import annotations

import csv
import json
import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHEAVE = Path(os.environ.get("SHEAVE", ROOT / "build/bin/sheave")).resolve()
OMC = shutil.which(os.environ.get("OMC", "omc"))
LIBRARIES = [Path(entry).resolve() for entry in os.environ.get("MODELICAPATH", "").split(":") if entry]
BENCHMARKS = ROOT / "benchmarks/Benchmarks.mo"
PATIENCE = 900  # seconds, for one process
# The standard library leaves it to each tool to find a library's files.
OMC_RESOURCES = """within ModelicaServices.ExternalReferences;
function loadResource
  input String uri;
  output String fileReference;
algorithm
  fileReference := OpenModelica.Scripting.uriToFilename(uri);
end loadResource;"""


class Failed(Exception):
    """A program gave no result, or a wrong one."""


@dataclass(frozen=True)
class Case:
    model: str
    variable: str = "y"
    size: int | None = None
    agreement: float = 3e-3  # of the two tools' final values, as a part of the variable's span

    @property
    def library(self) -> str:
        return self.model.split(".")[0]

    @property
    def label(self) -> str:
        return f"`{self.model.split('.')[-1]}`" + (f", N = {self.size:,}" if self.size else "")

    def is_available(self) -> bool:
        return self.library == BENCHMARKS.stem or any(
            entry.name.split(" ")[0] == self.library for folder in LIBRARIES for entry in folder.glob("*"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    solving: float = 0  # the part of `seconds`, with writing the result
    equations: int = 0
    final: float = 0  # the variable's last value
    span: float = 0  # its greatest less its least


def execute(command: list[str], folder: Path, limit: float = PATIENCE) -> Cost:
    """Runs a program in a folder. That is also the home of OpenModelica, which then finds no installed libraries."""
    log = folder / "log"
    with log.open("wb") as sink:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink,
                                 env=None if command[0] == str(SHEAVE) else {**os.environ, "HOME": str(folder)})
        with os.fdopen(os.pidfd_open(child.pid)) as ending:
            if not select.select([ending], [], [], limit)[0]:
                os.kill(child.pid, signal.SIGKILL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    if child.returncode != 0:
        raise Failed(f"{Path(command[0]).name} failed after {seconds:.0f} s: {log.read_text(errors='replace')[-500:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def with_result(cost: Cost, case: Case, folder: Path) -> Cost:
    with (folder / "result.csv").open(newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file)
        final = least = greatest = float(next(rows)[case.variable])
        for row in rows:
            final = float(row[case.variable])
            least, greatest = min(least, final), max(greatest, final)
    return replace(cost, final=final, span=greatest - least)


def sheave_once(case: Case, options: list[str]) -> Cost:
    command = [str(SHEAVE), "simulate", *([str(BENCHMARKS)] if case.library == BENCHMARKS.stem else []), case.model,
               *(["--set", f"N={case.size}"] if case.size else []),
               "--select", case.variable, "-o", "result.csv", "--stats", "stats.json", *options]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost = execute(command, folder)
        stats = json.loads((folder / "stats.json").read_text())
        solving = stats["seconds"]["solve"] + stats["seconds"]["write"]
        return with_result(replace(cost, solving=solving, equations=stats["equations"]), case, folder)


def sheave(case: Case, *options: str) -> Cost:
    """The median of five runs, or one run if that takes more than two seconds."""
    costs = [sheave_once(case, list(options))]
    if costs[0].seconds < 2:
        costs += [sheave_once(case, list(options)) for _ in range(4)]
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def omc_script(case: Case) -> str:
    path = ":".join(str(folder) for folder in [*LIBRARIES, ROOT / "stdlib"])
    lines = [f"setModelicaPath({json.dumps(path)});"]
    if case.library == BENCHMARKS.stem:
        lines.append(f"loadFile({json.dumps(str(BENCHMARKS))});")
    else:
        lines += ["loadModel(Modelica);", "loadModel(ModelicaServices);", f"loadString({json.dumps(OMC_RESOURCES)});",
                  f"loadModel({case.library});"]
    if case.size:
        lines.append(f'loadString("model Sized extends {case.model}(N = {case.size}); end Sized;");')
    selection = re.sub(r"\W", ".", case.variable)
    lines += [f"(start, stop, tolerance, intervals, interval) := getSimulationOptions({case.model});",
              f"buildModel({'Sized' if case.size else case.model}, startTime = start, stopTime = stop, "
              f'tolerance = tolerance, numberOfIntervals = intervals, outputFormat = "csv", '
              f'variableFilter = "{selection}", fileNamePrefix = "simulator");',
              "getErrorString();"]
    return "\n".join(lines) + "\n"


def faster_solver(case: Case, folder: Path, limit: float) -> Cost | None:
    """Either solver may take far longer than the other, or never end."""
    best = None
    for solver in ["ida", "dassl"]:
        try:
            run = execute(["./simulator", f"-s={solver}", "-r=result.csv", "-emit_protected"], folder, limit)
        except Failed:
            continue
        if run.seconds < limit:
            best, limit = with_result(run, case, folder), run.seconds
    return best


def openmodelica(case: Case) -> Cost:
    """Compiles once, and counts the faster of the default solver and IDA."""
    assert OMC
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Without an index of packages, omc tries to download one.
        (folder / ".openmodelica/libraries").mkdir(parents=True)
        (folder / ".openmodelica/libraries/index.json").write_text('{"libs": {}, "mirrors": []}')
        (folder / "build.mos").write_text(omc_script(case))
        building = execute([OMC, "build.mos"], folder)
        if not (folder / "simulator").exists():
            raise Failed(f"omc failed: {(folder / 'log').read_text(errors='replace')[-500:]}")
        best = faster_solver(case, folder, 2 * building.seconds) or faster_solver(case, folder, PATIENCE)
    if not best:
        raise Failed(f"OpenModelica's simulator of {case.model} gave no result with either solver")
    return replace(best, seconds=building.seconds + best.seconds, solving=best.seconds,
                   mebibytes=max(building.mebibytes, best.mebibytes))
