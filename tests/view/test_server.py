"""The server of `sheave view`, through the calls that its page makes."""
import math
import shutil
import struct
from pathlib import Path

import numpy
import pytest
import scipy.io

from harness import SHEAVE, execute
from harness.page import wait_for

EXTERNAL = """\
model External
  function act
    input Real t; input Integer how; output Real y;
    external "C" annotation(Include = "
      #include <stdlib.h>
      double act(double t, int how) {
        if (t > 0.5 && how == 1) abort();
        if (t > 0.5 && how == 2) exit(7);
        if (t > 0.5 && how == 3) for (volatile int i = 0;; i = 1) {}
        return t;
      }");
  end act;
  parameter Integer how = 0;
  Real y = act(time, how);
end External;
"""


def next_run(view, after=None):
    """The first run after that one, once it has ended."""
    def has_ended(state):
        newest = state["runs"][-1]["id"] if state["runs"] else 0
        return newest > (after["id"] if after else 0) and state["model"]["phase"] == "idle"
    return view.state(has_ended)["runs"][-1]


def run_with(view, after, stop_time=None, **values):
    view.call("settings", values=values, stopTime=stop_time)
    return next_run(view, after)


def failure(view):
    return view.state(lambda state: any(each["severity"] == "error" for each in state["model"]["messages"]))


def workers(view):
    return execute(["pgrep", "-P", view.process.pid], Path()).out.split()


def is_over(process):
    try:
        return "State:\tZ" in Path(f"/proc/{process}/status").read_text()
    except OSError:
        return True


def test_a_parameter_changes_without_a_compilation_and_others_follow(start):
    view = start("Decay.mo")
    first = next_run(view)
    assert view.values(first, "x[1]")[-1] == pytest.approx(math.exp(-2), rel=1e-5)
    second = run_with(view, first, k=0.25, stop_time=2)
    assert second["catalog"] == first["catalog"] and second["set"] == {"k": "0.25"}
    assert view.values(second, "minus")[-1] == pytest.approx(-math.exp(-1), rel=1e-5)
    details = view.call("details", run=second["id"])
    names = [each["name"] for each in view.call("catalog", id=second["catalog"])["parameters"]]
    assert dict(zip(names, details["values"])) == {"k": 0.25, "twice": 0.5, "n": 1}
    [event] = details["events"]
    assert event["time"] == pytest.approx(2 * math.log(2), rel=1e-5) and event["message"]["location"]["line"] == 6


def test_a_structural_parameter_compiles_again(start):
    view = start("Decay.mo")
    run = run_with(view, next_run(view), n=3, k=0.5)
    assert view.values(run, "x[3]")[-1] == pytest.approx(math.exp(-1), rel=1e-5)
    run = run_with(view, run)
    assert [each["name"] for each in view.call("catalog", id=run["catalog"])["variables"]] == ["x[1]", "minus", "low"]


def test_a_save_keeps_the_changes_that_still_have_a_parameter(start, edit):
    view = start("Decay.mo")
    run = run_with(view, next_run(view), k=0.5, n=2)
    edit("parameter Integer n", "constant Integer n")
    run = next_run(view, run)
    assert run["set"] == {"k": "0.5"} and run["state"] == "done"


def test_a_save_may_rename_what_was_selected(start, edit):
    view = start("Decay.mo", "--select", "minus", "--select", "der(x[1])")
    first = next_run(view)
    edit("minus", "negative")
    run = next_run(view, first)
    assert view.values(run, "negative")[-1] == pytest.approx(-math.exp(-2), rel=1e-4)
    assert view.values(run, "der(x[1])")[0] == -2
    [warning] = view.state()["model"]["messages"]
    assert warning["severity"] == "warning" and "'minus' matches no variable" in warning["text"]


def test_an_error_leaves_the_last_good_run(start, edit):
    view = start("Decay.mo")
    good = next_run(view)
    edit("-twice*x", "-twise*x")
    state = failure(view)
    assert state["runs"] == [good]
    assert state["model"]["messages"][0]["location"]["source_line"] == "  der(x) = -twise*x;"
    edit("-twise*x;", '-x; assert(time < 0.5, "too late");')
    failed = next_run(view, good)
    assert view.state()["runs"] == [good, failed] and failed["state"] == "failed"
    assert view.values(failed, "time")[-1] == pytest.approx(0.5, abs=0.01)


