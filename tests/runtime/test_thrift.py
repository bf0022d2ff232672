"""The ways in which a run saves evaluations leave its result right."""
import json

import numpy as np
import pytest
from harness import SHEAVE, execute, read_columns
from scipy.linalg import expm

METHODS = ["dop853", "radau", "ida"]


def simulate(folder, text, *options):
    (folder / "M.mo").write_text(f"model M {text} end M;")
    return execute([SHEAVE, "simulate", "M.mo", "-o", "result.csv", "--stats", "stats.json", *options], folder)


def solve(folder, text, *options):
    run = simulate(folder, text, *options)
    assert run.status == 0, run.err
    columns = {name: np.array(values) for name, values in read_columns(folder / "result.csv").items()}
    return columns, json.loads((folder / "stats.json").read_text())


def counted(push):
    """An oscillator whose position is counted in tenths, and which may drive a further state."""
    return f"""Real x(start = 0, fixed = true), v(start = 1, fixed = true), y(start = 1, fixed = true);
      Integer tenths = integer(10*x + 0.5);
    equation der(x) = v; der(v) = -x; der(y) = {push};"""


@pytest.mark.parametrize("method", METHODS)
def test_events_that_no_state_feels_cost_few_steps(tmp_path, method):
    options = ["--stop-time", "20", "--solver", method]
    rows, counts = solve(tmp_path, counted("0"), *options)
    _, plain = solve(tmp_path, counted("0").replace("integer(10*x + 0.5)", "0"), *options)
    assert counts["events"] > 100
    assert counts["steps"] < 2 * plain["steps"]
    assert rows["x"] == pytest.approx(np.sin(rows["time"]), abs=3e-4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("power", [1, 2, 3])
def test_an_event_that_only_bends_a_derivative_is_felt(tmp_path, method, power):
    rows, _ = solve(tmp_path, counted(f"if x > 0.3 then (x - 0.3)^{power} else 0"), "--stop-time", "20",
                    "--solver", method)
    push = np.maximum(np.sin(np.linspace(0, 20, 400_001)) - 0.3, 0) ** power
    assert rows["y"][-1] == pytest.approx(1 + 20 * (push.sum() - push[-1] / 2) / 400_000, rel=3e-4)


@pytest.mark.parametrize("method", METHODS)
def test_an_unfelt_event_may_set_a_timer_within_its_step(tmp_path, method):
    rows, _ = solve(tmp_path, """Real x(start = 0, fixed = true), y(start = 0, fixed = true);
        discrete Real due(start = 10, fixed = true);
      equation
        der(x) = 1;
        der(y) = if time >= due and time < due + 1e-3 then 1e3 else 0;
        when x > 0.5 then due = time + 1e-3; end when;""", "--solver", method)
    assert rows["y"][-1] == pytest.approx(1, rel=1e-6)


def test_a_wave_through_one_large_loop(tmp_path):
    """Masses hang from the nodes of a chain of springs. Far from the first, rounding is all that moves them."""
    size = 200
    rows, counts = solve(tmp_path, f"""constant Integer n = {size};
        Real x[n](start = {{if i == 1 then 1 else 0 for i in 1:n}}, each fixed = true), node[n];
        Real v[n](each start = 0, each fixed = true);
      equation
        der(x) = v;
        der(v) = 10*(node - x);
        for i in 1:n loop
          3*node[i] = x[i] + (if i > 1 then node[i - 1] else 0) + (if i < n then node[i + 1] else 0);
        end for;""", "--stop-time", "10", "--select", "x[*]")
    unit = np.eye(size)
    pull = 10 * (np.linalg.inv(3 * unit - np.eye(size, k=1) - np.eye(size, k=-1)) - unit)
    exact = expm(10 * np.block([[0 * unit, unit], [pull, 0 * unit]]))[:size, 0]
    assert [rows[f"x[{i + 1}]"][-1] for i in range(size)] == pytest.approx(exact, abs=1e-4)
    assert counts["steps"] < 1000
