"""`sheave fit` and `sheave optimize`."""
import itertools
import math

import numpy
import pytest
from harness.studies import Bench, each
from pytest import approx
from scipy.integrate import solve_ivp

RIG = '''
model M "A spring pulls a block over a table"
  import Sheave.Translational;
  Translational.Speed drive(v_ref = 0.1);
  Translational.Spring spring(c = 200);
  Translational.MassWithFriction body(m = 2, s(start = 0, fixed = true), v(start = 0, fixed = true));
equation
  connect(drive.flange, spring.flange_a);
  connect(spring.flange_b, body.flange_a);
end M;
'''
FRICTION = {"body.f_static": 12, "body.f_coulomb": 7, "body.d_viscous": 3}
LINE = '''
model M
  parameter Real a = 1, b = 1, c = 1, unused = 1;
  input Real u(start = 0);
  Real y(unit = "m") = a*c + b*time, z = b*u;
equation
  assert(b < 8, "too steep");
end M;
'''


def rig_positions(times):
    """By SciPy, one phase of sticking and one of sliding at a time."""
    static, coulomb, viscous = FRICTION.values()

    def halts(time, state):
        return state[1]

    halts.terminal, halts.direction = True, -1
    positions, position = numpy.zeros_like(times), 0.0
    while (breakaway := (position + static / 200) / 0.1) < times[-1]:
        slide = solve_ivp(lambda t, x: [x[1], (200 * (0.1 * t - x[0]) - coulomb - viscous * x[1]) / 2],
                          (breakaway, breakaway + 5), [position, 1e-14], events=halts, dense_output=True, rtol=1e-10,
                          atol=1e-12)
        positions[times > breakaway] = slide.sol(numpy.minimum(times[times > breakaway], slide.t[-1]))[0]
        position = slide.y[0, -1]
    return positions


def save(path, **columns):
    rows = numpy.column_stack(list(columns.values()))
    numpy.savetxt(path, rows, delimiter=",", header=",".join(columns), comments="")


def estimates(found, key="value"):
    return {name: entry[key] for name, entry in found["parameters"].items()}


@pytest.mark.parametrize("factors", list(itertools.product([3, 1 / 3], repeat=3)))
def test_the_friction_of_a_stick_slip_rig_from_starts_that_are_three_times_off(tmp_path, factors):
    times = numpy.linspace(0, 4, 401)
    noise = numpy.random.default_rng(1).normal(0, 1e-3, times.size)
    save(tmp_path / "rig.csv", **{"time": times, "body.s": rig_positions(times) + noise})
    starts = [f"{name}={value * factor}" for (name, value), factor in zip(FRICTION.items(), factors)]
    found = Bench(tmp_path, RIG).json("fit", "--data", "rig.csv", *each("--set", *starts),
                                      *each("--free", *(f"{name}=0.5:50" for name in FRICTION)))
    for name, value in FRICTION.items():
        assert abs(estimates(found)[name] - value) < 2 * estimates(found, "standard_error")[name] < 0.5 * value
    assert found["rms_residuals"]["body.s"] == approx(noise.std(), rel=0.05)


def test_a_straight_line_has_the_errors_of_linear_regression(tmp_path):
    times = numpy.linspace(0.5, 2, 30)
    y = 3 + 2 * times + numpy.random.default_rng(2).normal(0, 0.1, times.size)
    save(tmp_path / "line.csv", **{"time": times, "y [mm]": 1000 * y, "remark": times})
    bench = Bench(tmp_path, LINE)
    found = bench.json("fit", "--data", "line.csv", *each("--free", "a=0:10", "b=0.1:100"), "--plot", "fit.svg")
    (b, a), covariance = numpy.polyfit(times, y, 1, cov=True)
    errors = numpy.sqrt(numpy.diag(covariance))
    assert estimates(found) == approx({"a": a, "b": b}, rel=1e-5)
    assert estimates(found, "standard_error") == approx({"a": errors[1], "b": errors[0]}, rel=1e-4)
    assert found["correlations"][0] == approx([1, covariance[0, 1] / errors.prod()])
    assert found["failed_runs"] > 0 and "'remark'" in bench.last.err
    assert "y in line.csv" in (tmp_path / "fit.svg").read_text()