def test_a_library_file_is_followed_even_if_it_comes_later(start, edit, tmp_path):
    (tmp_path / "Lib").mkdir()
    (tmp_path / "Lib/package.mo").write_text("package Lib model M extends Part; end M; end Lib;")
    view = start("-L", ".", "Lib.M")
    failure(view)
    (tmp_path / "Lib/Part.mo").write_text("within Lib; model Part Real y = 1; end Part;")
    run = next_run(view)
    edit("y = 1", "y = 2", "Lib/Part.mo")
    wait_for(lambda: view.values(next_run(view, run), "y")[0] == 2)


def test_data_files_are_followed_but_not_what_the_model_writes(start, edit, tmp_path):
    (tmp_path / "u.csv").write_text("time,u\n0,2\n1,2\n")
    (tmp_path / "gain.txt").write_text("3")
    (tmp_path / "Data.mo").write_text(r"""model Data
      impure function read
        input String path; output Real y;
        external "C" y = gain(path) annotation(Include = "#include <stdio.h>
          double gain(const char* path) {
            double y = 0; FILE* file = fopen(path, \"r+\");
            if (fscanf(file, \"%lf\", &y) == 1) { fseek(file, 0, SEEK_END); fputc(' ', file); }
            fclose(file); return y;
          }");
      end read;
      function locate input String uri; output String path; external "builtin" path = loadResource(uri); end locate;
      input Real u;
      parameter Real k(fixed = false);
      Real y = k*u;
    initial equation
      k = read(locate("modelica://Data/gain.txt"));
    end Data;""")
    view = start("Data.mo", "--input", "u.csv")
    run = next_run(view)
    assert view.values(run, "y")[-1] == 6
    for old, new, name, y in [("3", "5", "gain.txt", 10), (",2", ",4", "u.csv", 20)]:
        edit(old, new, name)
        run = next_run(view, run)
        assert (run["state"], view.values(run, "y")[-1]) == ("done", y)


def test_only_kept_runs_stay(start):
    view = start("Decay.mo")
    kept = next_run(view)
    view.call("keep", run=kept["id"], kept=True)
    last = run_with(view, run_with(view, kept, k=2), k=3)
    assert [run["id"] for run in view.state()["runs"]] == [kept["id"], last["id"]]
    view.call("keep", run=kept["id"], kept=False)
    assert view.state()["runs"] == [last]


@pytest.mark.parametrize("how, says", [(1, "crashed"), (2, "exited with status 7")])
def test_a_model_that_crashes_leaves_the_server(start, tmp_path, how, says):
    (tmp_path / "External.mo").write_text(EXTERNAL)
    view = start("External.mo")
    good = next_run(view)
    view.call("settings", values={"how": how}, stopTime=None)
    state = failure(view)
    assert says in state["model"]["messages"][0]["text"] and good in state["runs"]
    assert run_with(view, state["runs"][-1])["state"] == "done"


def test_a_run_that_is_stuck_can_be_stopped_and_ends_with_the_server(start, tmp_path):
    (tmp_path / "External.mo").write_text(EXTERNAL)
    view = start("External.mo", "--set", "how=3")
    view.state(lambda state: state["runs"])
    view.call("stop")
    stopped = next_run(view)
    assert stopped["state"] == "stopped" and workers(view) == []
    view.call("settings", values={}, stopTime=None)
    view.state(lambda state: state["runs"][-1]["id"] > stopped["id"])
    [worker] = workers(view)
    view.process.kill()
    wait_for(lambda: is_over(worker))


@pytest.mark.parametrize("end", [lambda view: view.call("stop"), lambda view: view.process.terminate()])
def test_a_program_that_a_model_starts_ends_with_it(start, tmp_path, end):
    (tmp_path / "External.mo").write_text(
        EXTERNAL.replace("abort()", 'return system(\\"echo $$ > draft; mv draft pid; exec sleep 200\\")'))
    view = start("External.mo", "--set", "how=1")
    wait_for((tmp_path / "pid").exists)
    end(view)
    wait_for(lambda: is_over(int((tmp_path / "pid").read_text())))


