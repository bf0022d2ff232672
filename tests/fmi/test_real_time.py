"""Co-Simulation with a fixed step."""
import math
from pathlib import Path

import pytest
from importer import WARNING, Fmu, Instance

from harness import SHEAVE, execute

HERE = Path(__file__).parent
FIXED = ["--solver", "fixed", "--step", "1e-3"]


def export(folder, model, name, *options):
    run = execute([SHEAVE, "export", "fmu", HERE / "RealTime.mo", f"RealTime.{model}", "-o", name, *options], folder)
    assert run.status == 0, run.err
    return Fmu(folder / name)


@pytest.mark.parametrize("model", ["Belt", "Mixture", "Stages"])
def test_nothing_is_allocated_after_initialisation(tmp_path, model):
    steps = 3000
    fmu = export(tmp_path, model, "fixed.fmu", *FIXED)
    assert execute(["cc", HERE / "counting_host.c", "-o", "host", "-ldl", "-lm"], tmp_path).status == 0
    references = [fmu.variables[name]["valueReference"] for name in ("u", "y")]
    run = execute([tmp_path / "host", fmu.binary, fmu.xml.get("guid"), *references, steps], tmp_path)
    before, after, y = map(float, run.out.split())
    assert run.status == 0 and before > 0 and after == 0

    variable = Instance(export(tmp_path, model, "variable.fmu"), True).initialize()
    for step in range(steps):
        variable["u"] = math.sin(5e-3 * step)
        variable.step_to(1e-3 * (step + 1))
    assert y == pytest.approx(variable["y"], rel=2e-3)


def test_the_hosts_steps_need_not_be_the_fmus(tmp_path):
    fmu = export(tmp_path, "Belt", "fixed.fmu", *FIXED, "--fmi", "3")
    assert fmu.xml.find("DefaultExperiment").get("stepSize") == "0.001"
    instance = Instance(fmu, True).initialize(u=0.1)
    instance.step_to(0.0123)
    saved = instance.save()
    for _ in range(2):
        instance.step_to(0.0124)
        instance.step_to(1)
        assert instance["y"] == pytest.approx(2 * 6 / (2 + 2**2 * 0.05), rel=2e-3)  # The belt halves the speed.
        instance.restore(saved)


def test_a_bound_that_was_not_enough_is_a_warning(tmp_path):
    instance = Instance(export(tmp_path, "Chatter", "fixed.fmu", *FIXED), True).initialize()
    assert instance.call("DoStep", 0.0, 0.1, 0) == WARNING
    assert "more than 16 events" in instance.log[-1] and abs(instance["y"]) < 2e-3
