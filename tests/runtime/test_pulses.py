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