def test_its_own_results_read_back(start, tmp_path):
    for name in ("a.mat", "a.csv"):
        assert execute([SHEAVE, "simulate", "Decay.mo", "-o", name], tmp_path).status == 0
    view = start("a.mat", "a.csv")
    assert view.state()["messages"] == []
    for run in view.state()["runs"]:
        exact = [-math.exp(-2 * t) for t in view.values(run, "time")]
        assert view.values(run, "minus") == pytest.approx(exact, rel=1e-4)
    catalog = view.call("catalog", id=view.state()["runs"][0]["catalog"])
    variables = {each["name"]: each for each in catalog["variables"]}
    assert variables["twice"]["constant"] == 2
    assert (variables["x[1]"]["description"], variables["x[1]"]["display"]["scale"]) == ("What is left", 1000)


def foreign_result(path, transposed, comment=""):
    """In single precision, and with texts padded by spaces."""
    def texts(*rows):
        return numpy.array([list(row.ljust(40).encode()) for row in rows], "u1")

    matrices = {
        "name": texts("Time", "p", "a", "b"),
        "description": texts("Time [s]", comment, "Angle [rad|deg]", "[:#(type=Boolean)]"),
        "dataInfo": numpy.array([[0, 1, 0, -1], [1, -2, 0, 0], [2, 2, 0, -1], [2, -2, 0, -1]], "i4"),
        "data_1": numpy.array([[0, 7], [2, 7]], "f4"),
        "data_2": numpy.array([[0, 1], [1, 2], [2, 4]], "f4")}
    layout = texts("Atrajectory", "1.1", "", "binTrans" if transposed else "binNormal")
    scipy.io.savemat(path, {"Aclass": layout} | {
        name: value.T if transposed else value for name, value in matrices.items()}, format="4")


@pytest.mark.parametrize("transposed", [False, True])
def test_a_mat_file_of_another_tool(start, tmp_path, transposed):
    foreign_result(tmp_path / "r.mat", transposed)
    view = start("r.mat")
    [run] = view.state()["runs"]
    assert [view.values(run, name) for name in ("time", "a", "b")] == [[0, 1, 2], [1, 2, 4], [-1, -2, -4]]
    p, a, b = view.call("catalog", id=run["catalog"])["variables"]
    assert (p["constant"], p["negated"], a["display"]["unit"], b["unit"]) == (7, True, "deg", "")


@pytest.mark.parametrize("comment", ["Speed of shaft[1]", "Loss [see the manual]"])
def test_brackets_that_hold_no_unit_stay_in_the_description(start, tmp_path, comment):
    foreign_result(tmp_path / "r.mat", True, comment)
    view = start("r.mat")
    p = view.call("catalog", id=view.state()["runs"][0]["catalog"])["variables"][0]
    assert (p["description"], p["unit"]) == (comment, "")


