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


@pytest.mark.parametrize("seed", range(24))
def test_accuracy_does_not_depend_on_the_size(seed, tmp_path):
    random = np.random.default_rng(seed)
    size, scale = random.integers(1, 6), 10.0 ** -(seed // 2 + 1)
    matrix = stable_matrix(random, size)
    # Even seeds are released from a small state, and odd ones are pushed from rest.
    start, push = scale * random.normal(size=(2, size)) * [[1 - seed % 2], [10 * (seed % 2)]]
    source = tmp_path / "M.mo"
    source.write_text(f"model M Real x[{size}](start = {literal(start)}, each fixed = true);"
                      f" equation der(x) = {literal(matrix)}*x + {literal(push)}; end M;")
    command = [os.environ["SHEAVE"], "simulate", str(source), "--interval", "0.02", "-o", "-"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    rows = np.loadtxt(io.StringIO(run.stdout), delimiter=",", skiprows=1)
    rest = -np.linalg.solve(matrix, push)
    exact = np.array([rest + expm(matrix * time) @ (start - rest) for time in rows[:, 0]])
    assert np.abs(rows[:, 1:] - exact).max() < 3e-3 * np.abs(exact).max()