def test_what_the_data_cannot_determine_is_named(tmp_path):
    save(tmp_path / "line.csv", time=[0, 1, 2, 3, 4, 5], y=[6, 8.1, 9.9, 12, 14.1, 15.9])
    bench = Bench(tmp_path, LINE)
    found = bench.json("fit", "--data", "line.csv", *each("--free", "a=1:5", "b=0:5", "c=1:5", "unused=0:2"))
    assert found["undetermined"] == ["a", "c", "unused"] and estimates(found)["b"] == approx(2, abs=0.02)
    found = bench.json("fit", "--data", "line.csv", *each("--free", "a=0:20", "b=0:1.5"))
    assert estimates(found, "at_bound") == {"a": False, "b": True}


def test_several_files_with_inputs_and_weights(tmp_path):
    save(tmp_path / "1.csv", time=[0, 1], u=[1, 1], z=[2, 2])
    save(tmp_path / "2.csv", time=[1, 1], y=[5, 5])
    found = Bench(tmp_path, LINE).json("fit", *each("--data", "1.csv", "2.csv"), "--free", "b=0:7", "--weight", "y=3")
    assert estimates(found)["b"] == approx((2 + 9 * 4) / 10, rel=1e-5)


def test_a_noisy_signal_counts_for_less(tmp_path):
    times, rng = numpy.linspace(0, 1, 200), numpy.random.default_rng(3)
    save(tmp_path / "1.csv", time=times, u=times, z=2 * times + rng.normal(0, 1e-3, 200),
         y=1 + 2 * times + rng.normal(0, 0.3, 200))
    found = Bench(tmp_path, LINE).json("fit", "--data", "1.csv", "--free", "b=0:7")["parameters"]["b"]
    assert found["standard_error"] == approx(1e-3 / numpy.linalg.norm(times), rel=0.15)
    assert found["value"] == approx(2, abs=3 * found["standard_error"])


def test_a_model_without_sensitivities_is_fitted_by_differences(tmp_path):
    times = numpy.linspace(1, 3, 20)
    save(tmp_path / "1.csv", time=times, y=numpy.sin(times - 0.4))
    bench = Bench(tmp_path, "model M parameter Real lag = 0.2; Real y = delay(sin(time), lag); end M;")
    assert estimates(bench.json("fit", "--data", "1.csv", "--free", "lag=0.1:1")) == approx({"lag": 0.4}, rel=1e-4)


@pytest.mark.parametrize("arguments, status, cause", [
    ("--data line.csv", 2, "--free NAME=LOW:HIGH"),
    ("--free a=0:1", 2, "--data FILE.csv"),
    ("--data line.csv --free a=1:0", 2, "must be below"),
    ("--data line.csv --free a=1", 2, "NAME=LOW:HIGH"),
    ("--data line.csv --free y=0:1", 2, "it is a variable"),
    ("--data missing.csv --free a=0:1", 2, "missing.csv"),
    ("--data line.csv --free a=0:1 --weight z=2", 2, "not a measured variable"),
    ("--data line.csv --free a=0:1 --start-time 1", 2, "before the start time"),
    ("--data line.csv --free b=9:10", 3, "too steep"),
])
def test_a_fit_that_cannot_be_made_keeps_the_earlier_result(tmp_path, arguments, status, cause):
    save(tmp_path / "line.csv", time=[0, 1, 2], y=[1, 2, 3])
    (tmp_path / "fit.json").write_text("earlier")
    assert cause in Bench(tmp_path, LINE).run("fit", *arguments.split(), "-o", "fit.json", status=status).err
    assert (tmp_path / "fit.json").read_text() == "earlier"


