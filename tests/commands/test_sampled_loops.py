"""Margins of sampled loops wherever they are opened, and controllers that no linear model can follow."""
import math

import numpy
import pytest
from harness.studies import Bench
from pytest import approx
from scipy.signal import cont2discrete

LATE_OUTPUT = '''
model M "The controller's output comes a third of a period after its measurement"
  discrete Real u(start = 0, fixed = true), v(start = 0, fixed = true);
  Real x(start = 0, fixed = true), y = x;
equation
  when sample(0, 0.1) then v = -5*y; end when;
  when sample(0.1/3, 0.1) then u = v; end when;
  der(x) = u;
end M;
'''
CASCADE = '''
model M
  discrete Real u(start = 0, fixed = true), w_ref(start = 0, fixed = true);
  Real w(start = 0, fixed = true), x(start = 0, fixed = true);
equation
  when sample(0, 0.1) then w_ref = -5*x; end when;
  when sample(0, 0.01) then u = 50*(w_ref - w); end when;
  der(w) = u;
  der(x) = w;
end M;
'''
INNER_LOOP = '''
model M "A sampled speed loop round a continuous current loop"
  discrete Real wanted(start = 0, fixed = true);
  Real i(start = 0, fixed = true), w(start = 0, fixed = true), measured = w, torque = i, v = 100*(wanted - i);
equation
  when sample(0, 0.1) then wanted = -5*measured; end when;
  der(i) = v;
  der(w) = torque;
end M;
'''


@pytest.mark.parametrize("signal", ["u", "v", "y"])
def test_an_output_that_comes_late(tmp_path, signal):
    bench = Bench(tmp_path, LATE_OUTPUT)
    s, response = bench.response("--open", signal)
    z = numpy.exp(0.1 * s)
    assert response == approx(0.5 * (2 * z + 1) / (3 * z * (z - 1)), rel=1e-7)
    found = bench.json("linearize", "--open", signal)
    assert found["gain_margin"]["value"] == approx(6)
    a, b, c = (numpy.array(found[name]) for name in "ABC")
    assert max(abs(numpy.linalg.eigvals(a - 6 * b @ c))) == approx(1)


def test_the_slow_loop_of_a_cascade(tmp_path):
    step = numpy.array([[0.5, 0, 0.5], [0.0075, 1, 0.0025], [0, 0, 1]])  # Of w, x and w_ref.
    period = numpy.linalg.matrix_power(step, 10)
    s, response = Bench(tmp_path, CASCADE).response("--open", "w_ref", "--frequencies", "0.1,1,5")
    expected = [5 * numpy.linalg.solve(z * numpy.eye(2) - period[:2, :2], period[:2, 2])[1] for z in numpy.exp(0.1 * s)]
    assert response == approx(expected, rel=1e-7)


@pytest.mark.parametrize("signal", ["wanted", "torque", "measured"])
def test_a_sampled_loop_has_one_gain_wherever_it_is_opened(tmp_path, signal):
    (above,), below, _ = cont2discrete(([500], [1, 100, 0]), 0.1)
    bench = Bench(tmp_path, INNER_LOOP)
    s, response = bench.response("--open", signal)
    z = numpy.exp(0.1 * s)
    assert response == approx(numpy.polyval(above, z) / numpy.polyval(below, z), rel=1e-6)
    found = bench.json("linearize", "--open", signal)
    assert found["gain_margin"]["value"] == approx(-numpy.polyval(below, -1) / numpy.polyval(above, -1))
    assert [mode["real"] for mode in found["modes"]] == approx([0, -100])
    assert (found["D"] == [[None]]) == ("no matrices B, C and D" in bench.last.err) == (signal == "torque")


@pytest.mark.parametrize("outer", ["wanted", "measured"])
def test_a_continuous_inner_loop_needs_the_sampled_one_opened(tmp_path, outer):
    bench = Bench(tmp_path, INNER_LOOP)
    assert "open the sampled loops too" in bench.run("linearize", "--open", "v", status=4).err
    s, response = bench.response("--open", "v", "--open", outer)
    assert response == approx(100 / s, rel=1e-8)


