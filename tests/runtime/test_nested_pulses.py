"""Trains of pulses that are cut from the tops of other pulses, against quadrature over one period."""
import os
import subprocess

import numpy as np
import pytest

PERIODS = 100
NUMPY = {"sin": np.sin, "exp": np.exp, "tanh": np.tanh, "abs": np.abs, "max": np.maximum, "mod": np.mod}
WAVES = ["sin({a})", "sin({a}) + 0.4*sin(3*{a} + 1)", "-abs(mod(time, {p}) - 0.37*{p})",
         "-(mod(time, {p}) - 0.61*{p})^2"]
# Of a u that is positive only around the top of the wave before, and 1 at the top itself.
SHAPES = ["max(0, {u})", "max(0, {u})^2", "max(0, {u})^3", "tanh(2*max(0, {u}))", "-abs({u} - 0.6)", "exp({u})",
          "max(0, {u})*max(0, 1.6 - {u})"]


def values(formula, times):
    return eval(formula.replace("^", "**"), {**NUMPY, "time": times})


def time_above(level, times):
    """For how long the straight lines between the samples are positive."""
    higher, rise = np.maximum(level[:-1], level[1:]), np.abs(np.diff(level))
    return np.sum(np.diff(times) * np.clip(higher / (rise + 1e-300), 0, 1))


def nested_wave(random, period, times):
    wave = random.choice(WAVES).format(a=f"({2 * np.pi / period}*time + {random.uniform(2, 6)})", p=period)
    for shape in random.choice(SHAPES, random.integers(1, 3)):
        level = values(wave, times)
        height = np.ptp(level) * 10 ** random.uniform(-1.5, -0.2)
        wave = shape.format(u=f"(({wave} - ({level.max() - height}))/{height})")
    return wave


@pytest.mark.parametrize("seed", [*range(40), 1469])
def test_every_tip_counts_although_the_first_half_of_the_run_had_none(seed, tmp_path):
    random = np.random.default_rng(seed)
    period = random.uniform(0.7, 2)
    times = np.linspace(0, period, 400_001)
    wave = nested_wave(random, period, times)
    level = values(wave, times)
    threshold = level.max() - np.ptp(level) * 10 ** random.uniform(-2, -0.5)
    tip = f"(if time > {period * PERIODS / 2} then 1 else 0)*({wave} - ({level.min()})) - {threshold - level.min()}"
    equations, in_a_period = [
        (f"der(y) = max(0, {tip})", np.trapz(np.maximum(0, level - threshold), times)),
        (f"der(y) = noEvent(if {tip} > 0 then 1 else 0)", time_above(level - threshold, times)),
        (f"der(y) = if {tip} > 0 then 1 else 0", time_above(level - threshold, times)),
    ][seed % 3]
    source = tmp_path / "M.mo"
    source.write_text(f"model M Real y(start = 0, fixed = true); equation {equations}; end M;")
    options = ["--stop-time", str(period * PERIODS), "--solver", ["auto", "ida"][seed % 2], "--select", "y", "-o", "-"]
    command = [os.environ["SHEAVE"], "simulate", str(source), *options]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert float(run.stdout.split(",")[-1]) / in_a_period == pytest.approx(PERIODS / 2, abs=0.4)
