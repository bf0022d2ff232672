"""FMUs of models with external code, each used where none of the model's files exists."""
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from importer import Fmu, Instance, Refused
from pytest import approx

from harness import SHEAVE, execute, has_library, newest_glibc

needs_modelica = pytest.mark.skipif(not has_library("Modelica"), reason="MODELICAPATH lacks Modelica")
OUTER = """
void ModelicaError(const char* text);
double factor(void);
double scaled(double x) {
  if (x > 1) ModelicaError("too late");
  return factor() * x;
}
"""
GLOBAL_HOST = """
import ctypes, pathlib, sys
from importer import Fmu, Instance, Refused
for fmu in [Fmu(pathlib.Path(path), ctypes.RTLD_GLOBAL) for path in sys.argv[1:]]:
    try:
        model = Instance(fmu, True).initialize(2)
        model.step_to(2)
        model["y"]
    except Refused as refusal:
        print(refusal)
"""


@pytest.fixture(params=[2, 3], ids=["fmi2", "fmi3"])
def export(request, tmp_path):
    def export(model, prepare=lambda source: None):
        target = Path(tempfile.mkdtemp(prefix="a é%20", dir=tmp_path)) / "model.fmu"
        with tempfile.TemporaryDirectory() as name:
            prepare(shutil.copytree(Path(__file__).with_name("Carried"), Path(name) / "Carried"))
            run = execute([SHEAVE, "export", "fmu", "Carried", f"Carried.{model}", "--fmi", request.param,
                           "-o", target], Path(name))
        assert (run.status, run.err) == (0, "")
        fmu = Fmu(target)
        assert newest_glibc(fmu.binary) <= (2, 28)
        return fmu

    return export


def libraries(factor):
    def build(source):
        folder = source / "Resources/Library/linux64"
        folder.mkdir(parents=True)
        (folder / "factor.c").write_text(f"double factor(void) {{ return {factor}; }}")
        (folder / "scaled.c").write_text(OUTER)
        for name, more in [("factor", []), ("scaled", ["-L.", "-lfactor", f"-Wl,-rpath,{folder}"])]:
            command = ["cc", "-shared", "-fPIC", f"{name}.c", f"-Wl,-soname,lib{name}.so", "-o", f"lib{name}.so"]
            assert execute(command + more, folder).status == 0

    return build


def test_a_saved_state_has_the_memory_of_external_objects(export):
    fmu = export("Remembering")
    assert fmu.can_roll_back()
    model, other = Instance(fmu, True).initialize(2), Instance(fmu, True).initialize(2)
    model.step_to(0.3)
    early = model.save()
    model.step_to(1)
    late = model.save()
    other.step_to(1)
    for saved, total in [(early, 3), (late, 10), (early, 3)]:
        model.restore(saved)
        model.step_to(model.time + 0.2)
        assert model["total"] == total + 2
    other.step_to(1.1)
    assert other["total"] == 11


def test_trying_an_input_leaves_external_objects_as_they_were(export):
    model = Instance(export("Remembering"), True).initialize(2)
    model.step_to(0.3)
    for u in (6, 7):
        model["u"] = u
        assert model["total"] == 3 + u
    model.step_to(0.4)
    assert model["total"] == 3 + 7 + 7


@pytest.mark.parametrize("name", ["Counting", "Drawing"])
def test_state_out_of_reach_rules_out_a_rollback(export, name):
    fmu = export(name)
    assert not fmu.can_roll_back()
    with pytest.raises(Refused, match="cannot save its state"):
        Instance(fmu, True).initialize(1).save()


def test_without_a_rollback_reading_an_output_handles_the_event(export):
    model = Instance(export("Counting"), True).initialize(1)
    model["u"] = True
    assert model["n"] == 1
    model.step_to(1)
    assert model["n"] == 1


@needs_modelica
def test_a_time_table_goes_back(export):
    fmu = export("Zigzag")
    assert fmu.can_roll_back()
    model = Instance(fmu, True).initialize(8)
    model.step_to(0.5)
    saved = model.save()
    for stop, area in [(8, 4), (4, 2), (1, 0.5)]:
        model.step_to(stop)
        assert model["area"] == approx(area, abs=1e-5)
        model.restore(saved)


def test_the_files_that_a_model_reads_come_along(export, tmp_path):
    fmu = export("Reading")
    assert Instance(fmu, True).initialize(1)["y"] == 77
    assert not list(fmu.folder.rglob("*.mo"))
    (tmp_path / "other.txt").write_text("2")
    assert Instance(fmu, True).initialize(1, chosen=bytes(tmp_path / "other.txt"))["y"] == 27


def test_a_file_whose_address_is_computed_comes_along(export):
    assert Instance(export("ReadingLate"), True).initialize(1)["y"] == 77


def test_the_beginning_of_a_name_brings_its_files_but_no_c_source(export):
    fmu = export("ReadingByPrefix")
    assert Instance(fmu, True).initialize(1)["y"] == 77
    assert {path.name for path in (fmu.folder / "resources").rglob("*.*")} == {"number.txt"}


@needs_modelica
def test_tables_come_along(export):
    model = Instance(export("Tables"), True).initialize(1)
    model.step_to(0.75)
    assert model["y"] == approx(3)


def test_each_fmu_has_its_own_libraries_though_their_names_are_alike(export):
    models = [Instance(export("Linked", libraries(factor)), True).initialize(2) for factor in (2, 3)]
    for model, factor in zip(models, (2, 3)):
        model.step_to(1)
        assert model["y"] == factor
        with pytest.raises(Refused, match="too late"):
            model.step_to(2)
            model["y"]


def test_an_error_finds_its_instance_in_a_host_that_shares_all_symbols(export, tmp_path):
    """In a process of its own, since such symbols stay for good."""
    archives = [export("Linked", libraries(2)).folder.with_suffix(".fmu") for _ in range(2)]
    copies = [shutil.copy(archive, tmp_path / f"{i}.fmu") for i, archive in enumerate(archives)]
    run = execute([sys.executable, "-B", "-c", GLOBAL_HOST, *copies], Path(__file__).parent)
    assert run.status == 0 and run.out.count("too late") == 2, run.err
