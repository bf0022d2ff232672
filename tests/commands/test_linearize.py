import json
import math
import re

import numpy
import pytest
from harness import SHEAVE, execute

SHAFT = '''
model Shaft
  import Sheave.Rotational.*;
  parameter Real c = 1e4, d = 3;
  input Real u(start = 0);
  output Real y = b.w;
  Torque drive(tau = u);
  Inertia a(J = 0.2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  SpringDamper shaft(c = c, d = d);
  Inertia b(J = 0.7, phi(start = 0, fixed = true), w(start = 0, fixed = true));
equation
  connect(drive.flange, a.flange_a);
  connect(a.flange_b, shaft.flange_a);
  connect(shaft.flange_b, b.flange_a);
end Shaft;
'''


def linearize(folder, text, *arguments):
    (folder / "M.mo").write_text(text)
    return execute([SHEAVE, "linearize", "M.mo", *arguments], folder)


def linear_model(folder, text, *arguments):
    run = linearize(folder, text, *arguments, "-o", "-")
    assert run.status == 0, run.err
    return json.loads(run.out)


@pytest.mark.parametrize("c, d", [(1e4, 3), (1e4, 0), (3e11, 50), (1e-3, 1e-3)])
def test_the_modes_of_two_inertias_on_a_shaft(tmp_path, c, d):
    found = linear_model(tmp_path, SHAFT, "--set", f"c={c}", "--set", f"d={d}")
    *free, twist = found["modes"]
    omega = math.sqrt(c * (1 / 0.2 + 1 / 0.7))
    assert [mode["frequency"] for mode in free] == [0, 0]
    assert twist["frequency"] == pytest.approx(omega / (2 * math.pi), rel=1e-12)
    assert twist["damping"] == pytest.approx(d * omega / (2 * c), rel=1e-9)

    A, B, C, D = (numpy.array(found[name]) for name in "ABCD")
    s = 0.7j * omega
    response = (C @ numpy.linalg.solve(s * numpy.eye(4) - A, B) + D).item()
    assert response == pytest.approx((d * s + c) / (s * (0.14 * s * s + 0.9 * (d * s + c))), rel=1e-9)


def test_explain_names_the_same_states(tmp_path):
    states = linear_model(tmp_path, SHAFT)["states"]
    explained = execute([SHEAVE, "explain", "M.mo"], tmp_path).out
    assert "y" in states and "y (= b.w)" in explained
    assert all(re.search(rf" {re.escape(state)}[ ,\n]", explained) for state in states)


def test_it_follows_the_run_through_events_loops_and_inputs(tmp_path):
    (tmp_path / "u.csv").write_text("time,u\n0,0\n2,10\n")
    found = linear_model(tmp_path, '''
      model M
        input Real u;
        output Real y(start = 1), minus = -x;
        Real x(start = 0, fixed = true);
      equation
        der(x) = if time < 1 then 0 else 3*x*y;
        y^3 + y = u - x;
      end M;''', "--time", "2", "--input", "u.csv")
    assert (found["time"], found["inputs"], found["outputs"]) == (2, ["u"], ["y", "minus"])
    sign = {"x": 1, "minus": -1}[found["states"][0]]
    assert numpy.allclose(found["A"], [[6]]) and numpy.allclose(found["B"], [[0]])
    assert numpy.allclose(found["C"], [[-sign / 13], [-sign]]) and numpy.allclose(found["D"], [[1 / 13], [0]])
    assert found["modes"][0]["damping"] == -1


def test_a_slow_mode_beside_a_fast_one_is_not_taken_for_zero(tmp_path):
    found = linear_model(tmp_path, "model M Real x, y; equation der(x) = 1e8*(y - x); der(y) = -1e-4*y; end M;")
    assert [mode["real"] for mode in found["modes"]] == pytest.approx([-1e-4, -1e8])


def test_a_model_without_states(tmp_path):
    found = linear_model(tmp_path, "model M input Real u(start = 3); output Real y = u^2; end M;")
    assert (found["A"], found["D"], found["modes"]) == ([], [[6]], [])


@pytest.mark.parametrize("equations, arguments, status, cause", [
    ("der(x) = 1;", ["--time", "-1"], 2, "before the start time"),
    ("der(x) = 1;", ["--time", "soon"], 2, "takes a number"),
    ("der(x) = 1;", ["-o", "M.mo"], 2, ".json"),
    ('der(x) = 1; when x > 1 then terminate("done"); end when;', ["--time", "2"], 3, "terminated"),
    ("der(x) = sqrt(x);", [], 0, "warning: at time 0: a slope by 'x' is infinite"),
])
def test_what_cannot_be_linearised_is_named(tmp_path, equations, arguments, status, cause):
    run = linearize(tmp_path, f"model M Real x(start = 0, fixed = true); equation {equations} end M;", *arguments)
    assert run.status == status and cause in run.err
