#!/usr/bin/env python3
"""Fuzz the compiler, seeded from the project's own models. Arguments go to libFuzzer, as in -max_total_time=1200.

It needs the target sheave_fuzz of the sanitize preset, and keeps its corpus and findings in build-sanitize/fuzz.
"""
from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
from harness import ROOT  # noqa: E402
from harness.modelica import NAME, Class, classes_in, code_of  # noqa: E402

LONGEST = 4000


def with_helpers(model: Class, neighbours: list[Class], code: str) -> str:
    """The model, after the classes beside it that it needs."""
    needed = [model]
    for user in needed:
        names = set(re.findall(NAME, code[user.start:user.end]))
        needed += [other for other in neighbours if other.name in names and other not in needed]
    return "\n".join(code[each.start:each.end] for each in reversed(needed))


def seeds_of(text: str) -> Iterator[str]:
    """Small files, each with a model named Fuzzed."""
    code = code_of(text)
    tops = classes_in(code)
    in_package = len(tops) == 1 and tops[0].kind == "package"
    classes = classes_in(code, tops[0].body, tops[0].end) if in_package else tops
    imports = "".join(re.findall(r"^  import .*\n", code, re.M)) if in_package else ""
    for model in classes:
        if model.runnable:
            yield (f"package P\n{imports}{with_helpers(model, classes, text)}\nend P;\n"
                   f"model Fuzzed extends P.{model.name}; end Fuzzed;\n")


def main() -> None:
    folder = ROOT / "build-sanitize/fuzz"
    for name in ("seeds", "corpus"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for file in (ROOT / "tests/models").glob("*/*.mo"):
        for count, seed in enumerate(seeds_of(re.sub(r" *// .*", "", file.read_text("latin-1")))):
            if len(seed) <= LONGEST:
                (folder / f"seeds/{file.parent.name}-{file.stem}-{count}.mo").write_text(seed, "latin-1")
    os.chdir(folder)
    os.environ.pop("MODELICAPATH", None)
    program = str(ROOT / "build-sanitize/bin/sheave_fuzz")
    # The sanitizers make the compiler some ten times slower and three times larger.
    os.execv(program, [program, f"-max_len={LONGEST}", "-timeout=60", "-rss_limit_mb=6000", "-mutate_depth=2",
                       "-entropic_scale_per_exec_time=1", "-print_funcs=0", *sys.argv[1:], "corpus", "seeds"])


if __name__ == "__main__":
    main()
