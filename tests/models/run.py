#!/usr/bin/env python3
"""Run the whole-model tests. docs/testing.md says how one is written. SHEAVE names the program."""
from __future__ import annotations

import json
import operator
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import (SHEAVE, Failed, Run, Skipped, execute, has_library, options_parser, read_columns,  # noqa: E402
                     require, require_status, run_all, value_at)
from harness.modelica import NAME, Class, classes_in, code_of  # noqa: E402

DIRECTIVE = re.compile(r"// *(expect|options|command|needs): *(.*?)\s*$", re.M)
COMPARISONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}
OUTCOMES = {"ok": 0, "refused": 1, "fails": 3}


@dataclass
class Value:
    name: str
    time: float
    value: float
    tolerance: float


@dataclass
class Test:
    file: Path
    model: str
    command: list[str] = field(default_factory=lambda: ["simulate"])
    options: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    status: int = 0
    silent: bool = False
    codes: list[str] = field(default_factory=list)
    lines: list[list[int]] = field(default_factory=list)  # One line of each list must be cited.
    texts: list[tuple[bool, str, str]] = field(default_factory=list)  # Whether it must, "says" or "prints", and what.
    values: list[Value] = field(default_factory=list)
    stats: list[tuple[str, str, int]] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    def expect(self, text: str, line: int) -> None:
        if found := re.fullmatch(r"status (\d+)", text):
            self.status = int(found[1])
        elif found := re.fullmatch(r"code (\S+)", text):
            self.codes.append(found[1])
        elif found := re.fullmatch(r"line (\d+)|here", text):
            self.lines.append([int(found[1] or line)])
        elif found := re.fullmatch(r"(never )?(says|prints) (.+)", text):
            self.texts.append((not found[1], found[2], found[3]))
        elif found := re.fullmatch(r"value (.+) at (\S+) = (\S+) \+- (\S+)", text):
            self.values.append(Value(found[1], float(found[2]), float(found[3]), float(found[4])))
        elif found := re.fullmatch(r"stat (\w+) (=|<=|>=) (\d+)", text):
            self.stats.append((found[1], found[2], int(found[3])))
        elif text == "silent":
            self.silent = True
        else:
            self.unreadable.append(text)


def read_test(file: Path, model: str, text: str, start: int, end: int) -> Test:
    test = Test(file, model)
    for found in DIRECTIVE.finditer(text, start, end):
        key, value = found[1], found[2]
        if key == "expect":
            test.expect(value, text.count("\n", 0, found.start()) + 1)
            continue
        words = [word.replace("{folder}", str(file.parent)) for word in shlex.split(value)]
        if key == "command":
            test.command = words
        else:
            (test.options if key == "options" else test.needs).extend(words)
    return test


def is_test(member: Class, text: str, code: str) -> bool:
    if DIRECTIVE.search(text, member.start, member.end):
        return True
    if not member.runnable:
        return False
    elsewhere = code[:member.start] + code[member.end:]
    is_helper = re.search(rf"(?<!\w){re.escape(member.name)}(?!\w)", elsewhere)
    return not is_helper or bool(re.search(r"\bexperiment\b", code[member.start:member.end]))


def tests_in_file(file: Path) -> Iterator[Test]:
    text = file.read_bytes().decode(errors="replace")
    code = code_of(text)
    tops = classes_in(code)
    if not tops or tops[0].kind != "package":
        yield read_test(file, tops[0].name if len(tops) == 1 else file.stem, text, 0, len(text))
        return
    for member in classes_in(code, tops[0].body, tops[0].end):
        if is_test(member, text, code):
            yield read_test(file, f"{tops[0].name}.{member.name}", text, member.start, member.end)


def tests_in_table(table: Path) -> Iterator[Test]:
    """An expected.json has an entry for each file beside it, or for each model of the one package there."""
    for name, expected in json.loads(table.read_text()).items():
        test = Test(table.with_name(f"{name}.mo"), name, status=OUTCOMES[expected["outcome"]])
        if not test.file.exists():
            (test.file,) = table.parent.glob("*.mo")
            test.model = f"{test.file.stem}.{name}"
        for parameter, value in expected.get("set", {}).items():
            test.options += ["--set", f"{parameter}={value if isinstance(value, str) else json.dumps(value)}"]
        test.texts = [(True, "says", word) for word in expected.get("message_has", [])]
        if line := expected.get("line"):
            test.lines.append(line if isinstance(line, list) else [line])
        for check in expected.get("checks", []):
            tolerance = check.get("abs", 0) + check.get("rel", 0) * abs(check["value"])
            test.values.append(Value(check["variable"], check["time"], check["value"], tolerance))
        yield test


