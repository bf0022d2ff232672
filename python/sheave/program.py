"""Compiled code that can be pickled."""
from __future__ import annotations

from functools import cached_property

from . import _native
from .errors import UsageError, conclude, diagnostics_of
from .results import Variable
from .settings import Settings

_State = tuple[str, tuple[list[bytes], bytes, list[str]]]


class Program:
    def __init__(self, native: _native.Program) -> None:
        self.native = native

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return {fields[0]: Variable(*fields) for fields in self.native.variables()}

    def describe(self, name: str) -> Variable:
        if name not in self.variables and name.startswith("d("):
            return Variable(name, "variable", "A sensitivity", "", "", 1.0, 0.0, False)
        return self.variables[name]

    def __getstate__(self) -> _State:
        job = Settings().job()
        parcel = job.pack(self.native)
        conclude(job.status(), diagnostics_of(job))
        return _native.VERSION, parcel

    def __setstate__(self, state: _State) -> None:
        version, parcel = state
        if version != _native.VERSION:
            raise UsageError(f"the model was compiled by Sheave {version}, and this is Sheave {_native.VERSION}")
        job = Settings().job()
        self.native = job.unpack(*parcel)
        conclude(job.status(), diagnostics_of(job))
