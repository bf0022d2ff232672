"""Random pulses that depend on a state and have no events, against quadrature over that state."""
import io
import os
import subprocess

import numpy as np
import pytest

# In Modelica and in NumPy, of the distance from the pulse's middle in half widths.
BUMPS = {
    "max(0, 1 - abs(u))": lambda u: np.maximum(0, 1 - np.abs(u)),
    "exp(-4*u^2)": lambda u: np.exp(-4 * u**2),
    "noEvent(if u > -1 and u < 1 then 1 - u^2 else 0)": lambda u: np.maximum(0, 1 - u**2),
    "cam(u)": lambda u: np.maximum(0, 1 - u**4),
}
# Of an angle.
LOBES = {
    "max(0, sin(u) - 0.9)": lambda u: np.maximum(0, np.sin(u) - 0.9),
    "exp(30*(sin(u) - 1))": lambda u: np.exp(30 * (np.sin(u) - 1)),
    "sin(u/2)^40": lambda u: np.sin(u / 2) ** 40,
    "max(0, 0.1 - abs(noEvent(mod(u/6, 1)) - 0.5))": lambda u: np.maximum(0, 0.1 - np.abs(u / 6 % 1 - 0.5)),
}


def area_error(folder, pulse, exact, start, speed, acceleration):
    """The relative error in the area under the pulse, which an accelerating body sweeps out in a second."""
    source = folder / "M.mo"
    source.write_text(f"""
        model M
          function cam
            input Real u; output Real y = 0;
          algorithm
            while y < 1 - u^4 loop y := 1 - u^4; end while;
          end cam;
          Real u(start = {start}, fixed = true), v(start = {speed}, fixed = true), area(start = 0, fixed = true);
        equation
          der(u) = v; der(v) = {acceleration}; der(area) = v*({pulse});
        end M;""")
    command = [os.environ["SHEAVE"], "simulate", str(source), "--select", "area", "-o", "-"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    u = np.linspace(start, start + speed + acceleration / 2, 400_001)
    return np.loadtxt(io.StringIO(run.stdout), delimiter=",", skiprows=1)[-1, 1] / np.trapz(exact(u), u) - 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("pulse", BUMPS)
def test_a_bump_that_a_row_shows_is_felt(pulse, seed, tmp_path):
    random = np.random.default_rng(seed)
    speed = random.uniform(200, 500)  # It lasts for two to five rows, and less than a step.
    start, acceleration = -speed * random.uniform(0.1, 0.9), speed * random.uniform(0, 0.3)
    assert abs(area_error(tmp_path, pulse, BUMPS[pulse], start, speed, acceleration)) < 2e-3


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("pulse", LOBES)
def test_every_lobe_is_felt_however_far_apart_the_rows_are(pulse, seed, tmp_path):
    random = np.random.default_rng(seed)
    speed = 10 ** random.uniform(2, 4)
    assert abs(area_error(tmp_path, pulse, LOBES[pulse], 0, speed, speed * random.uniform(-0.9, 3))) < 1e-2


# Of an angle a and a half width w, each with one pulse in a turn, at a = 0.
S, NP_S = "sin(a/2)/(w/2)", lambda a, w: np.sin(a / 2) / (w / 2)
TRAINS = {
    f"max(0, 1 - abs({S}))": lambda a, w: np.maximum(0, 1 - np.abs(NP_S(a, w))),
    f"max(0, 1 - ({S})^2)": lambda a, w: np.maximum(0, 1 - NP_S(a, w) ** 2),
    f"sqrt(max(0, 1 - ({S})^2))": lambda a, w: np.sqrt(np.maximum(0, 1 - NP_S(a, w) ** 2)),
    f"exp(-({S})^2)": lambda a, w: np.exp(-NP_S(a, w) ** 2),
    f"1/(1 + ({S})^4)": lambda a, w: 1 / (1 + NP_S(a, w) ** 4),
    f"tanh({S} + 1) - tanh({S} - 1)": lambda a, w: np.tanh(NP_S(a, w) + 1) - np.tanh(NP_S(a, w) - 1),
    "max(0, min(sin(a + w), -sin(a - w)))/w": lambda a, w: np.maximum(0, np.minimum(np.sin(a + w), -np.sin(a - w))) / w,
    "opened*unclosed": lambda a, w: 1.0 * (np.abs(a) < w),
    "opened*unclosed*sin(a + w)*sin(w - a)/w^2": lambda a, w: (np.abs(a) < w) * np.sin(a + w) * np.sin(w - a) / w**2,
    f"noEvent(if sin(a) > 0 then exp(-abs({S})) else 0)": lambda a, w: (a > 0) * np.exp(-np.abs(NP_S(a, w))),
}


def final_values(source, *options):
    """Of the variables that the options select."""
    command = [os.environ["SHEAVE"], "simulate", str(source), "-o", "-", *options]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    last = np.genfromtxt(io.StringIO(run.stdout), delimiter=",", names=True)[-1]
    return [last[name] for option, name in zip(options, options[1:]) if option == "--select"]


def area_of_one(pulse, width):
    """In turns, divided by the width."""
    a = np.linspace(-30 * width, 30 * width, 600_001)
    return np.trapz(TRAINS[pulse](a, width), a) / (2 * np.pi * width)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 10, 22])
