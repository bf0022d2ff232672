"""`linearize` at corners and locks, between signals, round loops, with samples, and over a parameter."""
import math
from xml.etree import ElementTree

import numpy
import pytest
import scipy.io
from harness.studies import Bench, columns_of
from pytest import approx

END_STOP = '''
model M
  import Sheave.Translational.*;
  Fixed bed;
  Spring spring(c = 100);
  EndStop stop(s_min = -1, s_max = 1);
  Mass mass(m = 1, s(start = 0, fixed = true), v(start = 0, fixed = true));
equation
  connect(bed.flange, spring.flange_a); connect(spring.flange_b, mass.flange_a);
  connect(bed.flange, stop.flange_a); connect(stop.flange_b, mass.flange_a);
end M;
'''
NO_PLAY = '''
model M
  import Sheave.Rotational.*;
  Fixed bed;
  Backlash play(b = 0, c = 100, d = 0);
  Inertia load(J = 1, phi(start = 0, fixed = true), w(start = 0, fixed = true));
equation
  connect(bed.flange, play.flange_a); connect(play.flange_b, load.flange_a);
end M;
'''
SHAFT = '''
model M
  import Sheave.Rotational.*;
  parameter Real c = 1e4, d = 3;
  Torque drive(tau = 0);
  Inertia a(J = 0.2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  SpringDamper shaft(c = c, d = d);
  Inertia b(J = 0.7, phi(start = 0, fixed = true), w(start = 0, fixed = true));
equation
  connect(drive.flange, a.flange_a);
  connect(a.flange_b, shaft.flange_a);
  connect(shaft.flange_b, b.flange_a);
end M;
'''
SERVO = '''
model M
  import Sheave.{Rotational, Signals};
  Signals.PI control(k = 4, T = 0.1, setpoint = 50);
  Rotational.Torque motor;
  Rotational.Inertia load(J = 0.2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Rotational.SpeedSensor encoder;
equation
  connect(control.y, motor.tau);
  connect(motor.flange, load.flange_a);
  connect(encoder.flange, load.flange_b);
  connect(encoder.w, control.measurement);
end M;
'''


@pytest.mark.parametrize("text", [END_STOP, NO_PLAY], ids=["end stop", "no play"])
def test_corners_that_cancel_leave_the_true_mode(tmp_path, text):
    bench = Bench(tmp_path, text)
    assert [(mode["real"], mode["imaginary"]) for mode in bench.json("linearize")["modes"]] == [approx((0, 10))]
    assert not bench.last.err


def test_the_solver_is_not_misled_by_them(tmp_path):
    """Its Jacobian takes each operation's own side, which may cost iterations."""
    pushed = END_STOP.replace("equation", "Force push(f = 10); equation connect(push.flange, mass.flange_b);")
    result = Bench(tmp_path, pushed).simulate("--solver", "radau")
    assert result["mass.s"] == approx(0.1 * (1 - numpy.cos(10 * result["time"])), abs=1e-5)


def test_a_true_corner_is_named(tmp_path):
    bench = Bench(tmp_path, "model M Real x(start = 0, fixed = true); equation der(x) = -4*max(0, x); end M;")
    assert bench.json("linearize")["A"] == [[-2]]
    assert "the slope of 'der(x)' by 'x' has two values" in bench.last.err


def test_a_lock_is_no_mode(tmp_path):
    stuck = SHAFT.replace("Inertia a(J = 0.2,", "InertiaWithFriction a(J = 0.2, tau_static = 5,")
    found = Bench(tmp_path, stuck).json("linearize", "--set", "d=0")
    assert [mode["imaginary"] for mode in found["modes"]] == approx([0, math.sqrt(1e4 / 0.7)])
    assert found["locked"] == ["a.w"] and len(found["states"]) == 3


