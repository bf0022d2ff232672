"""The Modelica Standard Library, where MODELICAPATH has it."""
from __future__ import annotations

import os
import re
from pathlib import Path

PROSE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|//[^\n]*|/\*.*?\*/', re.S)
LANDMARKS = re.compile(r"\b(?:(?P<kind>package|model|block)\s+(?:extends\s+)?(?P<name>\w+)\b(?!\s*=)|end\s+(?P<end>\w+)"
                       r"|(?P<mark>Icons\.Example\s*;|experiment\s*\())")


def find() -> Path | None:
    folders = [Path(entry) for entry in os.environ.get("MODELICAPATH", "").split(":") if entry]
    return next((path.parent for folder in folders for path in folder.glob("Modelica*/Mechanics")), None)


def examples(library: Path) -> list[str]:
    """The full names of the models that have the icon of an example, or an experiment annotation."""
    found = set()
    for file in library.rglob("*.mo"):
        text = PROSE.sub(" ", file.read_text(encoding="utf-8"))
        around = [("package", name) for name in re.findall(r"\bwithin\s+([\w.]+)", text)]
        for match in LANDMARKS.finditer(text):
            if match["name"]:
                around.append((match["kind"], match["name"]))
            elif match["end"] and around and match["end"] == around[-1][1]:
                around.pop()
            elif match["mark"] and around[-1][0] != "package":
                found.add(".".join(name for _, name in around))
    return sorted(found)
