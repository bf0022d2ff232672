"""Random nested resistor networks, against nodal analysis of the same network written flat."""
import csv
import io
import os
import random
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

PARTS = """
connector Pin Real v; flow Real i; end Pin;
model Resistor parameter Real R; Pin p, n; equation p.i + n.i = 0; p.v - n.v = R*p.i; end Resistor;
model Level parameter Real V; Pin p(v = V); end Level;
"""
Edge = tuple[str, str, int]


def network(name: str, depth: int, rng: random.Random, classes: list[str]) -> list[Edge]:
    """Appends a class with the pins p and n, and returns its resistors between named nodes."""
    nodes = ["p", *(f"{name}#{k}" for k in range(rng.randint(0, 2))), "n"]
    pairs = [*zip(nodes, nodes[1:]), *(rng.sample(nodes, 2) for _ in range(rng.randint(0, 2)))]
    pins: dict[str, list[str]] = {node: [node] if node in ("p", "n") else [] for node in nodes}
    edges, text = [], f"model {name} Pin p, n;"
    for k, (a, b) in enumerate(pairs):
        if depth > 0 and rng.random() < 0.5:
            ends = {"p": a, "n": b}
            inner = network(f"{name}_{k}", depth - 1, rng, classes)
            edges += [(ends.get(x, x), ends.get(y, y), r) for x, y, r in inner]
            text += f" {name}_{k} c{k};"
        else:
            edges.append((a, b, rng.randint(1, 9)))
            text += f" Resistor c{k}(R = {edges[-1][2]});"
        pins[a].append(f"c{k}.p")
        pins[b].append(f"c{k}.n")
    connections = []
    for group in pins.values():
        rng.shuffle(group)
        connections += [(pin, rng.choice(group[:k])) for k, pin in enumerate(group) if k > 0]
        connections.append(rng.sample(group, 2))  # One that adds nothing.
    rng.shuffle(connections)
    classes.append(f"{text} equation {' '.join(f'connect({a}, {b});' for a, b in connections)} end {name};")
    return edges


def conductance(edges: list[Edge]) -> Fraction:
    """Between p and n, by replacing each other node's star with a mesh."""
    mesh = [(a, b, Fraction(1, r)) for a, b, r in edges]
    for node in {end for edge in edges for end in edge[:2]} - {"p", "n"}:
        star: dict[str, Fraction] = {}
        for a, b, g in mesh:
            if node in (a, b):
                other = b if a == node else a
                star[other] = star.get(other, Fraction(0)) + g
        mesh = [edge for edge in mesh if node not in edge[:2]]
        mesh += [(a, b, star[a] * star[b] / sum(star.values())) for a in star for b in star if a < b]
    return sum((g for _, _, g in mesh), Fraction(0))


@pytest.mark.parametrize("seed", range(12))
def test_current_is_the_conductance(seed: int, tmp_path: Path) -> None:
    classes: list[str] = []
    edges = network("N", 3, random.Random(seed), classes)
    top = "model M N n; Level a(V = 1), b(V = 0); equation connect(a.p, n.p); connect(n.n, b.p); end M;"
    source = tmp_path / "M.mo"
    source.write_text("\n".join([PARTS, *classes, top]))
    command = [os.environ["SHEAVE"], "simulate", str(source), "M", "--stop-time", "0", "--select", "n.p.i", "-o", "-"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stderr) == (0, "")
    assert float(next(csv.DictReader(io.StringIO(run.stdout)))["n.p.i"]) == pytest.approx(float(conductance(edges)))