@pytest.mark.parametrize("pulse", TRAINS)
def test_no_pulse_of_a_train_is_lost_even_if_the_first_did_nothing(pulse, seed, tmp_path):
    random = np.random.default_rng([seed, len(pulse)])
    width, rate, phase = 10 ** random.uniform(-4, -1.5), 10 ** random.uniform(-1, 3), random.uniform(0.3, 0.7)
    idle, turns = random.choice([0, 30]), 50
    source = tmp_path / "M.mo"
    source.write_text(f"""
        model M
          constant Real w = {width}, rate = {rate};
          Real x(start = 0, fixed = true), area(start = 0, fixed = true);
          Real a = {2 * np.pi}*({random.choice(["x", "rate*time"])} - {phase});
          Real opened = noEvent(if sin(a + w) > 0 then 1 else 0), unclosed = noEvent(if sin(a - w) < 0 then 1 else 0);
        equation
          der(x) = rate;
          der(area) = rate*(1 + min(1, max(0, 20*(x - {idle})))*({pulse})/w);
          annotation(experiment(StopTime = {turns / rate}));
        end M;""")
    [area] = final_values(source, "--select", "area", "--solver", ["auto", "ida", "radau", "ida"][seed % 4])
    assert (area - turns) / area_of_one(pulse, width) == pytest.approx(turns - idle, abs=0.5)


@pytest.mark.parametrize("seed, method", [*((seed, "auto") for seed in [*range(10), 39, 41, 67, 90]),
                                          *((seed, "ida") for seed in [72, 81, 126, 189, 230, 280, 338])])
def test_a_stiff_filter_and_a_counter_get_every_pulse(seed, method, tmp_path):
    random = np.random.default_rng(seed)
    pulse, turns = list(TRAINS)[seed % len(TRAINS)], 20
    width, rate, phase = 10 ** random.uniform(-4, -1.5), 10 ** random.uniform(-1, 3), random.uniform(0.3, 0.7)
    corner, speeds_up, padding = rate * 10 ** random.uniform(0, 6), random.choice([0, 1]), random.choice([1, 300])
    counts = random.choice([0, 1])
    source = tmp_path / "M.mo"
    source.write_text(f"""
        model M
          constant Real w = {width};
          Real x(start = 0, fixed = true), v(start = {rate * (0.5 if speeds_up else 1)}, fixed = true);
          Real f(start = 0, fixed = true), area(start = 0, fixed = true), z(start = 0, fixed = true);
          Real p[{padding}] = {{sin(i*1e-3*x) for i in 1:{padding}}};
          Integer n(start = 0, fixed = true);
          Real a = {2 * np.pi}*(x - {phase});
          Real opened = noEvent(if sin(a + w) > 0 then 1 else 0), unclosed = noEvent(if sin(a - w) < 0 then 1 else 0);
          Real q = {pulse}, total = area + f/{corner};
        equation
          der(x) = v; der(v) = {speeds_up * rate / (turns / rate)}; der(z) = sum(p);
          der(f) = {corner}*(v*q/w - f); der(area) = f;
          when {"q > 0.3" if counts else "time > 1e9"} then n = pre(n) + 1; end when;
          annotation(experiment(StopTime = {turns / rate}));
        end M;""")
    total, count = final_values(source, "--select", "total", "--select", "n", "--solver", method)
    assert total / area_of_one(pulse, width) == pytest.approx(turns, abs=0.1)
    assert count == turns * counts


