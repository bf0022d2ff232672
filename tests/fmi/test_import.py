"""sheave import fmu, on Sheave's own FMUs."""
import csv
import math
import re
import zipfile
from functools import cache
from pathlib import Path

import pytest
from pytest import approx

from harness import SHEAVE, execute, read_columns

SOURCE = Path(__file__).with_name("Supplied.mo")
all_forms = pytest.mark.parametrize("version, kind", [(2, "me"), (3, "me"), (2, "cs"), (3, "cs")])

RIG = '''
model Rig
  Lib.Model fed(T = 1, u = {1 - fed.x, 0}, shift = if time < 0.5 then 0 else 10, push = sin(20*time) > 0.5);
  Lib.Model looped(u = {0, 1 - looped.direct/4}, shift = looped.ticks, push = false, doubled = true);
  Sheave.Signals.RealOutput seen;
equation
  connect(fed.x, seen);
end Rig;
'''


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    @cache
    def export(model, version):
        folder = tmp_path_factory.mktemp("fmu")
        run = execute([SHEAVE, "export", "fmu", SOURCE, f"Supplied.{model}", "--fmi", version, "-o", "m.fmu"], folder)
        assert run.status == 0, run.err
        return folder / "m.fmu"

    return export


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "100% mine").mkdir()
    return tmp_path / "100% mine"


def sheave(folder, *arguments, status=0):
    run = execute([SHEAVE, *arguments], folder)
    assert run.status == status, run.err
    return run


def final(folder, *arguments):
    assert "warning" not in sheave(folder, "simulate", "Lib", *arguments, "-o", "r.csv").err
    return {name: column[-1] for name, column in read_columns(folder / "r.csv").items()}


def rewritten(source, target, edit):
    with zipfile.ZipFile(source) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    edit(entries)
    with zipfile.ZipFile(target, "w") as new:
        for name, content in entries.items():
            new.writestr(name, content)
    return target


def in_xml(old, new):
    def edit(entries):
        entries["modelDescription.xml"], count = re.subn(old, new, entries["modelDescription.xml"].decode())
        assert count > 0

    return edit


@all_forms
def test_states_events_and_parameters(export, folder, version, kind):
    sheave(folder, "import", "fmu", export("Plant", version), "-o", "Lib", "--kind", kind)
    values = final(folder, "Lib.Model", "--stop-time", 2.5, "--set", "gains.k[1]=3", "--set", "T=2000ms", "--set",
                   "h0=4", "--set", "doubled=true", "--set", 'label="other"')
    assert values["x"] == approx(6 * (1 - math.exp(-1.25)), rel=1e-5)
    assert values["h"] == approx(2 * 0.5 - 0.5**2, rel=1e-5) and values["late"] == approx(2.25)
    assert (values["ticks"], values["falling"], values["renamed"]) == (9, 0, 1)

    assert final(folder, "Lib.Model", "--start-time", 5, "--stop-time", 6, "--set", "last=5.5")["time"] == approx(5.5)
    run = sheave(folder, "simulate", "Lib", "Lib.Model", "--set", "limit=0.5", status=3)
    assert "the plant is too hot" in run.err and "at time 0.3" in run.err


@all_forms
def test_two_instances_with_feedback(export, folder, version, kind):
    sheave(folder, "import", "fmu", export("Plant", version), "-o", "Lib", "--kind", kind)
    (folder / "Rig.mo").write_text(RIG)
    values = final(folder, "Rig.mo", "Rig")
    # A step of Co-Simulation holds its input, so its loop is the recursion x := a*x + (1 - a)*(1 - x).
    decay = math.exp(-2) if kind == "me" else (2 * math.exp(-0.002) - 1)**500
    assert values["fed.x"] == approx((1 - decay) / 2, rel=1e-5)
    assert values["looped.direct"] == approx(4 / 3)
    assert (values["fed.shifted"], values["fed.pushes"], values["looped.shifted"]) == (14, 4, 8)


