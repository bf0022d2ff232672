"""Measures, tolerance studies and --no-event-rows."""
import csv
import math
import statistics

import pytest
from harness import SHEAVE, execute
from harness.studies import Bench
from pytest import approx

MODELS = '''
model Signals
  parameter Real k = 1, stop = 100;
  Real x(start = 1, fixed = true);
  Real mains = 10*sin(2*acos(-1)*50*time) "Zero in every row of a run of 10 s";
  Real minus = -x;
  discrete Integer n(start = 0, fixed = true);
equation
  der(x) = -k*x;
  when sample(0, 0.1) then
    n = pre(n) + 1;
  end when;
  when time > stop then
    terminate("done");
  end when;
end Signals;

model Sum
  parameter Real a = 0, b = 0, c = 1, limit = 1e9, angle(unit = "rad") = 0;
  parameter Integer n = 1;
  Real y = 2*a + b + 0*(angle + n);
  Real bowl = a^2 + 0.1*b + 0*c;
equation
  assert(b < limit, "too large");
end Sum;
'''
NORMALS = ["--sample", "a=normal(0,1)", "--sample", "b=normal(0,1)"]


@pytest.fixture
def sheave(tmp_path):
    (tmp_path / "M.mo").write_text(MODELS)
    return lambda command, *arguments: execute([SHEAVE, command, "M.mo", *arguments], tmp_path)


def rows_of(run):
    assert run.status == 0, run.err
    return list(csv.DictReader(run.out.splitlines()))


def summary_of(sheave, folder, *arguments):
    run = sheave("sweep", "Sum", "--stop-time", 0, "--summary", "s.csv", *arguments)
    assert run.status == 0, run.err
    return list(csv.DictReader((folder / "s.csv").read_text().splitlines()))


def test_measures_match_closed_forms_whatever_the_rows(sheave):
    expected = {"mean(x)": (1 - math.exp(-20)) / 20, "rms(x)": math.sqrt((1 - math.exp(-40)) / 40),
                "mean(minus)": -(1 - math.exp(-20)) / 20, "rms(mains)": 10 / math.sqrt(2), "mean(n)": 50.5,
                "at(x, 0.123)": math.exp(-0.246), "at(mains, 0.005)": 10, "at(n, 0.3)": 4, "at(n, 0)": 1,
                "final(time)": 10}
    options = [word for name in expected for word in ("--measure", name)]
    row, = rows_of(sheave("sweep", "Signals", "--vary", "k=2", "--stop-time", 10, *options, "-o", "-"))
    assert list(row) == ["k", "status", *expected, "message"]
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=2e-6)


def test_a_run_that_terminates_has_its_own_length(sheave):
    early, late = rows_of(sheave("sweep", "Signals", "--vary", "stop=0.25,0.75", "--measure", "mean(x)", "--measure",
                                 "at(x,500ms)", "-o", "-"))
    assert early["status"] == "3" and "before at(x, 0.5)" in early["message"]
    assert float(late["mean(x)"]) == pytest.approx((1 - math.exp(-0.75)) / 0.75, rel=1e-6)


def test_no_event_rows(sheave):
    rows = rows_of(sheave("simulate", "Signals", "--no-event-rows", "--interval", 0.15, "--stop-time", 0.6, "-o", "-"))
    assert [(row["time"], row["n"]) for row in rows] == [
        ("0", "1"), ("0.15", "2"), ("0.3", "4"), ("0.44999999999999996", "5"), ("0.6", "7")]
    rows = rows_of(sheave("simulate", "Signals", "--no-event-rows", "--interval", 0.5, "--set", "stop=0.75", "-o", "-"))
    assert [row["time"] for row in rows] == ["0", "0.5", "0.75"]
    assert len(rows_of(sheave("simulate", "Signals", "--no-event-rows", "--stop-time", 0, "-o", "-"))) == 1


def test_the_distributions_have_their_moments(sheave):
    rows = rows_of(sheave("sweep", "Sum", "--sample", "a=normal(5,10%)", "--sample", "b=uniform(1,3)", "--sample",
                          "c=lognormal(2,1)", "--sample", "angle=normal(90deg,9deg)", "--runs", 3000, "--stop-time", 0,
                          "--measure", "final(y)", "-o", "-"))
    moments = {"a": (5, 0.5), "b": (2, 2 / math.sqrt(12)), "c": (2, 1), "angle": (math.pi / 2, math.pi / 20)}
    columns = {name: [float(row[name]) for row in rows] for name in moments}
    for name, (mean, deviation) in moments.items():
        assert statistics.mean(columns[name]) == pytest.approx(mean, abs=4 * deviation / math.sqrt(len(rows)))
        assert statistics.stdev(columns[name]) == pytest.approx(deviation, rel=0.1)
    assert statistics.median(columns["c"]) == pytest.approx(2 / math.sqrt(1.25), rel=0.05)
    assert abs(statistics.correlation(columns["a"], columns["angle"])) < 0.08