@pytest.mark.parametrize("seed", range(9))
def test_the_tips_of_arches_count_once_they_pass_a_level(seed, tmp_path):
    random = np.random.default_rng(seed)
    height, idle = 10 ** random.uniform(-4, -1), random.uniform(20, 40)
    source = tmp_path / "M.mo"
    source.write_text(f"""
        model M
          Real y(start = 0, fixed = true);
        equation
          der(y) = max(0, max(0, sin({2 * np.pi}*time) - {1 - height})*time/{idle} - {height});
          annotation(experiment(StopTime = 60));
        end M;""")
    [area] = final_values(source, "--select", "y", "--solver", ["auto", "ida", "radau"][seed % 3])
    times = np.arange(0.25, 60)[:, None] + np.sqrt(height) * np.linspace(-0.25, 0.25, 4001)
    tips = np.maximum(0, np.maximum(0, np.sin(2 * np.pi * times) - 1 + height) * times / idle - height)
    assert area == pytest.approx(np.trapz(tips, times).sum(), rel=2e-3)


@pytest.mark.parametrize("method", ["auto", "ida", "radau"])
@pytest.mark.parametrize("phase, width", [("t - floor(t)", 0.01), ("ceil(t) - t", 0.1), ("mod(t, 1)", 1e-4)])
def test_a_schedule_is_kept_although_readings_fall_on_its_whole_numbers(phase, width, method, tmp_path):
    source = tmp_path / "M.mo"
    source.write_text(f"""
        model M
          function on
            input Real t; output Real y = 0;
          protected
            Real p = {phase};
          algorithm
            if p > 0.5 and p < {0.5 + width} and t > 150 then y := 1; end if;
          end on;
          Real y(start = 0, fixed = true);
        equation
          der(y) = on(time);
          annotation(experiment(StopTime = 200));
        end M;""")
    assert final_values(source, "--select", "y", "--solver", method) == pytest.approx([50 * width], rel=2e-3)


@pytest.mark.parametrize("method", ["auto", "ida", "radau"])
def test_the_tips_of_tents_count_once_they_pass_zero(method, tmp_path):
    source = tmp_path / "M.mo"
    source.write_text("""
        model M
          Real y(start = 0, fixed = true);
        equation
          der(y) = max(0, min(mod(time, 1) - 0.5, 0.5 + (time - 150)*1e-4 - mod(time, 1)));
          annotation(experiment(StopTime = 160));
        end M;""")
    area = (((np.arange(10) + 0.5) * 1e-4) ** 2 / 4).sum()
    assert final_values(source, "--select", "y", "--solver", method) == pytest.approx([area], rel=2e-3)


@pytest.mark.parametrize("loop", ["u + sinh(u) = x + sinh(x)", "u + w = 2*x; (1 + x^2)*u - w = x^3"])
def test_a_pulse_behind_a_loop_is_felt(loop, tmp_path):
    source = tmp_path / "M.mo"
    source.write_text(f"""
        model M
          Real x(start = 0, fixed = true), y(start = 0, fixed = true), u{", w" if "w" in loop else ""};
        equation
          der(x) = 1; {loop};
          der(y) = 1 + 1e4*max(0, 1 - 1e4*abs(u - 0.7312));
        end M;""")
    assert final_values(source, "--select", "y") == pytest.approx([2], rel=1e-4)
