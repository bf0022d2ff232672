"""Files as people save them are read alike, and no file is lost."""
import os
import resource
import signal
import subprocess

import pytest
from harness import SHEAVE

TEXT = """\
model Oven // Über ±5 °C
  Real 'é'(unit = "K") = 2*time "Température";
end Oven;
"""

SAVED = {
    "byte order mark": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "tabs": TEXT.replace("  ", "\t").encode(),
    "no final newline": TEXT.rstrip().encode(),
    "Latin-1": TEXT.encode("latin-1"),
    "UTF-16 LE": b"\xff\xfe" + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16 BE": b"\xfe\xff" + TEXT.encode("utf-16-be"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_form_gives_the_same_model_and_the_same_places(folder, form):
    folder.write("Clean.mo", TEXT)
    folder.write("Saved.mo", SAVED[form])
    flat = folder.sheave("flatten", "Saved.mo").out
    assert "Température" in flat and flat == folder.sheave("flatten", "Clean.mo").out
    (message,) = folder.sheave("check", "Saved.mo", "--set", "'é'=1", "--diagnostics=json", status=2).messages()
    assert message["notes"][0]["line"] == 2


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8", "tr_TR.ISO-8859-9"])
def test_any_path_in_any_locale(folder, locale):
    folder.write("mes modèles/un café.mo", TEXT)
    folder.sheave("simulate", "mes modèles/un café.mo", "--interval", "0.25", "-o", "résultat 1.csv", LC_ALL=locale)
    assert folder.columns("résultat 1.csv")["'é'"] == [0, 0.5, 1, 1.5, 2]


@pytest.mark.parametrize("body, options, status", [
    ("Real x", [], 1),
    ("Real x;", [], 1),
    ('equation assert(time > 1, "too early");', [], 1),
    ("Real x; algorithm x := 0; for i in 1:integer(time) loop x := x + delay(time, 0.1*i, 1); end for;", [], 4),
    ("Real x = 1;", ["--select", "y"], 2),
    ("Real x = 1;", ["--plot", "absent/plot.svg"], 2),
])
def test_a_refusal_leaves_the_old_result(folder, body, options, status):
    folder.write("M.mo", f"model M {body} end M;")
    old = folder.write("M.csv", "old")
    folder.sheave("simulate", "M.mo", *options, status=status)
    assert old.read_text() == "old"


@pytest.mark.parametrize("option, name",
                         [("-o", "a.csv"), ("--plot", "a.svg"), ("--stats", "a.json"), ("", "Decay.csv")])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_output_overwrites_a_source(folder, option, name, link):
    source = folder.path / "Decay.mo"
    before = source.read_text()
    link(source, folder.path / name)
    assert "source" in folder.sheave("simulate", "Decay.mo", *([option, name] if option else []), status=2).err
    assert source.read_text() == before


@pytest.mark.parametrize("command, name", [("sweep --vary k=1,2 -o", "a.csv"), ("sweep --vary k=1,2 --stats", "a.json"),
                                           ("linearize -o", "a.json"), ("build -o", "a"), ("export fmu -o", "a.fmu")])
def test_no_other_command_overwrites_a_source(folder, command, name):
    source = folder.path / "Decay.mo"
    before = source.read_text()
    os.link(source, folder.path / name)
    assert "source" in folder.sheave(*command.split(), name, "Decay.mo", status=2).err
    assert source.read_text() == before


def test_a_built_simulator_does_not_overwrite_its_source(folder):
    source = folder.path / "Decay.mo"
    before = source.read_text()
    folder.sheave("build", "Decay.mo", "-o", "decay")
    os.link(source, folder.path / "a.csv")
    run = subprocess.run(["./decay", "-o", "a.csv"], cwd=folder.path, capture_output=True, text=True, check=False)
    assert run.returncode == 2 and "source" in run.stderr
    assert source.read_text() == before


def test_a_source_that_an_editor_saved_as_text(folder):
    (folder.path / "Decay.mo").rename(folder.path / "Decay.mo.txt")
    assert "1 state" in folder.sheave("check", "Decay.mo.txt").out


def test_an_unwritable_path(folder):
    assert "absent/a.csv" in folder.sheave("simulate", "Decay.mo", "-o", "absent/a.csv", status=2).err


@pytest.mark.parametrize("arguments", [["simulate"], ["simulate", "-o", "a.mat"], ["simulate", "-o", "-"], ["flatten"]])
def test_no_room_is_never_a_success(folder, arguments):
    with (folder.path / "out").open("w") as out:
        run = subprocess.run([SHEAVE, *arguments, "Decay.mo"], cwd=folder.path, stdout=out, stderr=subprocess.PIPE,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
    assert (run.returncode, b"cannot write" in run.stderr) == (2, True)


def test_ctrl_c_keeps_whole_rows(folder):
    command = [SHEAVE, "simulate", "Decay.mo", "--stop-time", "1e9", "--interval", "1", "-o", "-"]
    with subprocess.Popen(command, cwd=folder.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        assert child.stdout.readline() == "time,x[1]\n"
        child.send_signal(signal.SIGINT)
        rows = child.stdout.read()
        assert "[interrupted]" in child.stderr.read()
    assert child.returncode == 3
    assert rows.endswith("\n") and all(row.count(",") == 1 for row in rows.splitlines())