def test_the_summary_has_percentiles_and_shares(sheave, tmp_path):
    _, y, bowl = summary_of(sheave, tmp_path, *NORMALS, "--runs", 3000, "--measure", "final(y)", "--measure",
                            "final(bowl)")
    assert float(y["deviation"]) == pytest.approx(math.sqrt(5), rel=0.05)
    assert float(y["p95"]) == pytest.approx(1.645 * math.sqrt(5), rel=0.08)
    assert [float(y["share(a)"]), float(y["share(b)"])] == pytest.approx([0.8, 0.2], abs=0.05)
    assert float(bowl["share(a)"]) > 0.9 and float(bowl["share(b)"]) < 0.1  # Although a is not correlated with it.


def test_each_combination_has_its_share_of_failures(sheave, tmp_path):
    rows = summary_of(sheave, tmp_path, *NORMALS, "--runs", 1000, "--vary", "limit=1,100", "--measure", "final(y)")
    assert [(row["limit"], row["measure"]) for row in rows] == [
        ("1", "failed"), ("1", "final(y)"), ("100", "failed"), ("100", "final(y)")]
    assert float(rows[0]["mean"]) == pytest.approx(0.159, abs=0.04) and float(rows[0]["share(b)"]) > 0.9
    assert float(rows[2]["mean"]) == 0


def test_a_study_is_the_same_on_any_threads_and_when_extended(sheave, tmp_path):
    options = [*NORMALS, "--set", "limit=1", "--select", "y"]
    whole = summary_of(sheave, tmp_path, *options, "--runs", 60, "--threads", 3), (tmp_path / "Sum.csv").read_text()
    summary_of(sheave, tmp_path, *options, "--runs", 25, "--threads", 1)
    assert (summary_of(sheave, tmp_path, *options, "--runs", 60, "--resume"),
            (tmp_path / "Sum.csv").read_text()) == whole
    assert summary_of(sheave, tmp_path, *options, "--runs", 60, "--seed", 2) != whole[0]


@pytest.mark.parametrize("arguments, cause", [
    (["--sample", "a=gauss(1,2)"], "give normal("), (["--sample", "a=normal(1,-2)"], "negative"),
    (["--sample", "a=uniform(2,1)"], "low end"), (["--sample", "a=lognormal(0,1)"], "must be positive"),
    (["--sample", "angle=normal(1,2deg)"], "one unit"), (["--sample", "n=uniform(1,5)"], "not Real"),
    (["--sample", "q=uniform(1,5)"], "no such parameter"), (["--vary", "a=1", "--runs", "5"], "needs --sample"),
    ([*NORMALS, "--runs", "0"], "whole number"), ([*NORMALS, "--vary", "a=1"], "varied twice"),
    ([*NORMALS, "--summary", "Sum.csv"], "would overwrite"), ([*NORMALS, "--measure", "avg(y)"], "a measure is"),
    ([*NORMALS, "--measure", "at(y,2)"], "outside the run"), ([*NORMALS, "--measure", "rms(z)"], "no variable")])
def test_wrong_usage(sheave, tmp_path, arguments, cause):
    run = sheave("sweep", "Sum", *arguments)
    assert run.status == 2 and cause in run.err
    assert not (tmp_path / "Sum.csv").exists()


@pytest.mark.parametrize("solver", ["dop853", "radau", "ida"])
def test_extremes_are_found_between_the_rows(tmp_path, solver):
    bench = Bench(tmp_path, '''
      model M
        parameter Real w = 1;
        Real x(start = 0, fixed = true), v(start = w, fixed = true), opposite = -x, corner = 1 - abs(x - 0.3);
        Real source = sin(7*time) + 0.1*time;
      equation
        der(x) = v;
        der(v) = -w^2*x;
      end M;''')
    bench.run("sweep", "--vary", "w=5,11,23,97", "--interval", 0.25, "--solver", solver, "--tolerance", 1e-9)
    top = math.acos(-0.1 / 7)
    expected = {"max(x)": 1, "min(x)": -1, "min(opposite)": -1, "max(corner)": 1, "min(corner)": -0.3,
                "max(source)": math.sin(top) + 0.1 * top / 7}
    for row in csv.DictReader((tmp_path / "M.csv").read_text().splitlines()):
        assert {name: float(row[name]) for name in expected} == approx(expected, abs=1e-6)