def tests_in(path: Path) -> Iterator[Test]:
    if path.is_file():
        yield from tests_in_file(path)
    elif (path / "expected.json").exists():
        yield from tests_in_table(path / "expected.json")
    elif path.name != "Resources" and not (path / "package.mo").exists():
        for entry in sorted(path.iterdir()):
            if entry.is_dir() or entry.suffix == ".mo":
                yield from tests_in(entry)


def split_options(options: list[str]) -> tuple[list[str], list[str]]:
    """Those that shape the model, and those of the run."""
    shaping = {j for i, word in enumerate(options) if word in ("--set", "-L") for j in (i, i + 1)}
    return [w for i, w in enumerate(options) if i in shaping], [w for i, w in enumerate(options) if i not in shaping]


def flat_name(name: str) -> str:
    """In a flat model, each variable's whole name is one identifier."""
    return name if re.fullmatch(NAME, name) else "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"


def launch(test: Test, via: str | None, folder: Path, limit: float) -> Run:
    reporting = ["--diagnostics", "json"]
    if test.command == ["simulate"]:
        reporting += ["-o", "result.csv"] if "-o" not in test.options else []
        reporting += ["--stats", "stats.json"] if test.stats else []
        reporting += [word for name in sorted({value.name for value in test.values}) for word in ("--select", name)]
    if via is None:
        return execute([SHEAVE, *test.command, test.file, test.model, *test.options, *reporting], folder, limit)
    shaping, running = split_options(test.options)
    output = ["-o", "simulator"] if via == "build" else []
    made = execute([SHEAVE, via, test.file, test.model, *shaping, *output], folder, limit)
    require_status(made)
    if via == "build":
        return execute([folder / "simulator", *running, *reporting[2:]], folder, limit)
    (folder / "flat.mo").write_text(made.out)
    return execute([SHEAVE, "simulate", "flat.mo", *running, *reporting], folder, limit)


def check_messages(test: Test, run: Run) -> None:
    messages = run.messages()
    entries = [entry for message in messages for entry in (message, *message["notes"])]
    said = "\n".join(entry["message"] for entry in entries)
    for code in test.codes:
        require(any(message["code"] == code for message in messages), f"no message has the code {code}", run)
    cited = {entry["line"] for entry in entries if entry.get("file", "").endswith(test.file.name)}
    for lines in test.lines:
        require(not cited.isdisjoint(lines), f"no message cites line {lines[0]}", run)
    for wanted, verb, text in test.texts:
        found = text in (said if verb == "says" else run.out)
        require(found == wanted, f"it {'never ' if wanted else ''}{verb} {text!r}", run)
    require(not (test.silent and messages), "it is not silent", run)


def check_results(test: Test, folder: Path) -> None:
    columns = read_columns(folder / "result.csv") if test.values else {}
    for value in test.values:
        if value.name not in columns:
            raise Failed(f"there is no column {value.name}")
        got = value_at(columns["time"], columns[value.name], value.time)
        if not abs(got - value.value) <= value.tolerance:
            raise Failed(f"{value.name} at {value.time} is {got:.10g}, not {value.value:.10g}")
    for name, comparison, count in test.stats:
        got = json.loads((folder / "stats.json").read_text())[name]
        if not COMPARISONS[comparison](got, count):
            raise Failed(f"{name} is {got}, not {comparison} {count}")


def run_test(test: Test, via: str | None, limit: float) -> None:
    if test.unreadable:
        raise Failed(f"cannot read the expectation {test.unreadable[0]!r}")
    for library in test.needs:
        if not has_library(library):
            raise Skipped(f"MODELICAPATH lacks {library}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run = launch(test, via, folder, limit)
        require_status(run, test.status)
        if via is None:
            check_messages(test, run)
        try:
            check_results(test, folder)
        except OSError as error:
            raise Failed(f"cannot read the result: {error}") from None


def main() -> int:
    parser = options_parser(__doc__, [Path(__file__).parent])
    parser.add_argument("-k", metavar="REGEX", default="", help="only the models whose name matches")
    parser.add_argument("--via", choices=["flatten", "build"],
                        help="run the flat model, or a built simulator, of each model that must simulate")
    parser.add_argument("--limit", type=float, default=120, metavar="SECONDS", help="for one model")
    options = parser.parse_args()

    tests = [test for path in options.paths for test in tests_in(path.resolve()) if re.search(options.k, test.model)]
    if options.via:
        tests = [test for test in tests if test.status == 0 and test.command == ["simulate"]]
    for value in (value for test in tests for value in test.values if options.via == "flatten"):
        value.name = flat_name(value.name)
    return run_all(((test.model, partial(run_test, test, options.via, options.limit)) for test in tests),
                   options.verbose)


if __name__ == "__main__":
    sys.exit(main())