def turning(controller, load="u"):
    return f'''
      model M
        Real phi(start = 0.01, fixed = true), w(start = 10, fixed = true);
        discrete Real u(start = 1, fixed = true), last(start = 0, fixed = true);
      equation
        der(phi) = w;
        der(w) = {load} - 0.1*w;
        {controller}
      end M;'''


@pytest.mark.parametrize("condition, law, cause", [
    ("phi > pre(last) + 0.1", "last = phi; u = 51 - 5*w;", "the motion sets off"),
    ("sin(64*phi) > 0", "last = 0; u = 51 - 5*w;", "the motion sets off"),
    ("mod(phi, 0.1) < 0.05", "last = 0; u = 51 - 5*w;", "the motion sets off"),
    ("floor(phi/0.1) > pre(last)", "last = floor(phi/0.1); u = 51 - 0.5/(time + 0.01);", "the motion sets off"),
    ("floor(time/0.1) > pre(last)", "last = floor(time/0.1); u = 51 - 5*w;", "schedules itself"),
    ("sin(100*time) > 0.5", "last = 0; u = 51 - 5*w;", "schedules itself"),
])
def test_a_controller_without_a_sample_is_refused(tmp_path, condition, law, cause):
    bench = Bench(tmp_path, turning(f"when {condition} then {law} end when;"))
    assert cause in bench.run("linearize", status=4).err
    assert cause in bench.run("simulate", "--steady", status=4).err


def test_in_an_algorithm_and_beside_an_impure_call(tmp_path):
    text = turning('''when terminal() then note(w); end when;
                      algorithm when time >= last + 0.1 then last := time; u := 51 - 5*w; end when;''')
    note = '''impure function note input Real x;
              external "C" note(x) annotation(Include = "static void note(double x) {}"); end note;'''
    bench = Bench(tmp_path, text.replace("model M", "model M " + note))
    assert "'u' is sampled at times that the model schedules itself" in bench.run("linearize", status=4).err


def test_events_that_may_not_go_on_get_a_warning(tmp_path):
    bench = Bench(tmp_path, turning("when sin(64*phi) > 0 then last = 0; u = 51 - 5*w; end when;", "u + 5"))
    assert bench.json("linearize")["A"] == [[0, 1], [0, -0.1]]
    assert "takes it for a constant" in bench.last.err


@pytest.mark.parametrize("controller, load", [
    ("when sin(64*phi) > 0 then last = 0; u = w; end when;", "1"),
    ("when phi > 50 then last = 0; u = w; end when;", "u"),
    ("when time > 5 then last = 0; u = w; end when;", "u"),
    ("when phi > pre(last) + 50 then last = phi; u = 1; end when;", "u"),
], ids=["only shown", "once at a place", "once at a time", "reads nothing"])
def test_what_is_no_controller_counts_as_constant(tmp_path, controller, load):
    bench = Bench(tmp_path, turning(controller, load))
    assert bench.json("linearize", "--steady")["A"] == [[0, 1], [0, -0.1]]
    assert not bench.last.err


def test_a_steady_start_shows_external_code_no_event_before_its_time(tmp_path):
    """The tables of the standard library count the events that they are asked about, as this function does."""
    result = Bench(tmp_path, '''
      model M
        function following
          input Real t;
          output Real next;
          external "C" next = following(t) annotation(Include =
            "static double following(double t) { static double ticks; if (t > 0) ++ticks; return ticks + 1; }");
        end following;
        discrete Real next;
        Real x(start = 0, fixed = true);
      equation
        when {initial(), time >= pre(next)} then next = following(time); end when;
        der(x) = next - x;
      end M;''').simulate("--steady", "--stop-time", 2, "--interval", 0.75, "--no-event-rows")
    assert result["next"][:3].tolist() == [1, 1, 2]
    assert result["x"][:3] == approx([1, 1, 2 - math.exp(-0.5)], rel=1e-5)


def test_a_controller_that_keeps_the_search_from_settling_is_named(tmp_path):
    bench = Bench(tmp_path, turning("when sin(64*phi) > 0 then last = 0; u = 3 - 0.1*w; end when;"))
    assert "the motion sets off" in bench.run("simulate", "--steady", status=4).err
