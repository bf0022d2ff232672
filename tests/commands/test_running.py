"""What only a whole process shows of a run: signals, the terminal, and inputs from a file."""
import os
import pty
import signal
import subprocess

import pytest
from harness import SHEAVE, execute, read_columns, value_at

SWING = "model Swing Real x(start = 1, fixed = true), v(start = 0, fixed = true);" \
        " equation der(x) = v; der(v) = -x; end Swing;"
TANK = "model Tank input Real u; Real x(start = 0, fixed = true); Boolean high = u > 1.5;" \
       " equation der(x) = u; end Tank;"


def test_a_long_run_shows_progress_on_a_terminal_and_ctrl_c_keeps_its_rows(tmp_path):
    (tmp_path / "Swing.mo").write_text(SWING)
    screen, terminal = pty.openpty()
    command = [SHEAVE, "simulate", "Swing.mo", "--stop-time", "1e8", "--interval", "100"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        os.close(terminal)
        shown = b""
        while b"s left" not in shown:
            shown += os.read(screen, 1000)
        child.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += os.read(screen, 1000)
        assert child.wait() == 3
    os.close(screen)
    times = read_columns(tmp_path / "Swing.csv")["time"]
    assert len(times) > 1
    assert times == pytest.approx([100 * row for row in range(len(times))])


STUCK = """\
model Stuck
  function slow
    input Real x;
    input Integer kind;
    output Real y = x;
  algorithm
    assert(kind == 0, "under way", AssertionLevel.warning);
    for i in 1:(if kind == 1 then 1000000000000000 else 0) loop
      y := cos(y);
    end for;
    if kind == 2 then
      y := branching(x, 100);
    end if;
  end slow;
  function branching
    input Real x;
    input Integer n;
    output Real y = if n == 0 then x else branching(sin(x), n - 1) + branching(cos(x), n - 1);
  end branching;
  parameter Integer kind = 1;
  parameter Real from = 0.5;
  Real y = slow(time, if time >= from then kind else 0);
end Stuck;
"""


@pytest.mark.parametrize("setting, number, said", [
    ("kind=1", signal.SIGINT, "Stuck.mo:8:5: error: at time 0.5: interrupted; the rows so far are kept"),
    ("kind=2", signal.SIGTERM, "at time 0.5: interrupted; the rows so far are kept"),
    ("from=0", signal.SIGINT, "Stuck.mo:8:5: error: during initialisation: interrupted ["),
])
def test_ctrl_c_gets_out_of_a_function(tmp_path, setting, number, said):
    (tmp_path / "Stuck.mo").write_text(STUCK)
    command = [SHEAVE, "simulate", "Stuck.mo", "--set", setting, "--interval", "0.25", "-o", "-"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        assert "under way" in child.stderr.readline()
        child.send_signal(number)
        assert said in child.stderr.read()
        assert child.stdout.read() == ("" if setting == "from=0" else "time,y\n0,0\n0.25,0.25\n0.5,0.5\n")
    assert child.returncode == 3


def test_a_signal_and_its_echo_from_timeout_are_one_request(tmp_path):
    (tmp_path / "Stuck.mo").write_text(STUCK)
    with subprocess.Popen(["timeout", "--preserve-status", "300", SHEAVE, "simulate", "Stuck.mo"], cwd=tmp_path,
                          stderr=subprocess.PIPE, text=True) as child:
        assert "under way" in child.stderr.readline()
        child.send_signal(signal.SIGTERM)
        assert "[interrupted]" in child.stderr.read()
    assert child.returncode == 3
    assert read_columns(tmp_path / "Stuck.csv")["time"][-1] == 0.5


def test_messages_stay_out_of_the_result_when_standard_error_is_closed(tmp_path):
    (tmp_path / "Ends.mo").write_text('model Ends equation when time > 0.5 then terminate("done"); end when; end Ends;')
    subprocess.run([SHEAVE, "simulate", "Ends.mo"], cwd=tmp_path, preexec_fn=lambda: os.close(2), check=True)
    assert read_columns(tmp_path / "Ends.csv")["time"][-1] == 0.5


def test_the_statistics_never_replace_the_result(tmp_path):
    (tmp_path / "Swing.mo").write_text(SWING)
    run = execute([SHEAVE, "simulate", "Swing.mo", "-o", "a.csv", "--stats", "./a.csv"], tmp_path)
    assert run.status == 2 and "would overwrite" in run.err


def drive(folder, table):
    (folder / "Tank.mo").write_text(TANK)
    (folder / "u.csv").write_text(table)
    run = execute([SHEAVE, "simulate", "Tank.mo", "--input", "u.csv"], folder)
    assert run.status == 0, run.err
    return read_columns(folder / "Tank.csv")


def test_a_pulse_in_the_input_between_two_rows_is_not_missed(tmp_path):
    result = drive(tmp_path, "time,u\n0,0\n0.7001,0\n0.7002,1000\n0.7003,0\n1,0\n")
    assert result["x"][-1] == pytest.approx(0.1, abs=1e-5)


def test_a_jump_in_the_input_is_an_event(tmp_path):
    result = drive(tmp_path, "time,u\n0,1\n0.3333,1\n0.3333,2\n1,2\n")
    before = result["time"].index(0.3333)
    assert result["u"][before:before + 2] == [1, 2]
    assert result["high"][before:before + 2] == [0, 1]
    assert value_at(result["time"], result["x"], 1) == pytest.approx(2 - 0.3333, abs=1e-9)


def test_the_result_never_replaces_the_input(tmp_path):
    (tmp_path / "Tank.mo").write_text(TANK)
    (tmp_path / "Tank.csv").write_text("time,u\n0,1\n1,1\n")
    assert execute([SHEAVE, "simulate", "Tank.mo", "--input", "Tank.csv"], tmp_path).status == 2
    assert (tmp_path / "Tank.csv").read_text() == "time,u\n0,1\n1,1\n"