@pytest.mark.parametrize("arguments, steady", [([], False), (["--time", 5], True), (["--steady"], True)])
def test_a_point_that_is_not_steady_is_said_to_be(tmp_path, arguments, steady):
    bench = Bench(tmp_path, SERVO)
    assert bench.json("linearize", *arguments)["steady"] == steady
    assert ("no steady state" in bench.last.err) != steady


@pytest.mark.parametrize("d", [3, 0])
def test_the_response_of_two_inertias_on_a_shaft(tmp_path, d):
    bench = Bench(tmp_path, SHAFT)
    s, response = bench.response("--from", "drive.tau", "--to", "a.w", "--set", f"d={d}")
    assert response == approx((0.7 * s * s + d * s + 1e4) / (s * (0.14 * s * s + 0.9 * (d * s + 1e4))), rel=1e-8)
    phase = bench.bode["phase"]
    assert phase[0] == approx(-90, abs=1) and phase[-1] == approx(-90, abs=1) and 45 < phase.max() < 91
    s, response = bench.response("--from", "drive.tau", "--to", "b.w", "--set", f"d={d}", "--frequencies", "1,1000")
    assert response == approx((d * s + 1e4) / (s * (0.14 * s * s + 0.9 * (d * s + 1e4))), rel=1e-8)
    assert -271 < bench.bode["phase"][1] < -180


def test_from_an_input_that_is_differentiated(tmp_path):
    bench = Bench(tmp_path, "model M input Real u; Real v; equation der(v) = der(u) - v; end M;")
    s, response = bench.response("--from", "u", "--to", "v")
    assert response == approx(s / (s + 1), rel=1e-8)


def test_from_a_speed_that_is_differentiated(tmp_path):
    bench = Bench(tmp_path, '''
      model M
        Real w = 10, v(start = 0, fixed = true), y(start = 0, fixed = true), a = der(w);
      equation
        der(v) = a - 5*v;
        der(y) = der(a) + v - y;
      end M;''')
    s, response = bench.response("--from", "w", "--to", "v")
    assert response == approx(s / (s + 5), rel=1e-8)
    assert "follows the derivative of 'w'" in bench.run("linearize", "--from", "w", "--to", "y", status=4).err


@pytest.mark.parametrize("signal", ["control.y", "motor.tau", "encoder.w", "control.measurement"])
def test_a_loop_has_one_gain_wherever_it_is_opened(tmp_path, signal):
    bench = Bench(tmp_path, SERVO)
    s, response = bench.response("--steady", "--open", signal)
    assert response == approx(4 * (1 + 10 / s) / (0.2 * s), rel=1e-8)
    found = bench.json("linearize", "--steady", "--open", signal)
    crossover = math.sqrt(200 + math.sqrt(200**2 + 40000))
    assert found["phase_margin"] == approx(
        {"value": math.degrees(math.atan(crossover / 10)), "frequency": crossover / (2 * math.pi)})
    assert found["gain_margin"] is None and all(mode["frequency"] == 0 for mode in found["modes"])


def test_between_signals_with_the_loop_closed_and_open(tmp_path):
    bench = Bench(tmp_path, SERVO)
    s, response = bench.response("--steady", "--from", "control.setpoint", "--to", "load.w")
    assert response == approx(1 / (1 + 0.2 * s / (4 + 40 / s)), rel=1e-8)
    s, response = bench.response("--steady", "--open", "control.y", "--from", "motor.tau", "--to", "load.w")
    assert response == approx(1 / (0.2 * s), rel=1e-8)


def test_a_delay_in_the_loop(tmp_path):
    found = Bench(tmp_path, "model M Real x(start = 0, fixed = true), u = -2*x; equation der(x) = delay(u, 0.1); end M;"
                  ).json("linearize", "--open", "u")
    assert found["gain_margin"] == approx({"value": math.pi / 0.4, "frequency": 2.5})
    assert found["phase_margin"]["value"] == approx(90 - math.degrees(0.2))


