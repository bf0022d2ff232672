"""An FMU with so many when-clauses that an event looks at only a few of them."""
import pytest
from importer import Fmu, Instance

from harness import SHEAVE, execute
from harness.clauses import Clauses

MODEL = Clauses(9)


@pytest.fixture(scope="module")
def fmu(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clauses")
    (folder / "model.mo").write_text(MODEL.text())
    run = execute([SHEAVE, "export", "fmu", "model.mo", "-o", "model.fmu"], folder)
    assert run.status == 0, run.err
    return Fmu(folder / "model.fmu")


def require_finals(instance):
    expected = MODEL.finals()
    assert {name: instance[name] for name in expected} == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_a_host_finds_each_event_by_its_indicator(fmu):
    instance = Instance(fmu, False).initialize()
    instance.integrate(1, size=0.01)
    require_finals(instance)


def test_the_clauses_fire_again_from_a_saved_state(fmu):
    instance = Instance(fmu, True).initialize()
    instance.step_to(0.3)
    saved = instance.save()
    for _ in range(2):
        instance.step_to(1)
        require_finals(instance)
        instance.restore(saved)
