#!/usr/bin/env python3
"""Seeded random array expressions have the values that Python gives them.

Each is tried written out in a model, in a function whose sizes are known only at run time, and as a constant; and
all that once more in the text that `sheave flatten` prints.
"""
from __future__ import annotations

import math
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import SHEAVE, Failed, execute, read_columns, require_status, run_all  # noqa: E402

SEEDS = range(8)
EXPRESSIONS = 8
SIZE = 3  # Of the operand `A`, in both dimensions.
Rows = list[list[float]]


@dataclass
class Matrix:
    text: str
    rows: Rows


def table(n: int, m: int, element: Callable[[int, int], float]) -> Rows:
    return [[element(i, j) for j in range(m)] for i in range(n)]


class Generator:
    """Makes n by m matrices from the operand."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.operand = table(SIZE, SIZE, lambda i, j: self.random.randint(-20, 20) / 8)

    def make(self, n: int, m: int, depth: int) -> Matrix:
        forms = [self.elementwise, self.product, self.transposed, self.joined, self.mapped, self.comprehension,
                 self.reduced, self.chosen, self.outer]
        return self.random.choice(forms)(n, m, depth - 1) if depth > 0 else self.selection(n, m)

    def subscript(self, count: int) -> tuple[str, list[int]]:
        picked = [self.random.randrange(SIZE) for _ in range(count)]
        return self.random.choice([
            ("{" + ", ".join(str(i + 1) for i in picked) + "}", picked),
            (":" if count == SIZE else f"1:{count}", list(range(count))),
            (f"end:-1:end - {count - 1}", [SIZE - 1 - i for i in range(count)])])

    def selection(self, n: int, m: int) -> Matrix:
        (first, down), (second, across) = self.subscript(n), self.subscript(m)
        return Matrix(f"A[{first}, {second}]", table(n, m, lambda i, j: self.operand[down[i]][across[j]]))

    def elementwise(self, n: int, m: int, depth: int) -> Matrix:
        a, b = self.make(n, m, depth), self.make(n, m, depth)
        symbol, apply = self.random.choice([("+", float.__add__), ("-", float.__sub__), (".*", float.__mul__)])
        return Matrix(f"({a.text} {symbol} {b.text})", table(n, m, lambda i, j: apply(a.rows[i][j], b.rows[i][j])))

    def product(self, n: int, m: int, depth: int) -> Matrix:
        inner = self.random.randint(1, SIZE)
        a, b = self.make(n, inner, depth), self.make(inner, m, depth)
        return Matrix(f"({a.text}*{b.text})",
                      table(n, m, lambda i, j: sum(a.rows[i][k] * b.rows[k][j] for k in range(inner))))

    def transposed(self, n: int, m: int, depth: int) -> Matrix:
        a = self.make(m, n, depth)
        return Matrix(f"transpose({a.text})", table(n, m, lambda i, j: a.rows[j][i]))

    def joined(self, n: int, m: int, depth: int) -> Matrix:
        if n > 1:
            top, bottom = self.make(1, m, depth), self.make(n - 1, m, depth)
            return Matrix(f"[{top.text}; {bottom.text}]", top.rows + bottom.rows)
        if m > 1:
            left, right = self.make(1, m - 1, depth), self.make(1, 1, depth)
            return Matrix(f"cat(2, {left.text}, {right.text})", [left.rows[0] + right.rows[0]])
        return self.make(n, m, depth)

    def mapped(self, n: int, m: int, depth: int) -> Matrix:
        a = self.make(n, m, depth)
        name, apply = self.random.choice([("sin", math.sin), ("abs", math.fabs), ("-", float.__neg__)])
        return Matrix(f"({name}({a.text}))", table(n, m, lambda i, j: apply(a.rows[i][j])))

    def comprehension(self, n: int, m: int, depth: int) -> Matrix:
        a = self.make(1, 1, depth)
        return Matrix(f"{{A[i, j]*i + scalar({a.text}) for j in 1:{m}, i in 1:{n}}}",
                      table(n, m, lambda i, j: self.operand[i][j] * (i + 1) + a.rows[0][0]))

    def reduced(self, n: int, m: int, depth: int) -> Matrix:
        a = self.make(self.random.randint(1, SIZE), self.random.randint(1, SIZE), depth)
        name, apply = self.random.choice([("sum", math.fsum), ("min", min), ("max", max)])
        value = apply([element for row in a.rows for element in row])
        return Matrix(f"fill({name}({a.text}), {n}, {m})", table(n, m, lambda i, j: value))

    def chosen(self, n: int, m: int, depth: int) -> Matrix:
        a, b, i = self.make(n, m, depth), self.make(n, m, depth), self.random.randrange(SIZE)
        return Matrix(f"(if A[{i + 1}, 1] > 0.01 then {a.text} else {b.text})",
                      a.rows if self.operand[i][0] > 0.01 else b.rows)

    def outer(self, n: int, m: int, depth: int) -> Matrix:
        a, b = self.make(n, 1, depth), self.make(1, m, depth)
        return Matrix(f"outerProduct(vector({a.text}), vector({b.text}))",
                      table(n, m, lambda i, j: a.rows[i][0] * b.rows[0][j]))


def model_text(operand: Rows, matrices: list[Matrix]) -> str:
    literal = "[" + "; ".join(", ".join(map(str, row)) for row in operand) + "]"
    lines = ["model Random", f"  constant Real C[:, :] = {literal};", f"  Real A[{SIZE}, {SIZE}] = C*time;"]
    for k, matrix in enumerate(matrices):
        sizes = f"[{len(matrix.rows)}, {len(matrix.rows[0])}]"
        lines += [f"  function f{k} input Real A[:, :]; output Real B{sizes};",
                  f"  algorithm B := {matrix.text}; annotation(Inline = false); end f{k};",
                  f"  constant Real c{k}{sizes} = f{k}(C);",
                  f"  Real written{k}{sizes} = {matrix.text};",
                  f"  Real called{k}{sizes} = f{k}(A);",
                  f"  Real constant{k}{sizes} = c{k};"]
    return "\n".join([*lines, "end Random;\n"])


def check_result(folder: Path, source: str, matrices: list[Matrix]) -> None:
    require_status(execute([SHEAVE, "simulate", source, "--interval", 1, "-o", "result.csv"], folder))
    last = {name.strip("'"): values[-1] for name, values in read_columns(folder / "result.csv").items()}
    for k, matrix in enumerate(matrices):
        for way in ("written", "called", "constant"):
            for i, row in enumerate(matrix.rows):
                for j, right in enumerate(row):
                    name = f"{way}{k}[{i + 1},{j + 1}]"
                    if not math.isclose(last[name], right, rel_tol=1e-9, abs_tol=1e-9):
                        raise Failed(f"{source}: {name} of {matrix.text} is {last[name]}, not {right}")


def check(seed: int) -> None:
    generator = Generator(seed)
    size = partial(generator.random.randint, 1, SIZE)
    matrices = [generator.make(size(), size(), depth=3) for _ in range(EXPRESSIONS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Random.mo").write_text(model_text(generator.operand, matrices))
        check_result(folder, "Random.mo", matrices)
        flat = execute([SHEAVE, "flatten", "Random.mo"], folder)
        require_status(flat)
        (folder / "flat.mo").write_text(flat.out)
        check_result(folder, "flat.mo", matrices)


if __name__ == "__main__":
    sys.exit(run_all(((f"seed {seed}", partial(check, seed)) for seed in SEEDS), verbose=False))