@pytest.mark.parametrize("controller", [
    "discrete Real u(start = 0, fixed = true); equation when sample(0, 0.01) then u = -50*y; end when;",
    "Real v(start = 0), u = hold(v); equation when Clock(0.01) then v = -50*sample(y); end when;",
], ids=["sample", "clock"])
def test_a_sampled_loop(tmp_path, controller):
    bench = Bench(tmp_path, f"model M Real x(start = 0, fixed = true), y = x, f = u; {controller} der(x) = f; end M;")
    for signal in "f", "y":
        s, response = bench.response("--open", signal)
        assert response == approx(0.5 / (numpy.exp(0.01 * s) - 1), rel=1e-7)
    assert bench.json("linearize", "--open", "f")["gain_margin"] == approx({"value": 4, "frequency": 50})
    found = bench.json("linearize")
    assert found["dt"] == 0.01 and [mode["real"] for mode in found["modes"]] == approx([100 * math.log(0.5)])


def test_two_rates_agree_with_a_simulated_sine(tmp_path):
    bench = Bench(tmp_path, '''
      model M
        parameter Real amplitude = 0;
        Real wanted = amplitude*sin(8*acos(-1)*time), s(start = 0, fixed = true), v(start = 0, fixed = true);
        discrete Real v_ref(start = 0, fixed = true), f(start = 0, fixed = true);
      equation
        der(s) = v;
        der(v) = f;
        when sample(0, 0.025) then v_ref = 20*(wanted - s); end when;
        when sample(0, 0.005) then f = 80*(v_ref - v); end when;
      end M;''')
    _, (response,) = bench.response("--from", "wanted", "--to", "s", "--frequencies", 4)
    result = bench.simulate("--set", "amplitude=1", "--stop-time", 3, "--interval", 0.005, "--no-event-rows")
    time, position = result["time"][-200:], result["s"][-200:]
    assert response == approx(2j * numpy.mean(position * numpy.exp(-8j * numpy.pi * time)), rel=1e-5)


def test_the_files_of_a_linear_model(tmp_path):
    bench = Bench(tmp_path, SHAFT)
    signals = ["--from", "drive.tau", "--to", "b.w"]
    bench.run("linearize", *signals, "-o", "m.mat", "--bode", "m.svg")
    found, stored = bench.json("linearize", *signals), scipy.io.loadmat(tmp_path / "m.mat")
    assert all(stored[name].tolist() == found[name] for name in "ABCD")
    assert [name.strip() for name in stored["states"]] == found["states"]
    assert {"drive.tau to b.w", "frequency [Hz]", "10", "[dB]"} <= {
        node.text for node in ElementTree.parse(tmp_path / "m.svg").iter()}


def test_the_modes_against_a_speed(tmp_path):
    bench = Bench(tmp_path, '''
      model M "A blade that its own spin stiffens"
        parameter Real speed = 1;
        Real w(start = 0, fixed = true), x(start = 0, fixed = true), v(start = 0, fixed = true);
      equation
        der(w) = speed - w;
        der(x) = v;
        der(v) = -(100 + 2*w^2)*x;
      end M;''')
    table = columns_of(bench.run("linearize", "--steady", "--vary", "speed=0:5:20", "-o", "-", "--plot", "c.svg").out)
    swings = table["imaginary"] > 0
    assert table["speed"][swings].tolist() == [0, 5, 10, 15, 20]
    assert table["imaginary"][swings] == approx(numpy.sqrt(100 + 2 * table["speed"][swings] ** 2))
    assert "vibration 1" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize("arguments, cause", [
    ("--from control.setpiont", "did you mean 'control.setpoint'?"),
    ("--from control.k", "is no signal"),
    ("--from control.integral", "neither an input or output"),
    ("--to nothing", "matches no variable"),
    ("--from motor.tau --bode b.csv", "from one signal to one"),
    ("--open motor.tau --bode b.png", ".csv or .svg"),
    ("--open motor.tau --bode b.csv --frequencies 3:1", "LOW:HIGH"),
    ("--plot c.svg", "--vary"),
])
def test_wrong_usage_is_named(tmp_path, arguments, cause):
    assert cause in Bench(tmp_path, SERVO).run("linearize", *arguments.split(), status=2).err