@pytest.mark.parametrize("version", [2, 3])
def test_an_event_at_the_end_of_a_step_changes_the_states(export, folder, version):
    sheave(folder, "import", "fmu", export("Pendulum", version), "-o", "Lib")
    period = 4 * 1.8540746773 / math.sqrt(9.81)  # With the elliptic integral K(1/2).
    values = final(folder, "Lib.Model", "--stop-time", 1.25 * period)
    assert [values[name] for name in ("x", "y", "energy")] == approx([0, -1, 0], abs=1e-4)


@pytest.mark.parametrize("kind", ["me", "cs"])
def test_initialisation_sees_the_inputs(export, folder, kind):
    sheave(folder, "import", "fmu", export("Settled", 2), "-o", "Lib", "--kind", kind)
    (folder / "Rig.mo").write_text("model Rig Lib.Model m(u = 3 - 2*m.x); parameter Real first(fixed = false); "
                                   "Real y = first; initial equation first = m.x; end Rig;")
    values = final(folder, "Rig.mo", "Rig")
    assert [values["m.x"], values["y"]] == approx([1, 1])


@pytest.mark.parametrize("kind", ["me", "cs"])
def test_sweeps_and_simulators(export, folder, kind):
    alone = in_xml("modelIdentifier=", 'canBeInstantiatedOnlyOncePerProcess="true" modelIdentifier=')
    fmu = rewritten(export("Plant", 3), folder / "Lib.fmu", alone) if kind == "cs" else export("Plant", 3)
    sheave(folder, "import", "fmu", fmu, "-o", "Lib", "--kind", kind)
    run = sheave(folder, "sweep", "Lib", "Lib.Model", "--vary", "T=1:1:6", "--select", "x", "--threads", 3, "-o", "-")
    assert [float(row["final(x)"]) for row in csv.DictReader(run.out.splitlines())] == approx(
        [1 - math.exp(-1 / T) for T in range(1, 7)], rel=1e-5)
    sheave(folder, "build", "Lib", "Lib.Model", "-o", "sim")
    assert execute([folder / "sim", "--set", "T=2", "-o", "r.csv"], folder).status == 0
    assert read_columns(folder / "r.csv")["x"][-1] == approx(1 - math.exp(-0.5), rel=1e-5)


def test_threads_share_no_static_data(export, folder):
    sheave(folder, "import", "fmu", export("Counting", 2), "-o", "Lib", "--kind", "cs")
    run = sheave(folder, "sweep", "Lib", "Lib.Model", "--vary", "k=1:12", "--select", "x", "--threads", 4, "-o", "-")
    assert [float(row["final(x)"]) for row in csv.DictReader(run.out.splitlines())] == approx(
        [k**2 for k in range(1, 13)], rel=1e-5)


def test_any_name_stays_a_name(export, folder):
    names = {"T": "end", "x": "a.b[2].c", "h": "der(h)'; x", "late": "a.fmu", "direct": "fmu", "limit": "u[1].z"}

    def edit(entries):
        for old, new in names.items():
            in_xml(f'name="{old}"', f'description="&quot;); x = \\\\" name="{new}"')(entries)
            entries["modelDescription.xml"] = entries["modelDescription.xml"].encode()

    sheave(folder, "import", "fmu", rewritten(export("Plant", 2), folder / "Lib.fmu", edit))
    values = final(folder, "Lib.Model", "--set", "'end'=1")
    assert values["a.'b[2]'.c"] == approx(1 - math.exp(-1), rel=1e-5) and "'der(h)\\'; x'" in values


def without(pattern):
    return lambda entries: [entries.pop(name) for name in list(entries) if re.search(pattern, name)]


def for_windows(entries):
    without("binaries")(entries)
    entries["binaries/win64/m.dll"] = b"MZ"


def link(entries):
    entry = zipfile.ZipInfo("resources/up")
    entry.external_attr = 0o120777 << 16
    entries[entry] = "../.."


