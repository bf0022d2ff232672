#!/usr/bin/env python3
"""Run clang-tidy on the project's C++, skipping the files that have passed before with the same content.

Most of clang-tidy's time goes into the standard headers. So sources with the same flags are checked together, as one
translation unit, as long as the names that they keep to themselves do not collide.
"""
from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sheave-tidy"
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
BATCH_SIZE = 32
INCLUDE = re.compile(r'^#include "(.+)"', re.M)
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.M | re.S)
DECLARED = re.compile(r"^(?:class|struct|using|enum(?: class)?) (\w+)(?: |;)|^\w[^=({\n]*?[ *&](\w+)(?: =|[({[])", re.M)


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]


@cache
def text_of(path: Path) -> str:
    return path.read_text(errors="replace")


def project_sources() -> list[Source]:
    sources = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if path.suffix == ".cpp" and not path.is_relative_to(BUILD):
            words = shlex.split(entry["command"])
            sources[path] = Source(path, tuple(words[1:words.index("-o")]))
    return [sources[path] for path in sorted(sources)]


def with_headers(path: Path) -> list[Path]:
    found = [path]
    for file in found:
        headers = (ROOT / name for name in INCLUDE.findall(text_of(file)))
        found += [header for header in headers if header not in found and header.exists()]
    return found


def stamp_of(source: Source) -> Path:
    """The file that exists once this content has passed, in any checkout."""
    parts = [TIDY[0], " ".join(source.flags).replace(str(ROOT), "")]
    parts += map(text_of, [ROOT / ".clang-tidy", *with_headers(source.path)])
    return PASSED / hashlib.sha256("\0".join(parts).encode()).hexdigest()


def private_names(source: Source) -> set[str]:
    blocks = UNNAMED_NAMESPACE.findall(text_of(source.path))
    return {kind or value for block in blocks for kind, value in DECLARED.findall(block)}


def batches_of(sources: list[Source]) -> list[list[Source]]:
    batches: list[tuple[list[Source], set[str]]] = []
    for source in sources:
        names = private_names(source)
        for batch, taken in batches:
            alike = batch[0].flags == source.flags and batch[0].path.parent == source.path.parent
            if alike and len(batch) < BATCH_SIZE and taken.isdisjoint(names):
                batch.append(source)
                taken |= names
                break
        else:
            batches.append(([source], names))
    return [batch for batch, _ in batches]


def check(batch: list[Source]) -> bool:
    start = time.monotonic()
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        print(*(f'#include "{source.path}"' for source in batch), sep="\n", file=unit, flush=True)
        # The build reports the compiler's warnings.
        run = subprocess.run([*TIDY, unit.name, "--", *batch[0].flags, "-w"], cwd=BUILD, capture_output=True, text=True)
    if "[clang-diagnostic-error]" in run.stdout and len(batch) > 1:  # Names collide after all.
        half = len(batch) // 2
        return check(batch[:half]) & check(batch[half:])
    folder = batch[0].path.parent.relative_to(ROOT)
    report = run.stdout + run.stderr if run.returncode else ""
    print(f"{report}{folder}: {len(batch)} files in {time.monotonic() - start:.0f} s", flush=True)
    if run.returncode == 0:
        for source in batch:
            stamp_of(source).touch()
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders (default: all)")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    PASSED.mkdir(parents=True, exist_ok=True)
    sources = [s for s in project_sources() if any(s.path.is_relative_to(path.resolve()) for path in options.paths)]
    changed = [source for source in sources if not stamp_of(source).exists()]
    print(f"{len(changed)} of {len(sources)} files to check", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        return 0 if all(list(pool.map(check, batches_of(changed)))) else 1


if __name__ == "__main__":
    sys.exit(main())