def test_a_delay_that_takes_part_leaves_only_the_response(tmp_path):
    bench = Bench(tmp_path, "model M input Real u; Real x(start = 0, fixed = true);"
                            "equation der(x) = u - x - 5*delay(x, 1); end M;")
    assert "delay()" in bench.run("linearize", status=4).err
    found = bench.json("linearize", "--to", "x", "--bode", "b.csv")
    assert found["modes"] == [] and found["A"] == [[None]] and "no modes or matrices" in bench.last.err
    s, response = bench.response("--to", "x")
    assert response == approx(1 / (s + 1 + 5 * numpy.exp(-s)), rel=1e-8)


def test_a_delayed_source_and_a_timetable_leave_the_modes(tmp_path):
    assert Bench(tmp_path, """
      model M
        Real x(start = 0, fixed = true);
        discrete Real next(start = 1, fixed = true), level(start = 0, fixed = true);
      equation
        der(x) = delay(sin(time), 1) + level - x;
        when time >= pre(next) then next = time + 1; level = 1 - pre(level); end when;
      end M;""").json("linearize")["A"] == [[-1]]


@pytest.mark.parametrize("equations, cause", [
    ("der(x) = delay(u, 0.1); when sample(0, 0.01) then u = -x; next = 0; end when;", "both delay() and samples"),
    ("der(x) = u; when time >= pre(next) then u = -x; next = time + 0.01; end when;", "schedules itself"),
])
def test_a_loop_that_cannot_be_followed_has_no_margins(tmp_path, equations, cause):
    bench = Bench(tmp_path, "model M Real x(start = 0, fixed = true);"
                            "discrete Real u(start = 0, fixed = true), next(start = 0.01, fixed = true);"
                            f"equation {equations} end M;")
    assert cause in bench.run("linearize", "--open", "u", status=4).err
    bench.run("simulate", "--steady", status=4)


def test_the_slope_of_external_code_by_a_small_state_beside_a_large_one(tmp_path):
    found = Bench(tmp_path, """
      model M
        pure function f
          input Real x[2];
          output Real y;
          external "C" y = f(x) annotation(Include = "static double f(const double* x) { return x[0]*x[0]; }");
        end f;
        Real x[2](start = {0.01, 1e7}, each fixed = true);
      equation
        der(x) = {f(x), 0};
      end M;""").json("linearize")
    assert found["A"][0] == approx([0.02, 0], rel=1e-5)


@pytest.mark.parametrize("controller, margin", [
    ("Real u = -3*x; equation", 1 / 3),
    ("discrete Real u(start = 0, fixed = true); equation when sample(0, 0.01) then u = -3*x; end when;", 1 / 3),
    ("Real u = -0.25*x; equation", 4),
], ids=["continuous", "sampled", "too weak"])
def test_an_unstable_plant_has_its_gain_margin_at_rest(tmp_path, controller, margin):
    bench = Bench(tmp_path, "model M Real x(start = 0, fixed = true), phi(start = 0, fixed = true);"
                            f"{controller} der(x) = x + u; der(phi) = x; end M;")
    assert bench.json("linearize", "--open", "u")["gain_margin"] == approx({"value": margin, "frequency": 0}, rel=1e-5)


def test_a_loop_that_a_limit_has_cut_is_said_to_be(tmp_path):
    bench = Bench(tmp_path, "model M Real x(start = 1, fixed = true), u = min(1, 9 - x);"
                            "equation der(x) = u - x; end M;")
    assert "no small change of 'u' comes back" in bench.run("linearize", "--open", "u").err


def test_after_fixed_steps(tmp_path):
    bench = Bench(tmp_path, "model M Real x(start = 1, fixed = true); equation der(x) = -x^2; end M;")
    assert bench.json("linearize", "--time", 1, "--solver", "fixed", "--step", 0.001)["A"] == [[approx(-1, rel=1e-5)]]