@pytest.mark.parametrize("edit, status, cause", [
    (lambda entries: entries.update({"resources/../../../out.txt": ""}), 2, "leads out of its folder"),
    (lambda entries: entries.update({"..\\out.txt": ""}), 2, "leads out of its folder"),
    (link, 2, "is a link"), (for_windows, 2, "its binaries are in binaries/win64"),
    (without("xml"), 2, "no modelDescription.xml"),
    (lambda entries: entries.update({"binaries/linux64/Supplied_Plant.so": "text"}), 2, "no library for x86-64"),
    (in_xml("</ModelVariables>", ""), 2, "damaged: in line"), (in_xml('index="', 'index="99'), 2, "no variable with"),
    (in_xml('name="h"', 'name="x"'), 2, "not unique"), (in_xml('fmiVersion="2.0"', 'fmiVersion="1.0"'), 4, "FMI 1.0")])
def test_refusals_write_nothing(export, folder, edit, status, cause):
    rewritten(export("Plant", 2), folder / "m.fmu", edit)
    assert cause in sheave(folder, "import", "fmu", "m.fmu", "-o", "Lib", status=status).err
    assert [path.name for path in folder.parent.rglob("*")] == [folder.name, "m.fmu"]


def test_damaged_archives(export, folder):
    content = export("Plant", 2).read_bytes()
    half = len(content) // 2
    for damaged in (b"", content[:half], content[:half] + bytes(100) + content[half + 100:]):
        (folder / "m.fmu").write_bytes(damaged)
        assert "damaged" in sheave(folder, "import", "fmu", "m.fmu", "-o", "Lib", status=2).err


def test_only_an_untouched_import_is_replaced(export, folder):
    arguments = ["import", "fmu", export("Plant", 2), "-o", "Lib"]
    sheave(folder, *arguments)
    assert "Co-Simulation" in sheave(folder, *arguments, "--kind", "cs").out
    (folder / "Lib/Mine.mo").write_text("within Lib; model Mine end Mine;")
    assert "remove it" in sheave(folder, *arguments, status=2).err and (folder / "Lib/Mine.mo").exists()


def test_wrong_usage(export, folder):
    fmu = rewritten(export("Plant", 2), folder / "m.fmu", in_xml("<CoSimulation[^>]*>", ""))
    assert "sheave import fmu m.fmu" in sheave(folder, "simulate", "m.fmu", status=2).err
    for options, cause in [(["-o", "my-lib"], "name of a package"), (["--kind", "se"], "me or cs"),
                           (["--kind", "cs"], "only Model Exchange"), (["-o", "no/Lib"], "cannot write")]:
        assert cause in sheave(folder, "import", "fmu", fmu, *options, status=2).err


@pytest.mark.parametrize("kind", ["me", "cs"])
def test_studies_that_cannot_see_into_an_fmu_are_refused(export, folder, kind):
    sheave(folder, "import", "fmu", export("Plant", 3), "-o", "Lib", "--kind", kind)
    (folder / "Rig.mo").write_text("model Rig parameter Real p = 1;"
                                   "Lib.Model fed(u = {p, 0}, shift = 0, push = false); end Rig;")
    commands = [["simulate", "--sensitivity", "p"]] + [["simulate", "--steady"], ["linearize"]] * (kind == "cs")
    for command, *options in commands:
        assert "impure external call" in sheave(folder, command, "Lib", "Rig.mo", "Rig", *options, status=4).err


def test_a_state_keeps_its_nominal_value_beside_states_without_one(export, folder):
    rewritten(export("Plant", 3), folder / "m.fmu", in_xml('name="x"', 'name="x" nominal="7"'))
    sheave(folder, "import", "fmu", "m.fmu", "-o", "Lib")
    text = "".join(path.read_text() for path in (folder / "Lib").rglob("*.mo"))
    assert set(re.search(r"x\.nominal = \{(.*?)\}", text)[1].split(", ")) == {"0", "7"}
    assert final(folder, "Lib.Model")["x"] == approx(1 - math.exp(-2), rel=1e-5)


def test_a_controller_inside_an_fmu_is_not_taken_for_a_constant(export, folder):
    sheave(folder, "import", "fmu", export("Plant", 2), "-o", "Lib")
    assert "schedules itself" in sheave(folder, "linearize", "Lib", "Lib.Model", status=4).err
    sheave(folder, "import", "fmu", export("Settled", 2), "-o", "Lib")
    assert "states: 1" in sheave(folder, "linearize", "Lib", "Lib.Model", "--steady").out