def test_a_damaged_mat_file_gives_its_rows_or_a_message(start, tmp_path):
    foreign_result(tmp_path / "r.mat", True)
    whole = (tmp_path / "r.mat").read_bytes()
    (tmp_path / "cut.mat").write_bytes(whole[:-3])
    state = start("r.mat", "cut.mat").state()
    assert [run["rows"] for run in state["runs"]] == [3, 2]
    [warning] = state["messages"]
    assert warning["severity"] == "warning" and "'cut.mat' is cut off" in warning["text"]
    scipy.io.savemat(tmp_path / "v5.mat", {"x": 1})
    (tmp_path / "huge.mat").write_bytes(struct.pack("5i", 51, 2**31 - 1, 2**31 - 1, 0, 7) + whole[20:])
    (tmp_path / "half.mat").write_bytes(whole[:len(whole) // 2])
    for name, says in [("v5.mat", "format 5"), ("huge.mat", "not the result"), ("half.mat", "no rows"),
                       ("no.mat", "No such file")]:
        run = execute([SHEAVE, "view", name], tmp_path)
        assert run.status == 2 and says in run.err, run.err


@pytest.mark.parametrize("text, varied", [
    ("time,speed,status,message\n0,5,0,\n1,6,2,hot\n", []),
    ("time,status,final(x),message,mine\n2,0,5,,1\n1,0,6,,2\n", ["time"])])
def test_a_sweep_is_known_by_its_measures(start, tmp_path, text, varied):
    (tmp_path / "t.csv").write_text(text)
    view = start("t.csv")
    state = view.state()
    catalog = view.call("catalog", id=state["runs"][0]["catalog"])
    assert (catalog["isTable"], catalog["varied"], state["messages"]) == (bool(varied), varied, [])


def test_a_spreadsheets_table_is_read_and_followed(start, edit, tmp_path):
    (tmp_path / "m.csv").write_text("Rig 2\n\nZeit [ms];speed [rpm];who\n0;1,5;A\n500;;A\n1000;2,5;B\n")
    view = start("m.csv")
    [run] = view.state()["runs"]
    assert view.values(run, "time") == [0, 0.5, 1]
    assert view.values(run, "speed") == pytest.approx([1.5, math.nan, 2.5], nan_ok=True)
    edit("2,5", "3,5", "m.csv")
    [again] = view.state(lambda state: state["runs"] != [run])["runs"]
    assert view.values(again, "speed")[-1] == 3.5


def test_it_listens_on_loopback_alone(start):
    view = start("Decay.mo")
    sockets = [line.split() for name in ("tcp", "tcp6") if (table := Path("/proc/net", name)).exists()
               for line in table.read_text().splitlines()[1:]]
    listening = [each[1] for each in sockets if each[3] == "0A" and each[1].endswith(f":{view.port:04X}")]
    assert listening == [f"0100007F:{view.port:04X}"]


def test_it_takes_only_its_own_token_host_and_origin(start):
    view, other = start("Decay.mo"), start("Decay.mo")
    assert view.root != other.root and len(view.root) == 34

    def status(target=view.root + "state", **headers):
        return view.request("POST", target, '{"seen": -1}', **headers)[0].status

    assert status() == status(Origin=f"http://127.0.0.1:{view.port}") == 200
    assert status(Host=f"localhost:{view.port}", Origin=f"http://localhost:{view.port}") == 200
    assert {status(target) for target in ("/", "/state", other.root + "state", view.root[:-2] + "/state")} == {403}
    for host in (f"other.example:{view.port}", "127.0.0.1", f"127.0.0.1:{other.port}", ""):
        assert status(Host=host) == 403
    for origin in ("http://other.example", "null", f"http://127.0.0.1:{other.port}"):
        assert status(Origin=origin) == 403
    assert view.request("GET", "/page.js")[0].status == 403


def test_it_serves_nothing_but_the_page(start, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    view = start("Decay.mo")
    response, _ = view.request("GET", view.root)
    assert response.status == 200 and "default-src 'none'" in response.headers["Content-Security-Policy"]
    climb = "../" * 12 + str(tmp_path / "private.txt")
    for path in ("private.txt", "Decay.mo", climb, climb.replace("/", "%2f"), "../stdlib/Sheave/package.mo", "stop"):
        assert view.request("GET", view.root + path)[0].status == 404


def test_bad_calls_are_refused_and_change_nothing(start):
    view = start("Decay.mo")
    run = next_run(view)
    for name, body, status in [
            ("state", "{", 400), ("settings", '{"values": {"k": "f(1)"}, "stopTime": null}', 400),
            ("settings", '{"values": {"n": 1.5}, "stopTime": null}', 400), ("catalog", '{"id": 999}', 404),
            ("columns", f'{{"run": {run["id"]}, "columns": [99], "rows": 1}}', 404),
            ("columns", f'{{"run": {run["id"]}, "columns": [0], "rows": -1}}', 404)]:
        assert view.request("POST", view.root + name, body)[0].status == status
    assert view.state()["runs"] == [run]


def test_a_table_of_another_format_is_not_taken_for_a_model(tmp_path):
    (tmp_path / "rig.xlsx").write_bytes(b"PK")
    run = execute([SHEAVE, "view", "rig.xlsx"], tmp_path)
    assert run.status == 2 and "save 'rig.xlsx' as CSV" in run.err


def test_what_it_says_when_it_cannot_begin(start, tmp_path):
    def complaint(*arguments, program=SHEAVE):
        run = execute([program, "view", *arguments], tmp_path)
        assert run.status == 2
        return run.err

    assert "cannot read 'Missing.mo'" in complaint("Missing.mo")
    assert "cannot listen on port" in complaint("Decay.mo", "--port", start("Decay.mo").port)
    (tmp_path / "bin").mkdir()
    assert "./dev page" in complaint("Decay.mo", program=shutil.copy(SHEAVE, tmp_path / "bin"))
