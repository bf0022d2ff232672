"""Breaks working models as a user might. No mutant may crash, and a refusal must point at what was broken.

`pytest -s` prints the figures.
"""
from __future__ import annotations

import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, SHEAVE, Run, execute
from harness.modelica import code_of

MUTANTS_OF_EACH_KIND = 3  # For each file.
NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
KEYWORDS = set("and annotation assert connect connector constant der discrete each else elseif elsewhen end equation "
               "extends false final flow for if in initial loop model not or parameter pre protected then time true "
               "when within".split())
# Where a simple equation or declaration starts: after the one before, or after what opens a list of them.
OPENER = re.compile(r"\s*(?:(?:initial|equation|protected|else)\b|(?:when|elsewhen|if|elseif|for)\b.*?\b(?:then|loop)\b"
                    r"|(?:model|connector) \w+)\s*|\s+", re.S)


@dataclass
class Mutant:
    kind: str
    text: str
    lines: range
    names: set[str]  # The variables or components of the mutated text.

    def is_found_by(self, run: Run, file: Path) -> bool:
        errors = [message for message in run.messages() if message["severity"] == "error"]
        entries = [entry for error in errors for entry in (error, *error["notes"])]
        if any(Path(entry.get("file", "")).name == file.name and entry["line"] in self.lines for entry in entries):
            return True
        quoted = {name for entry in entries for name in re.findall(r"'(?:der\()?(\w+)[^' ]*'", entry["message"])}
        return bool(quoted & self.names)


def items_of(code: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each item, with its semicolon, and whether it is among equations."""
    start, among_equations = 0, False
    for semicolon in re.finditer(";", code):
        while opener := OPENER.match(code, start):
            word = opener[0].split()[:1]
            among_equations = word == ["equation"] or (among_equations and word not in (["model"], ["connector"]))
            start = opener.end()
        if not re.match(r"(end|annotation|within)\b", code[start:]):
            yield start, semicolon.end(), among_equations
        start = semicolon.end()


def mutants_of(text: str, choose: random.Random) -> Iterator[Mutant]:
    code = code_of(text)
    for start, end, among_equations in items_of(code):
        item = code[start:end]
        first = text.count("\n", 0, start) + 1
        words = [word for word in NAME.finditer(item) if word[0] not in KEYWORDS]

        def mutant(kind: str, replacement: str) -> Mutant:
            return Mutant(kind, text[:start] + replacement + text[end:], range(first, first + item.count("\n") + 1),
                          {word[0].split(".")[0] for word in words})

        yield mutant("drop a semicolon", text[start:end - 1])
        if words:
            word = choose.choice(words)
            at = start + choose.randrange(word.start(), word.end())
            yield mutant("misspell a name", text[start:at] + ("k" if text[at] == "q" else "q") + text[at + 1:end])
        if item.startswith("connect("):
            yield mutant("drop a connection", "\n" * item.count("\n"))
        elif among_equations and not item.startswith("assert("):
            yield mutant("drop an equation", "\n" * item.count("\n"))
            yield mutant("duplicate an equation", f"{text[start:end]} {' '.join(item.split())}")


def subjects(folder: Path) -> Iterator[Path]:
    """Copies of the examples, and of the cases that run, since the examples have few equations of their own."""
    shutil.copytree(ROOT / "examples/Examples", folder / "Examples")
    yield from sorted(file for file in (folder / "Examples").glob("*.mo") if file.name != "package.mo")
    for case in sorted((ROOT / "tests/models/cases").glob("*.mo")):
        if simulate(case, folder).status == 0:
            yield Path(shutil.copy(case, folder))


def simulate(file: Path, folder: Path) -> Run:
    return execute([SHEAVE, "simulate", file, "--stop-time", "0", "-o", "-", "--diagnostics", "json"], folder)


def test_refusals_point_at_the_mutation(tmp_path):
    choose = random.Random(1)
    made, refused, found = Counter(), Counter(), Counter()
    for file in subjects(tmp_path):
        text = file.read_text("latin-1")
        mutants = list(mutants_of(text, choose))
        choose.shuffle(mutants)
        for kind in sorted({mutant.kind for mutant in mutants}):
            for mutant in [mutant for mutant in mutants if mutant.kind == kind][:MUTANTS_OF_EACH_KIND]:
                file.write_text(mutant.text, "latin-1")
                run = simulate(file, tmp_path)
                assert run.status in (0, 1), f"{mutant.text}\n{run.err}"
                made[kind] += 1
                refused[kind] += run.status
                if run.status and mutant.is_found_by(run, file):
                    found[kind] += 1
                elif run.status:
                    print(f"missed: {kind} at {file.name}:{mutant.lines[0]}: {run.err}")
        file.write_text(text, "latin-1")
    for kind in sorted(made):
        print(f"{kind}: {made[kind]} mutants, {refused[kind]} refused, {found[kind]} of those located")
    assert len(refused) == 5 and min(refused.values()) > 0
    assert found.total() >= 0.9 * refused.total()
