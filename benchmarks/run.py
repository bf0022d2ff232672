#!/usr/bin/env python3
"""Measures the figures of docs/performance.md, and prints them as its tables.

parts:
  small      small and middling models, beside OpenModelica
  real       large models of public libraries, beside OpenModelica
  suite      models of the ScalableTestSuite, beside OpenModelica
  growth     cost against size, and its plot
  rows       memory against the length of the result
  precision  error against work on standard problems, beside SciPy, and its plot
  editing    the language server's answers and memory, over 1,000 edits
  residuals  generated code beside the same equations in C++
  realtime   the error and the time of fixed steps
  page       how soon the page of `sheave view` redraws

OMC names OpenModelica's omc; without it, only Sheave is timed. Models of a library that is not in MODELICAPATH
are left out.
"""
from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import floor, inf, log10
from pathlib import Path
from statistics import geometric_mean, median, quantiles

# A child's peak memory starts from this process's own, so the modules that load SciPy or Selenium are imported late.
import editing
import plot
from simulators import OMC, ROOT, SHEAVE, Case, Cost, Failed, openmodelica, sheave

PAGE = ROOT / "docs/performance.md"

SMALL = [
    Case("Benchmarks.Machine"),
    Case("Benchmarks.ShaftLine", size=200),
    Case("Benchmarks.Mill", size=50),
    Case("Benchmarks.StickSlip", size=30),
    Case("Benchmarks.GearTrain", size=200),
    Case("Benchmarks.BrakeDisk", size=50),
    Case("Modelica.Mechanics.Rotational.Examples.CoupledClutches", "J1.w"),
    Case("Modelica.Blocks.Examples.PID_Controller", "inertia2.phi"),
    Case("Modelica.Electrical.Analog.Examples.CauerLowPassSC", "C4.v"),
]
REAL = [Case(model, variable, agreement=1e-2) for model, variable in [
    ("Modelica.Mechanics.MultiBody.Examples.Systems.RobotR3.FullRobot", "axis1.gear.spring.phi_rel"),
    ("Modelica.Mechanics.MultiBody.Examples.Loops.EngineV6", "load.w"),
    ("Modelica.Fluid.Examples.AST_BatchPlant.BatchPlant_StandardWater", "B5.level"),
    ("Modelica.Fluid.Examples.PumpingSystem", "reservoir.level"),
    ("Modelica.Media.Examples.ReferenceAir.MoistAir2", "volume.medium.T"),
    ("ThermofluidStream.Examples.SimpleEngine", "firstOrder.y"),
    ("OpenIPSL.Examples.IEEE14.IEEE_14_Buses", "B1.v"),
    ("Buildings.ThermalZones.Detailed.Validation.BESTEST.Cases6xx.Case600FF", "TRooAir.T"),
    ("Buildings.Examples.VAVReheat.ASHRAE2006", "flo.sou.air.vol.T"),
]]
SUITE = [Case(f"ScalableTestSuite.{package}.ScaledExperiments.{model}", variable) for package, model, variable in [
    ("Elementary.SimpleODE", "CascadedFirstOrder_N_1600", "x[1600]"),
    ("Mechanical.HarmonicOscillator", "HarmonicOscillatorNetwork_N_320", "xm[1]"),
    ("Electrical.TransmissionLine", "TransmissionLineModelica_N_160", "resistor.v"),
    ("Thermal.HeatConduction", "OneDHeatTransferTT_Modelica_N_320", "heatcapacitor[160].T"),
    ("Electrical.DistributionSystemDC", "DistributionSystemModelica_N_14_M_14", "load[14,14].v"),
    ("Elementary.WhenEvents", "ManyEvents_N_1000_M_10", "x[1000]"),
]]
# Each size has ten times the equations of the one before.
GROWTH = {
    "ShaftLine": [3, 30, 300, 3000, 30000],
    "Mill": [3, 30, 300, 3000],
    "GearTrain": [3, 30, 300, 3000, 30000],
    "BrakeDisk": [10, 32, 100, 316],
}


@dataclass
class Settings:
    only: str
    plots: Path

    def wants(self, case: Case) -> bool:
        return case.is_available() and re.search(self.only, case.model) is not None


def figure(value: float) -> str:
    """To three significant digits."""
    return f"{value:,.{max(0, 2 - floor(log10(value)))}f}"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(*titles: str) -> Iterator[str]:
    yield row(*titles)
    yield row("---", *["---:"] * (len(titles) - 1))