THROW = '''
model M
  parameter Real angle = 0.3, speed = 10, limit = 1e9;
  Real x = speed*cos(angle)*time, y(unit = "m", start = 0, fixed = true);
equation
  der(y) = speed*sin(angle) - 10*time;
  when y < 0 then terminate("landed"); end when;
  assert(speed < limit, "the arm breaks");
  annotation(experiment(StopTime = 5, Interval = 0.001));
end M;
'''


@pytest.mark.parametrize("arguments, expected", [
    (["--maximize", "final(x)"], {"angle": math.pi / 4}),
    (["--maximize", "final(x)", "--subject-to", "max(y) <= 125cm"], {"angle": math.pi / 6}),
    (["--minimize", "final(time)", "--subject-to", "final(x) >= 5"], {"angle": math.pi / 12}),
    (["--minimize", "max(speed)", "--subject-to", "final(x) == 6.4", "--free", "speed=1:20", "--set", "limit=11"],
     {"angle": math.pi / 4, "speed": 8}),
])
def test_the_best_throw(tmp_path, arguments, expected):
    found = Bench(tmp_path, THROW).json("optimize", "--free", "angle=0.1:1.4", *arguments)
    assert estimates(found) == approx(expected, rel=3e-3)
    assert all(constraint["active"] for constraint in found["constraints"].values())


def test_an_optimum_beside_runs_that_fail(tmp_path):
    bench = Bench(tmp_path, THROW)
    found = bench.json("optimize", "--free", "speed=1:20", "--maximize", "final(x)", "--set", "limit=12")
    assert estimates(found)["speed"] == approx(12, rel=1e-4) and found["failed_runs"] > 0


@pytest.mark.parametrize("arguments, status, cause", [
    ([], 2, "one objective"),
    (["--minimize", "x"], 2, "a measure is"),
    (["--minimize", "final(x)", "--subject-to", "max(y) < 1"], 2, "a constraint is"),
    (["--minimize", "final(x)", "--subject-to", "max(y) <= 1kg"], 2, "cannot be converted"),
    (["--minimize", "final(x)", "--subject-to", "final(x) >= 11"], 3, "the nearest has 10 "),
])
def test_an_optimum_that_cannot_be_found(tmp_path, arguments, status, cause):
    assert cause in Bench(tmp_path, THROW).run("optimize", "--free", "angle=0.1:1.4", *arguments, status=status).err


def test_a_search_that_has_no_slopes_is_no_fit(tmp_path):
    save(tmp_path / "1.csv", time=[1, 2, 3], y=[0.6, 1.6, 2.6])
    bench = Bench(tmp_path, "model M parameter Real lag = 0.2; Real y = delay(time, lag);"
                            'equation assert(abs(lag - 0.2) < 1e-6, "out of range"); end M;')
    assert "not converged" in bench.run("fit", "--data", "1.csv", "--free", "lag=0.1:1", status=3).err


def test_a_search_that_still_crawls_along_a_valley_is_no_optimum(tmp_path):
    bench = Bench(tmp_path, "model M parameter Real a = -1, b = 1; Real y = 1e5*(b - a^2)^2 + (1 - a)^2; end M;")
    run = bench.run("optimize", "--minimize", "final(y)", *each("--free", "a=-2:2", "b=-2:2"), "--starts", 1,
                    "--stop-time", 0, status=3)
    assert "not converged" in run.err


