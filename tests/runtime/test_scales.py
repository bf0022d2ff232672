"""Random linear systems, at sizes from 1 down to 1e-12, against the matrix exponential."""
import io
import os
import subprocess

import numpy as np
import pytest
from scipy.linalg import expm


def literal(array):
    return "{" + ", ".join(literal(part) if np.ndim(part) else repr(float(part)) for part in array) + "}"


def stable_matrix(random, size):
    """Rotation and damping, with rates from 1 to 100."""
    turn, loss = random.normal(size=(2, size, size))
    return 10 ** random.uniform(0, 1.5) * (turn - turn.T) - 10 ** random.uniform(-1, 1.5) * loss @ loss.T


def simulate(folder, matrix, start, push):
    source = folder / "M.mo"
    source.write_text(f"model M Real x[{len(start)}](start = {literal(start)}, each fixed = true);"
                      f" equation der(x) = {literal(matrix)}*x + {literal(push)}; end M;")
    command = [os.environ["SHEAVE"], "simulate", str(source), "--interval", "0.02", "-o", "-"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    return np.loadtxt(io.StringIO(run.stdout), delimiter=",", skiprows=1)


@pytest.mark.parametrize("seed", range(24))
def test_accuracy_does_not_depend_on_the_size(seed, tmp_path):
    random = np.random.default_rng(seed)
    size, scale = random.integers(1, 6), 10.0 ** -(seed // 2 + 1)
    matrix = stable_matrix(random, size)
    # Even seeds are released from a small state, and odd ones are pushed from rest.
    start, push = scale * random.normal(size=(2, size)) * [[1 - seed % 2], [10 * (seed % 2)]]
    rows = simulate(tmp_path, matrix, start, push)
    rest = -np.linalg.solve(matrix, push)
    exact = np.array([rest + expm(matrix * time) @ (start - rest) for time in rows[:, 0]])
    assert np.abs(rows[:, 1:] - exact).max() < 3e-3 * np.abs(exact).max()


@pytest.mark.parametrize("seed", range(12))
def test_a_large_state_drives_small_ones_from_rest(seed, tmp_path):
    random = np.random.default_rng(seed)
    size = random.integers(2, 6)
    matrix = np.zeros((size + 1, size + 1))
    matrix[0, 0] = -random.uniform(0.1, 5)
    matrix[1:, 1:] = stable_matrix(random, size)
    matrix[1:, 0] = 10.0 ** -seed * random.normal(size=size)
    start = np.eye(size + 1)[0]
    rows = simulate(tmp_path, matrix, start, 0 * start)
    exact = np.array([expm(matrix * time) @ start for time in rows[:, 0]])[:, 1:]
    assert np.abs(rows[:, 2:] - exact).max() < 3e-3 * np.abs(exact).max()
