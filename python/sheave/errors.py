"""Sheave's messages, as exceptions and warnings."""
from __future__ import annotations

import json
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from .results import Result


@dataclass(frozen=True)
class Diagnostic:
    """One message. As a string, it is what the command line prints, with the source line and the notes."""

    severity: str
    code: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    text: str

    def __str__(self) -> str:
        return self.text


class SheaveError(Exception):
    """Itself, a fault in Sheave. `status` is the command line's exit status."""

    status = 70

    def __init__(self, text: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(text)
        self.diagnostics = list(diagnostics)


class ModelError(SheaveError):
    """The model is illegal, or has no consistent initial state."""

    status = 1


class UsageError(SheaveError, ValueError):
    """An argument is wrong, or a file cannot be read or written."""

    status = 2


class SimulationError(SheaveError):
    """The simulation stopped after it began. After `simulate`, `result` has the rows up to there."""

    status = 3
    result: Result | None = None


class UnsupportedError(SheaveError):
    """The model is legal, and needs a feature that Sheave does not have."""

    status = 4


class ModelWarning(UserWarning):
    """A warning of the compiler or of a run."""


_ERRORS = {error.status: error for error in (ModelError, UsageError, SimulationError, UnsupportedError)}


def diagnostics_of(job: _native.Job) -> list[Diagnostic]:
    found = []
    for encoded, text in job.messages():
        fields = json.loads(encoded)
        found.append(Diagnostic(fields["severity"], fields["code"], fields["message"], fields.get("file"),
                                fields.get("line"), fields.get("column"), text.rstrip("\n")))
    return found


def conclude(status: int, diagnostics: Sequence[Diagnostic], result: Result | None = None) -> None:
    """Passes the messages on to the user of the function that calls this, and raises unless the status is 0."""
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn(diagnostic.text, ModelWarning, stacklevel=3)
        elif diagnostic.severity == "note":
            print(diagnostic, file=sys.stderr)
    if status == 0:
        return
    text = "\n".join(diagnostic.text for diagnostic in diagnostics if diagnostic.severity == "error")
    error = _ERRORS.get(status, SheaveError)(text, diagnostics)
    if isinstance(error, SimulationError):
        error.result = result
    raise error
