"""Python's values as the run options of the command line."""
from __future__ import annotations

import math
import numbers
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import UsageError

Path = str | os.PathLike[str]
Parameters = Mapping[str, object]
Inputs = Path | Mapping[str, ArrayLike]
Selection = str | Iterable[str]


def listed(names: Selection) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def literal(value: object) -> str:
    """As Modelica writes it. A string is taken to be Modelica already, such as an enumeration's name."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return repr(float(value))
    if isinstance(value, (list, tuple, range)):
        return "{" + ", ".join(map(literal, value)) + "}"
    raise UsageError(f"{value!r} is no parameter value: give a finite number, a bool, a str or an array of them")


@dataclass
class Settings:
    """Plain data, so that it can be sent to a worker."""

    options: list[tuple[str, bytes]] = field(default_factory=list)
    inputs: dict[str, list[float]] = field(default_factory=dict)

    @classmethod
    def of(cls, parameters: Parameters | None, inputs: Inputs | None, select: Selection = (), solver: str = "auto",
           steady: bool = False, **experiment: float | None) -> Settings:
        settings = cls()
        for name, value in (parameters or {}).items():
            settings.add("set", f"{name}={literal(value)}")
        for pattern in listed(select):
            settings.add("select", pattern)
        settings.add("solver", solver)
        if steady:
            settings.add("steady", "")
        for name, number in experiment.items():
            if number is not None:
                settings.add(name.replace("_", "-"), repr(float(number)))
        if isinstance(inputs, (str, os.PathLike)):
            settings.add("input", os.path.abspath(inputs))
        elif inputs is not None:
            settings.inputs = time_series(inputs)
        return settings

    def add(self, option: str, value: Path) -> None:
        self.options.append((option, os.fsencode(value)))

    def job(self) -> _native.Job:
        names = [name for name in self.inputs if name != "time"]
        return _native.Job(self.options, self.inputs.get("time", []), names, [self.inputs[name] for name in names])


def _numbers(values: ArrayLike) -> NDArray[np.float64]:
    """Durations become seconds, and dates the seconds since the first. A column of words has only gaps."""
    array = np.asarray(values)
    if array.dtype.kind == "O" and array.size and isinstance(array.flat[0], (datetime, timedelta)):
        first = array.flat[0] if isinstance(array.flat[0], datetime) else timedelta()
        return np.array([(value - first).total_seconds() for value in array.flat])
    if array.dtype.kind in "Mm":
        durations = array - array[:1] if array.dtype.kind == "M" else array
        return np.asarray(durations / np.timedelta64(1, "s"), dtype=float)
    try:
        return array.astype(float)
    except (TypeError, ValueError):
        return np.full(array.shape, math.nan)


def time_series(inputs: Mapping[str, ArrayLike]) -> dict[str, list[float]]:
    columns = {name: _numbers(values) for name, values in inputs.items()}
    index = getattr(inputs, "index", None)
    if index is not None and getattr(index, "name", None) == "time":
        columns.setdefault("time", _numbers(index))
    if "time" not in columns or len(columns) < 2 or any(column.ndim != 1 for column in columns.values()):
        raise UsageError("a table needs a one-dimensional array named 'time', and another for each signal")
    return {name: column.tolist() for name, column in columns.items()}