def alone(cases: list[Case]) -> Iterator[str]:
    yield from heading("model", "equations", "whole, s", "solving, s", "MiB")
    for case in cases:
        cost = sheave(case)
        yield row(case.label, f"{cost.equations:,}", figure(cost.seconds), figure(cost.solving),
                  f"{cost.mebibytes:,.0f}")


def race(cases: list[Case], settings: Settings) -> Iterator[str]:
    cases = [case for case in cases if settings.wants(case)]
    if not OMC:
        yield from alone(cases)
        return
    yield from heading("model", "equations", "whole, s", "OpenModelica, s", "times faster", "solving, s",
                       "OpenModelica, s", "times faster", "MiB", "OpenModelica, MiB")
    whole, solving = [], []
    for case in cases:
        ours, theirs = sheave(case), openmodelica(case)
        if not abs(ours.final - theirs.final) <= case.agreement * theirs.span:
            raise Failed(f"{case.variable} of {case.model} ends at {ours.final}, but in OpenModelica at {theirs.final}")
        whole.append(theirs.seconds / ours.seconds)
        solving.append(theirs.solving / ours.solving)
        yield row(case.label, f"{ours.equations:,}", *map(figure, [ours.seconds, theirs.seconds, whole[-1]]),
                  *map(figure, [ours.solving, theirs.solving, solving[-1]]),
                  f"{ours.mebibytes:,.0f}", f"{theirs.mebibytes:,.0f}")
    if len(cases) > 1:
        yield row("geometric mean", "", "", "", f"**{figure(geometric_mean(whole))}**", "", "",
                  f"**{figure(geometric_mean(solving))}**", "", "")


def save(path: Path, picture: str) -> None:
    path.write_text(picture)
    print(f"the plot is in {path}", file=sys.stderr)


def compiling(cost: Cost) -> float:
    return cost.seconds - cost.solving


def growth(settings: Settings) -> Iterator[str]:
    yield from heading("model", "equations", "compiling, s", "growth", "solving, s", "MiB", "growth")
    series: dict[str, list[Cost]] = {}
    for name, sizes in GROWTH.items():
        cases = [Case(f"Benchmarks.{name}", size=size) for size in sizes]
        if not settings.wants(cases[0]):
            continue
        series[name] = [sheave(case) for case in cases]
        small, large = series[name][-2:]
        yield row(cases[-1].label, f"{large.equations:,}", figure(compiling(large)),
                  f"{compiling(large) / compiling(small):.1f}", figure(large.solving), f"{large.mebibytes:,.0f}",
                  f"{large.mebibytes / small.mebibytes:.1f}")

    def curves(measure: Callable[[Cost], float]) -> plot.Curves:
        return {name: [(cost.equations, measure(cost)) for cost in costs] for name, costs in series.items()}

    if series:
        panels = {"compiling, s": curves(compiling), "solving, s": curves(lambda cost: cost.solving),
                  "memory, MiB": curves(lambda cost: cost.mebibytes)}
        save(settings.plots / "growth.svg", plot.draw(panels, "equations"))


def precision(settings: Settings) -> Iterator[str]:
    from precision import PROBLEMS
    yield from heading("problem", "error", "evaluations", "error of `--solver ida`", "of SciPy's Radau",
                       "of SciPy's DOP853")
    tolerances = [1e-4, 1e-5, 1e-6, 1e-7, 1e-8]
    panels: dict[str, plot.Curves] = {}
    for problem in (problem for problem in PROBLEMS if re.search(settings.only, problem.name)):
        solvers = {"Sheave": partial(problem.sheave, "auto"), "--solver ida": partial(problem.sheave, "ida")}
        solvers |= {f"SciPy {method}": partial(problem.scipy, method) for method in problem.scipy_methods()}
        points = {name: [solve(tolerance) for tolerance in tolerances] for name, solve in solvers.items()}
        panels[f"{problem.name}: error"] = {name: [(point.evaluations, point.error) for point in curve]
                                            for name, curve in points.items()}
        ours, *others = (curve[tolerances.index(1e-6)] for curve in points.values())
        errors = [f"{point.error:.1e}" for point in others] + [""] * (3 - len(others))
        yield row(problem.name, f"{ours.error:.1e}", f"{ours.evaluations:,}", *errors)
    if panels:
        save(settings.plots / "precision.svg", plot.draw(panels, "evaluations of the derivatives"))


