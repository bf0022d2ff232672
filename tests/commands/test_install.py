import pytest

from harness import SHEAVE, execute, read_columns


def test_a_moved_installation_simulates_builds_and_exports(tmp_path):
    assert execute(["cmake", "--install", SHEAVE.parent.parent, "--prefix", "first"], tmp_path).status == 0
    home = (tmp_path / "first").rename(tmp_path / "moved here")
    assert not [path for path in home.rglob("*") if path.is_symlink()]
    (tmp_path / "sheave").symlink_to(home / "bin/sheave")
    demo = [home / "share/sheave/examples/Examples", "Examples.Machine"]

    for command in (["./sheave", "simulate", *demo, "-o", "simulated.csv"],
                    ["./sheave", "build", *demo, "-o", "simulator"],
                    ["./sheave", "export", "fmu", *demo],
                    ["./simulator", "-o", "built.csv"]):
        run = execute(command, tmp_path)
        assert run.status == 0, run.err
    simulated, built = read_columns(tmp_path / "simulated.csv"), read_columns(tmp_path / "built.csv")
    assert [built[name][-1] for name in simulated] == pytest.approx(
        [column[-1] for column in simulated.values()], rel=1e-3, abs=1e-3)

    # It reads its own copy of the library, and not the checkout's.
    (home / "share/sheave/stdlib/Sheave/Drives/BeltDrive.mo").unlink()
    assert execute(["./sheave", "check", *demo], tmp_path).status == 1
