from __future__ import annotations

import os
from pathlib import Path

import pytest
from harness import SHEAVE, Run, execute, read_columns

DECAY = """\
model Decay
  parameter Integer n = 1;
  parameter Real k = 1, twice = 2*k;
  Real x[n](each start = 1, each fixed = true);
equation
  der(x) = -twice*x;
end Decay;
"""


class Folder:
    """A scratch folder that holds Decay.mo."""

    def __init__(self, path: Path):
        self.path = path
        self.write("Decay.mo", DECAY)

    def write(self, name: str, text: str | bytes) -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def sheave(self, *arguments: object, status: int = 0, **variables: str) -> Run:
        run = execute([SHEAVE, *arguments], self.path, env=os.environ | variables)
        assert run.status == status, run.err
        return run

    def columns(self, name: str) -> dict[str, list[float]]:
        return read_columns(self.path / name)


@pytest.fixture
def folder(tmp_path: Path) -> Folder:
    return Folder(tmp_path)