def rows(_: Settings) -> Iterator[str]:
    yield from heading("rows", "whole, s", "MiB")
    for count in [1000, 1000000]:
        cost = sheave(Case("Benchmarks.Machine"), "--stop-time", "20", "--interval", repr(20 / count))
        yield row(f"{count:,}", figure(cost.seconds), f"{cost.mebibytes:,.0f}")


def residuals(settings: Settings) -> Iterator[str]:
    command = [str(SHEAVE.parent.parent / "benchmarks/residual_benchmark"), "--benchmark_format=json",
               "--benchmark_repetitions=15", "--benchmark_min_time=0.05",
               "--benchmark_enable_random_interleaving=true", f"--benchmark_filter={settings.only}"]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["benchmarks"]
    least: dict[str, float] = {}
    for entry in results:
        if entry["run_type"] == "iteration":
            least[entry["name"]] = min(entry["cpu_time"], least.get(entry["name"], inf))
    yield from heading("model", "generated, µs", "C++, µs", "ratio")
    for name, size in sorted({(run.split("/")[0], int(run.split("/")[2])) for run in least}):
        generated, written = least[f"{name}/generated/{size}"], least[f"{name}/by_hand/{size}"]
        yield row(Case(name, size=size).label, figure(generated), figure(written), f"{generated / written:.2f}")


def realtime(settings: Settings) -> Iterator[str]:
    yield from heading("model", "error", "unfinished", "median, µs", "99.9%", "worst", "one run: thread, 99.9%",
                       "clock, 99.9%")
    for name in (name for name in ["Machine", "StickSlip", "ShaftLine", "Mill"] if re.search(settings.only, name)):
        command = [str(SHEAVE.parent.parent / "benchmarks/real_time_benchmark"), f"Benchmarks.{name}", "1e-3"]
        error, unfinished, *seconds = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
        yield row(name, f"{float(error):.1e}", str(int(unfinished)), *(figure(1e6 * float(s)) for s in seconds))


def redraws(_: Settings) -> Iterator[str]:
    import page
    yield from heading("action", "median, ms", "nine in ten, ms")
    for action, times in page.measure():
        yield row(action, f"{median(times):.0f}", f"{quantiles(times, n=10)[-1]:.0f}")


def editor(_: Settings) -> Iterator[str]:
    if not Case("Modelica").is_available():
        return
    result = editing.measure()
    yield from heading("from an edit to", "median, ms", "95%, ms")
    for kind, seconds in result.seconds.items():
        yield row(kind, figure(1000 * median(seconds)), figure(1000 * quantiles(seconds, n=20)[-1]))
    yield ""
    yield from heading("edits", "the server's MiB")
    for count, mebibytes in result.mebibytes.items():
        yield row(f"{count:,}", f"{mebibytes:.1f}")


PARTS: dict[str, Callable[[Settings], Iterator[str]]] = {
    "small": partial(race, SMALL),
    "real": partial(race, REAL),
    "suite": partial(race, SUITE),
    "growth": growth,
    "rows": rows,
    "precision": precision,
    "residuals": residuals,
    "realtime": realtime,
    "page": redraws,
    "editing": editor,
}


def write_table(part: str, lines: list[str]) -> None:
    start, end = f"<!-- {part} -->\n", "<!-- end -->"
    before, rest = PAGE.read_text(encoding="utf-8").split(start)
    PAGE.write_text(before + start + "\n".join(["", *lines, "", ""]) + rest[rest.index(end):], encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="the models whose name matches")
    parser.add_argument("--write", action="store_true", help="also put the tables and the plots into docs/")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{unknown.pop()}'")
    settings = Settings(options.only, PAGE.parent if options.write else SHEAVE.parent.parent)
    status = 0
    for part in options.parts or PARTS:
        print(f"\n## {part}\n")
        lines = []
        try:
            for line in PARTS[part](settings):
                print(line, flush=True)
                lines.append(line)
        except Failed as failure:
            print(f"{part}: {failure}", file=sys.stderr)
            status = 1
            continue
        if options.write:
            write_table(part, lines)
    return status


if __name__ == "__main__":
    sys.exit(main())
