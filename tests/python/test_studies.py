import math
import pickle

import numpy
import pytest
from pytest import approx

import sheave

LOOP = '''
model Loop
  parameter Real k = 50, wanted = 2;
  Real x(start = 0, fixed = true), y = x;
  discrete Real u(start = 0, fixed = true);
equation
  der(x) = u;
  when sample(0, 0.01) then u = k*(wanted - y); end when;
end Loop;
'''


def test_sensitivities_and_a_steady_start(model):
    result = model.simulate({"k": 2}, select="x", sensitivity="k")
    assert result["d(x)/d(k)"] == approx(-result.time * numpy.exp(-2 * result.time), abs=1e-5)
    inputs = {"time": [0, 1], "u": [6, 6]}
    result = model.simulate({"k": 2}, inputs=inputs, steady=True, sensitivity=["k", "gains[2]"])
    assert (result["x"], result["d(x)/d(k)"], result["d(x)/d(gains[2])"]) == (approx(3), approx(-1.5), approx(3))
    assert model.sweep([{"k": 1}, {"k": 3}], inputs=inputs, steady=True)["min(x)"] == approx([6, 2])


def test_a_response_and_its_state_space_in_scipy(model):
    linear = model.linearize(parameters={"k": 4}, steady=True, frequencies=[0.1, 1])
    _, expected = linear.to_scipy().freqresp(2 * math.pi * linear.response.frequency)
    assert linear.response.gain == approx(abs(1 / (4 + 2j * math.pi * numpy.array([0.1, 1]))))
    assert linear.response.phase == approx(numpy.degrees(numpy.angle(expected)))
    assert model.campbell("k", [1, 2], steady=True)["real"].tolist() == [-1, -2]


def test_a_sampled_loop_of_a_pickled_model(tmp_path):
    (tmp_path / "Loop.mo").write_text(LOOP)
    model = pickle.loads(pickle.dumps(sheave.compile(tmp_path / "Loop.mo", signals="y")))
    linear = model.linearize(steady=True, open_at="y")
    assert linear.response.gain_margin == approx((4, 50)) and linear.to_scipy().dt == 0.01
    with pytest.raises(sheave.UsageError, match="signals"):
        model.linearize(open_at="u")


def test_fit_and_optimize(model, tmp_path):
    times = numpy.linspace(0, 2, 20)
    data = {"time": times, "u": numpy.ones(20), "x": 2 - numpy.exp(-1.5 * times)}
    fit = model.fit(data, {"k": (0.1, 10), "gains[1]": (0, 10), "limit": (5, 6)}, plot=tmp_path / "fit.svg")
    assert (fit.parameters["k"], fit.parameters["gains[1]"]) == approx((1.5, 3), rel=1e-5)
    assert fit.undetermined == ["limit"] and math.isnan(fit.standard_errors["limit"])
    assert fit.correlations.shape == (3, 3)
    best = model.optimize({"k": (0.1, 10)}, minimize="max(k)", subject_to="final(x) <= 0.1")
    assert best.parameters == approx({"k": math.log(10)}, rel=1e-4)


def test_studies_take_fixed_steps(model):
    fixed = {"solver": "fixed", "step": 1e-3}
    assert model.linearize(1, steady=True, **fixed).A.tolist() == [[-1]]
    fit = model.fit({"time": [0, 1], "u": [0, 0], "x": numpy.exp([0, -2])}, {"k": (1, 3)}, **fixed)
    assert fit.parameters == approx({"k": 2}, rel=1e-4)
    best = model.optimize({"k": (0.1, 10)}, minimize="max(k)", subject_to="final(x) <= 0.1", **fixed)
    assert best.parameters == approx({"k": math.log(10)}, rel=1e-4)


@pytest.mark.parametrize("clock", ["seconds", "durations", "dates", "zoned dates"])
def test_a_data_frame_as_a_logger_leaves_it(model, clock):
    pandas = pytest.importorskip("pandas")
    seconds = numpy.linspace(0, 2, 9)
    durations = pandas.to_timedelta(seconds, unit="s")
    times = {"seconds": seconds, "durations": durations, "dates": pandas.Timestamp("2024-05-01") + durations,
             "zoned dates": pandas.Timestamp("2024-05-01", tz="UTC") + durations}[clock]
    frame = pandas.DataFrame({"time": times, "u": 0, "x": numpy.exp(-1.5 * seconds), "remark": "ok"})
    frame.loc[3, "x"] = math.nan
    for table in frame, frame.set_index("time"):
        with pytest.warns(sheave.ModelWarning, match="'remark'"):
            assert model.fit(table, {"k": (0.1, 10)}, starts=1).parameters == approx({"k": 1.5}, rel=1e-5)