def test_external_code_with_a_memory_is_fitted_by_differences_and_never_ticked_on_trial(tmp_path):
    bench = Bench(tmp_path, """
      model M
        class Store
          extends ExternalObject;
          function constructor
            output Store store;
            external "C" store = make() annotation(Include = "#include <stdlib.h>
              static void* make(void) { return calloc(1, sizeof(double)); }");
          end constructor;
          function destructor
            input Store store;
            external "C" drop(store) annotation(Include = "#include <stdlib.h>
              static void drop(void* s) { free(s); }");
          end destructor;
        end Store;
        impure function put
          input Store store;
          input Real u;
          external "C" put(store, u) annotation(Include = "static void put(void* s, double u) { *(double*)s = u; }");
        end put;
        impure function take
          input Store store;
          output Real y;
          external "C" y = take(store) annotation(Include = "static double take(void* s) { return *(double*)s; }");
        end take;
        parameter Real p = 1;
        Store store = Store();
        discrete Real y(start = 0, fixed = true);
      equation
        when sample(0, 1) then put(store, 2*p); end when;
        when sample(0.5, 1) then y = take(store); end when;
      end M;""")
    for command in ["simulate", "--sensitivity", "p"], ["simulate", "--steady"], ["linearize"]:
        assert "impure external call" in bench.run(*command, status=4).err
    save(tmp_path / "1.csv", time=[0.7, 0.8, 0.9], y=[6, 6, 6])
    assert estimates(bench.json("fit", "--data", "1.csv", "--free", "p=0:5")) == approx({"p": 3}, rel=1e-5)


def test_gaps_in_a_measured_column_are_left_out(tmp_path):
    bench = Bench(tmp_path, LINE)
    fit = "--data", "log.csv", "--free", "a=0:5", "--free", "b=0:5", "--plot", "fit.svg"
    (tmp_path / "log.csv").write_text("time,u,y,z\n0,1,NaN,3\n1,1,5.1,\n2,1,7.8,#N/A\n3,1,,NA\n4,1,14.1,3\n")
    found = bench.json("fit", *fit, "--weight", "y=1")
    rows, data = [[1, 1], [1, 2], [1, 4], [0, 1], [0, 1]], [5.1, 7.8, 14.1, 3, 3]
    assert list(estimates(found).values()) == approx(numpy.linalg.lstsq(rows, data, rcond=None)[0], rel=1e-6)
    assert "nan" not in (tmp_path / "fit.svg").read_text()
    for rows, cause in [("0,1,2\n1,,5\n", "missing in the column 'u'"), ("0,1,\n1,1,x\n", "'x' in the column 'y'"),
                        ("0,1,\n1,1,\n", "missing in the column 'y'")]:
        (tmp_path / "log.csv").write_text("time,u,y\n" + rows)
        assert cause in bench.run("fit", *fit, status=2).err


def test_an_input_that_the_data_do_not_drive_is_named(tmp_path):
    save(tmp_path / "line.csv", time=[0, 1, 2], y=[1, 2, 3])
    run = Bench(tmp_path, LINE).run("fit", "--data", "line.csv", "--free", "a=0:2")
    assert "no column for the input 'u'" in run.err


STEP_RESPONSE = '''
model M
  parameter Real damping = 0.3;
  Real x(start = 0, fixed = true), v(start = 0, fixed = true);
equation
  der(x) = v;
  der(v) = 2500*(1 - x) - 100*damping*v;
end M;
'''


@pytest.mark.parametrize("solver", [[], ["--solver", "fixed", "--step", 1e-4]], ids=["auto", "fixed"])
def test_a_constraint_holds_between_the_rows(tmp_path, solver):
    found = Bench(tmp_path, STEP_RESPONSE).json(
        "optimize", "--minimize", "final(damping)", "--subject-to", "max(x) <= 1.05", "--free", "damping=0.1:2",
        "--stop-time", 0.2, "--interval", 0.2, "--starts", 1, *solver)
    assert estimates(found) == approx({"damping": 1 / math.hypot(1, math.pi / math.log(0.05))}, rel=1e-4)


def test_a_fit_with_fixed_steps(tmp_path):
    times = numpy.linspace(0, 0.2, 11)
    save(tmp_path / "step.csv", time=times, x=1 - (1 + 50 * times) * numpy.exp(-50 * times))
    found = Bench(tmp_path, STEP_RESPONSE).json("fit", "--data", "step.csv", "--free", "damping=0.1:2", "--starts", 1,
                                                "--solver", "fixed", "--step", 1e-4)
    assert estimates(found) == approx({"damping": 1}, rel=1e-4)
