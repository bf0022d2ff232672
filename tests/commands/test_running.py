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
