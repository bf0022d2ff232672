#!/usr/bin/env python3
"""Run the examples in the README and the manual. docs/testing.md lists the kinds of block. SHEAVE names the program."""
from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from shutil import copytree
from textwrap import dedent

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import (ROOT, SHEAVE, Failed, Run, Skipped, execute, has_library, options_parser, require,  # noqa: E402
                     require_status, run_all)
from harness.modelica import classes_in, code_of  # noqa: E402

FENCE = re.compile(r"^( *)(`{3,})(\S*)(.*)\n((?:.*\n)*?)\1\2$", re.M)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)")
NOT_RUN = ("sh", "text", "json", "csv", "c", "cpp", "cmake", "math", "mermaid")
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([str(SHEAVE.parent), str(Path(sys.executable).parent), os.environ["PATH"]]),
    "PYTHONPATH": str(SHEAVE.parent.parent / "python"),
    "MPLBACKEND": "Agg",
}


@dataclass
class Block:
    line: int
    language: str
    settings: dict[str, str]
    text: str


def blocks_of(text: str) -> list[Block]:
    return [Block(text.count("\n", 0, found.start()) + 1, found[3],
                  dict(word.partition("=")[::2] for word in found[4].split()), dedent(found[5]))
            for found in FENCE.finditer(text)]


def shows(run: Run, lines: list[str]) -> None:
    """The lines appear in the output in their order, however they are spaced; `...` stands for any text."""
    output = iter(" ".join(line.split()) for line in run.out.splitlines())
    for line in lines:
        if line.strip() not in ("", "..."):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            require(any(re.fullmatch(pattern, printed) for printed in output), f"the output lacks {line!r}", run)


class Page:
    """The blocks of a page run in order, in one folder."""

    def __init__(self, path: Path, folder: Path):
        self.path, self.folder = path, folder
        self.text = path.read_text()
        self.blocks = blocks_of(self.text)
        copytree(ROOT / "examples", folder / "examples")

    def tests(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield f"{self.path.name}, links", self.check_links
        scripts = [block for block in self.blocks if block.language == "python" and "file" not in block.settings]
        for block in self.blocks:
            name = f"{self.path.name}:{block.line}"
            if "file" in block.settings:
                self.save(block.settings["file"], block.text)
            elif block.language == "modelica":
                if "fragment" not in block.settings:
                    yield name, partial(self.run_model, block)
            elif block.language == "console":
                yield name, partial(self.run_commands, block)
            elif block.language == "python":
                if block is scripts[-1]:
                    yield name, partial(self.run_python, scripts)
            elif block.language not in NOT_RUN:
                yield name, partial(self.refuse, block)

    def check_links(self) -> None:
        for target in LINK.findall(re.sub(r"`[^`\n]*`", "", FENCE.sub("", self.text))):
            if not (self.path.parent / target).exists():
                raise Failed(f"there is no {target}")

    def refuse(self, block: Block) -> None:
        raise Failed(f"no rule says how to run a block of {block.language or 'no language'}")

    def save(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def skip_without_library(self, block: Block) -> None:
        if "needs" in block.settings and not has_library(block.settings["needs"]):
            raise Skipped(f"MODELICAPATH lacks {block.settings['needs']}")

    def run_model(self, block: Block) -> None:
        classes = classes_in(code_of(block.text))
        if not classes:
            raise Failed("the block holds no class; mark an excerpt as a fragment")
        main = classes[-1]
        self.save(f"{main.name}.mo", block.text)
        self.skip_without_library(block)
        severity = next((key for key in ("error", "warning") if key in block.settings), None)
        used_later = any(later.line > block.line and later.language in ("console", "python")
                         and f"{main.name}.mo" in later.text for later in self.blocks)
        if not severity and (used_later or not main.runnable):
            return
        run = execute([SHEAVE, "simulate", f"{main.name}.mo", main.name, "--diagnostics", "json"], self.folder)
        require((run.status != 0) == (severity == "error"), f"status {run.status}", run)
        if severity:
            wanted = (severity, block.settings[severity])
            given = [(message["severity"], message["code"]) for message in run.messages()]
            require(wanted in given, f"there is no {severity} with the code {wanted[1]}", run)

    def run_commands(self, block: Block) -> None:
        self.skip_without_library(block)
        entries = re.split(r"^\$ ", block.text.replace("\\\n", ""), flags=re.M)[1:]
        if not entries:
            raise Failed("the block holds no command")
        for count, entry in enumerate(entries, 1):
            command, *lines = entry.splitlines()
            run = execute(["bash", "-c", f"exec 2>&1; {command}"], self.folder, env=ENVIRONMENT)
            require_status(run, int(block.settings.get("status", 0)) if count == len(entries) else 0)
            shows(run, lines)

    def run_python(self, blocks: list[Block]) -> None:
        needs = {block.line: block.settings["needs"].split(",") for block in blocks if "needs" in block.settings}
        lacking = {line: module for line, modules in needs.items() for module in modules if not find_spec(module)}
        self.save("page_examples.py", "\n".join(block.text for block in blocks if block.line not in lacking))
        require_status(execute([sys.executable, "page_examples.py"], self.folder, env=ENVIRONMENT))
        if lacking:
            raise Skipped(f"some blocks need {', '.join(sorted(set(lacking.values())))}")


def tests_of(paths: list[Path]) -> Iterator[tuple[str, Callable[[], None]]]:
    for path in paths:
        with tempfile.TemporaryDirectory() as folder:
            yield from Page(path, Path(folder)).tests()


def main() -> int:
    options = options_parser(__doc__, [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]).parse_args()
    return run_all(tests_of(options.paths), options.verbose)


if __name__ == "__main__":
    sys.exit(main())
