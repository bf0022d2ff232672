"""States that are stiff on one side of a corner, or only for a while, and small states at the end of a chain."""
import io
import os
import subprocess

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import gammainc

METHODS = ["auto", "ida", "radau"]
# The derivative of y, and where y goes from its last value in a short time dt if k is infinite.
FOLLOWERS = {
    "k*max(0, u - y) - 0.02": lambda y, u, du, dt: max(y - 0.02 * dt, u),
    "if u > y then k*(u - y) else 0": lambda y, u, du, dt: max(y, u),
    "k*(max(0, u - y - 0.3) + min(0, u - y + 0.3))": lambda y, u, du, dt: min(max(y, u - 0.3), u + 0.3),
    "der(u) - k*max(0, y - 0.5)": lambda y, u, du, dt: min(y + du, 0.5),
    "0.7*tanh(k*(u - y))": lambda y, u, du, dt: min(max(u, y - 0.7 * dt), y + 0.7 * dt),
    "exp(min(k*(u - y), 20)) - 0.02": lambda y, u, du, dt: max(y - 0.02 * dt, u),
}


def simulate(folder, text, method, *options):
    """The times, and the values of y."""
    (folder / "M.mo").write_text(f"model M {text} end M;")
    command = [os.environ["SHEAVE"], "simulate", "M.mo", "--select", "y", "--solver", method, "-o", "-", *options]
    run = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    assert run.returncode == 0, run.stderr
    return np.loadtxt(io.StringIO(run.stdout), delimiter=",", skiprows=1).T


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("slope", FOLLOWERS)
def test_a_follower_lets_go_at_its_corner(slope, seed, tmp_path):
    random = np.random.default_rng([seed, len(slope)])
    rate, growth, padding = random.uniform(0.8, 3), random.uniform(0, 0.1), random.choice([1, 300])
    times, found = simulate(tmp_path, f"""constant Real k = {10 ** random.uniform(5, 7)};
        Real y(start = 0, fixed = true), u = (1 + {growth}*time)*sin({rate}*time);
        Real pad[{padding}](each start = 1, each fixed = true);
      equation der(y) = {slope}; der(pad) = -pad;""", METHODS[seed % 3], "--stop-time", "10")
    grid = np.linspace(0, 10, 50_001)
    u, ideal = (1 + growth * grid) * np.sin(rate * grid), [0.0]
    for now, before in zip(u[1:], u):
        ideal.append(FOLLOWERS[slope](ideal[-1], now, now - before, grid[1]))
    assert np.abs(found - np.interp(times, grid, ideal)).max() < 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_the_current_of_an_ideal_diode_is_what_its_capacitor_takes(method, tmp_path):
    times, found = simulate(tmp_path, """Real v(start = 0, fixed = true), u = 325*sin(314*time);
        Real y = if u > v then (u - v)/1e-5 else 0;
      equation 1e-4*der(v) = y;""", method, "--stop-time", "0.01")
    assert found[5:] == pytest.approx(np.maximum(1e-4 * 325 * 314 * np.cos(314 * times[5:]), 0), abs=0.02)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("gain", [1e5, 1e6, 1e7, 1e8])
def test_a_diode_without_events_conducts_in_every_row_and_for_the_sensitivities(gain, method, tmp_path):
    times, current, _, _, by_amplitude = simulate(tmp_path, f"""parameter Real a = 1;
        Real x(start = 0, fixed = true), y = {gain}*max(0, a*sin(time) - x);
      equation der(x) = y;""", method, "--stop-time", "10", "--select", "x", "--sensitivity", "a")[:, 1:75]
    assert current == pytest.approx(np.cos(times), abs=0.015)
    assert by_amplitude == pytest.approx(np.sin(times), abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", [1e12, 1e18])
def test_stiffness_that_fades_is_not_relied_on(start, method, tmp_path):
    fading = np.log(start) / 5
    times, found = simulate(tmp_path, f"""Real y(start = 1, fixed = true);
      equation der(y) = -{start}*exp(-{fading}*time)*(y - 1) + 0.01*sin(time);""", method, "--stop-time", "10")
    exact = solve_ivp(lambda t, y: -start * np.exp(-fading * t) * y + 0.01 * np.sin(t), [2, 10], [0], "Radau",
                      rtol=1e-8, atol=1e-12)
    assert found[-1] - 1 == pytest.approx(exact.y[0, -1], rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size, gain", [(20, 0.5), (60, 0.3), (400, 0.9)])
def test_the_far_end_of_a_chain_that_attenuates_is_followed(size, gain, method, tmp_path):
    times, found = simulate(tmp_path, f"""Real x[{size}](each start = 0, each fixed = true);
        Real y = x[end]/{gain ** (size - 1)};
      equation der(x) = cat(1, {{1}}, {gain}*x[1:end - 1]) - x;""", method, "--stop-time", str(2 * size))
    assert found == pytest.approx(gammainc(size, times), abs=3e-4)


@pytest.mark.parametrize("method", METHODS)
def test_a_chain_attenuates_through_states_of_two_units(method, tmp_path):
    times, found = simulate(tmp_path, """Real a[40](each unit = "V", each start = 0, each fixed = true);
        Real b[40](each unit = "A", each start = 0, each fixed = true), y = b[40]*2^79;
      equation der(a) = cat(1, {1}, b[1:39]/2) - a; der(b) = a/2 - b;""", method, "--stop-time", "160")
    assert found == pytest.approx(gammainc(80, times), abs=3e-4)
