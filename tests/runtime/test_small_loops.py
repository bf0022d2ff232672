"""Small loops whose coefficients vary, which generated code solves wholly or in part, against NumPy and SciPy."""
import io
import os
import subprocess

import numpy as np
import pytest
from scipy.integrate import solve_ivp


def simulate(folder, declarations, equations, *options):
    source = folder / "M.mo"
    source.write_text(f"model M\n{declarations}\nequation\n{equations}\nend M;\n")
    command = [os.environ["SHEAVE"], "simulate", str(source), "--interval", "0.125", *options, "-o", "-"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode != 0:
        return None, run.stderr
    names = run.stdout.partition("\n")[0].replace('"', "").split(",")
    return dict(zip(names, np.loadtxt(io.StringIO(run.stdout), delimiter=",", skiprows=1).T)), run.stderr


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("decades", [0, 30, 150])
def test_a_stiff_state_is_fed_through_a_loop_in_any_units(size, decades, tmp_path):
    random = np.random.default_rng(size + decades)
    fixed = np.roll(np.eye(size) * 8, 1, axis=0) + random.uniform(-1, 1, (size, size))
    turning, drive = random.uniform(-1, 1, (size, size)), random.uniform(1, 2, size)
    rows, columns = 10.0 ** random.uniform(-decades, 0, (2, size))
    equations = [f"w = {columns[0]}*y1*(2 + sin(x));", "der(x) = 1e4*(cos(3*time) - x - 0.1*w);"]
    for i in range(size):
        terms = [f"({fixed[i, j]} + ({turning[i, j]})*cos(x + time))*{columns[j]}*y{j + 1}" for j in range(size)]
        equations.append(f"{rows[i]}*({' + '.join(terms)} + w/4) = {rows[i] * drive[i]}*(x + 2);")
    unknowns = ", ".join(f"y{j + 1}" for j in range(size))
    found, messages = simulate(tmp_path, f"Real x(start = 1, fixed = true), w, {unknowns};", "\n".join(equations))

    def solution(time, x):
        matrix = fixed + turning * np.cos(x + time)
        matrix[:, 0] += (2 + np.sin(x)) / 4
        return np.linalg.solve(matrix, drive * (x + 2))

    def slope(time, x):
        return 1e4 * (np.cos(3 * time) - x - 0.1 * solution(time, x[0])[0] * (2 + np.sin(x)))

    assert found and not messages, messages
    states = solve_ivp(slope, (0, 1), [1], method="Radau", t_eval=found["time"], rtol=1e-8, atol=1e-8).y[0]
    assert found["x"] == pytest.approx(states, abs=1e-4)
    for k, (time, x) in enumerate(zip(found["time"], found["x"])):
        values = [found[f"y{j + 1}"][k] * columns[j] for j in range(size)]
        assert values == pytest.approx(solution(time, x), abs=1e-13)


def test_a_coefficient_is_computed_only_in_its_own_branch(tmp_path):
    equations = """u = 1 - 2*time;
        a = 1 - (if noEvent(u > 0) then sqrt(u)*b else log(1 - u)*b);
        b = a*(1 + time);
        der(x) = a;"""
    found, messages = simulate(tmp_path, "Real u, a, b, x(start = 0, fixed = true);", equations)
    assert found and not messages, messages
    gains = [np.sqrt(u) if u > 0 else np.log(1 - u) for u in found["u"]]
    assert found["a"] == pytest.approx(1 / (1 + gains * (1 + found["time"])), rel=1e-14)


def test_a_nonlinear_loop_computes_from_outside_only_what_its_branches_need(tmp_path):
    equations = """u = 1 - 2*time;
        y^3 + y*cos(u) = (if noEvent(u > 0) then sqrt(u) + 0.1*y else u) + (if noEvent(y > 5) then y*log(u) else 0);
        der(x) = y;"""
    found, messages = simulate(tmp_path, "Real u, y(start = 1), x(start = 0, fixed = true);", equations)
    assert found and not messages, messages
    u, y = found["u"], found["y"]
    assert y**3 + y * np.cos(u) == pytest.approx(np.where(u > 0, np.sqrt(abs(u)) + 0.1 * y, u), abs=1e-9)


def test_a_determinant_that_is_only_rounding_gives_no_solution(tmp_path):
    equations = """k = noEvent(if time < 0.5 then 3 else 1 + time);
        0.1*k*a + 0.3*(1 + time)*b = 1;
        0.7*(1 + time)*a + 2.1*(1 + time)*b = 1;
        der(x) = a;"""
    found, messages = simulate(tmp_path, "Real k, a, b, x(start = 0, fixed = true);", equations)
    assert found is None and "contradict" in messages


def test_a_variable_that_has_become_free_keeps_its_value(tmp_path):
    equations = """g = if time < 0.5 then 1 + time else 0;
        g*a = g*b;
        (1 + time)*(a + b) = 4*(1 + time);
        der(x) = a;"""
    found, messages = simulate(tmp_path, "Real g, a, b, x(start = 0, fixed = true);", equations)
    assert found and "do not determine" in messages
    assert found["a"] == pytest.approx(2) and found["x"] == pytest.approx(2 * found["time"])
