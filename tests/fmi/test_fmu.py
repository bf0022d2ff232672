import ctypes
import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from importer import DISCARD, ERROR, Fmu, Instance, Refused, array
from pytest import approx

from harness import ROOT, SHEAVE, execute, newest_glibc, read_columns

SOURCE = Path(__file__).with_name("Units.mo")
both_kinds = pytest.mark.parametrize("cosimulation", [True, False], ids=["co-simulation", "exchange"])


@pytest.fixture(scope="module", params=[2, 3], ids=["fmi2", "fmi3"])
def export(request, tmp_path_factory):
    @cache
    def export(model, *options, source=SOURCE):
        folder = tmp_path_factory.mktemp("fmu")
        name = f"{source.stem}.{model}"
        run = execute([SHEAVE, "export", "fmu", source, name, "--fmi", request.param, *options], folder)
        assert run.status == 0, run.err
        return Fmu(folder / f"{name}.fmu")

    return export


def run(fmu, cosimulation, stop, **values):
    instance = Instance(fmu, cosimulation).initialize(stop, **values)
    if cosimulation:
        for step in range(1, 21):
            instance.step_to(stop * step / 20)
    else:
        instance.integrate(stop)
    return instance


def height(time, h0=1.0, e=0.8, g=9.81):
    speed = math.sqrt(2 * g * h0)
    time += speed / g
    while time > 2 * speed / g:
        time, speed = time - 2 * speed / g, e * speed
    return speed * time - g * time**2 / 2


@both_kinds
def test_a_ball_bounces(export, cosimulation):
    ball = run(export("Ball"), cosimulation, 2, h0=2, e=0.7)
    assert ball["h"] == approx(height(2, h0=2, e=0.7), abs=1e-5)
    assert ball["impacts"] == 2
    ball.call("Terminate")
    assert ball["h"] == approx(height(2, h0=2, e=0.7), abs=1e-5)


@both_kinds
def test_inputs_and_parameters_that_follow(export, cosimulation):
    lag = run(export("Lag"), cosimulation, 1, T=0.25, w=4)
    x = 2 * (1 - math.exp(-4))
    assert [lag[name] for name in ("rate", "x", "minus", "through")] == approx([4, x, -x, x**2 + 12], rel=1e-6)


@both_kinds
def test_the_derivative_of_an_input_is_an_input(export, cosimulation):
    assert run(export("Capacitor"), cosimulation, 1)["i"] == 0
    assert run(export("Capacitor"), cosimulation, 1, **{"der(u)": 5})["i"] == 15


def test_an_input_is_held_over_each_step_and_sets_off_events(export):
    lag, x = Instance(export("Lag"), True).initialize(), 0
    for step, u in enumerate([6, 6, -1, 7, 0], 1):
        lag["u"] = u
        lag.step_to(step / 10)
        x = 2 * u + (x - 2 * u) * math.exp(-0.2)
        assert (lag["x"], lag["switched"]) == approx((x, float(u > 5)), abs=1e-6)
    lag["hold"] = True
    lag.step_to(1)
    assert (lag["x"], lag["rises"]) == approx((x, 2), abs=1e-6)


def test_outputs_follow_what_is_set_while_initialising(export):
    lag = Instance(export("Lag"), True)
    lag.call("EnterInitializationMode", 0, 0.0, 0.0, 0, 0.0)
    assert (lag["u"], lag["through"], lag["rate"]) == (1, 0, 2)
    lag["w"], lag["T"] = 2, 0.1
    assert (lag["through"], lag["rate"]) == approx((6, 10))


@both_kinds
def test_each_type_and_time_events(export, cosimulation):
    assert Instance(export("Kinds"), cosimulation)["label"] == b"a <b> & c"
    kinds = run(export("Kinds"), cosimulation, 0.9, gear=2, step=3, label=b"go", angle=2)
    assert [kinds[name] for name in ("ticks", "late", "chosen", "text")] == [12, True, 2, b"go!"]
    assert kinds["ramp[2]"] == approx(3.6)


@both_kinds
def test_states_are_chosen_while_running(export, cosimulation):
    whirl = run(export("Whirl"), cosimulation, 2)
    assert whirl["energy"] == approx(32 - 9.81, rel=1e-4)
    assert math.hypot(whirl["x"], whirl["y"]) == approx(1)


def test_the_demo_agrees_with_simulate(export, tmp_path):
    examples = ROOT / "examples/Examples"
    assert execute([SHEAVE, "simulate", examples, "Examples.Machine", "-o", "r.csv"], tmp_path).status == 0
    columns = read_columns(tmp_path / "r.csv")
    machine = run(export("Machine", source=examples), True, columns["time"][-1])
    for name, values in columns.items():
        assert machine[name] == approx(values[-1], abs=1e-3 * max(1, *map(abs, values))), name


def test_the_description_gives_causality_units_and_dependencies(export):
    lag, kinds = export("Lag"), export("Kinds")
    causalities = [lag.variables[name]["causality"] for name in ("time", "T", "rate", "u", "x", "der(x)", "rises")]
    assert causalities == ["independent", "parameter", "calculatedParameter", "input", "output", "local", "output"]
    assert (lag.variables["T"]["start"], lag.variables["T"]["unit"], lag.variables["u"]["start"]) == ("0.5", "s", "1")
    assert lag.unknowns("Outputs", "Output") == {
        "x": {"x"}, "minus": {"x"}, "through": {"x", "w"}, "switched": {"u"}, "rises": None}
    assert lag.unknowns("Derivatives", "ContinuousStateDerivative") == {"der(x)": {"x", "u", "hold"}}
    assert kinds.variables["n"]["causality"] == "calculatedParameter"
    assert float(kinds.xml.find("UnitDefinitions/Unit[@name='rad']/DisplayUnit").get("factor")) == approx(180 / math.pi)


def test_partial_derivatives(export):
    lag = run(export("Lag"), False, 0.5)
    unknowns, knowns, x = ["through", "der(x)", "minus"], ["w", "x", "u"], lag["x"]
    assert lag.derivative(unknowns, knowns, [1, 10, 100]) == approx([3 + 20 * x, -20 + 400, -10])
    lag.place(0.5, [7])
    assert lag.derivative(["through"], ["x"], [1]) == approx([14])
    if not lag.two:
        assert lag.derivative(unknowns, knowns, [1, 10, 100], "Adjoint") == approx([3, 14 - 20 - 100, 40])


def test_partial_derivatives_at_corners_that_cancel(export):
    assert run(export("Cornered"), False, 0.1).derivative(["der(x)"], ["x", "u"], [1, 10]) == [-1 + 30]


def test_dependencies_include_those_without_a_derivative(export):
    assert export("Signs").unknowns("Outputs", "Output") == {
        "plain": {"x"}, "signed": {"x"}, "switched": {"x"}, "wave": {"time"}}
    signs = run(export("Signs"), False, 0.2)
    assert signs.derivative(["wave", "der(x)"], ["time", "x"], [2, 1]) == approx([6 * math.cos(0.6), 0], abs=1e-6)


def test_very_long_lists_of_dependencies_are_left_out(export):
    crowd = export("Crowd")
    derivatives = crowd.unknowns("Derivatives", "ContinuousStateDerivative")
    assert {name: knowns for name, knowns in derivatives.items() if knowns is not None} == {"der(alone)": {"push"}}
    outputs = crowd.unknowns("Outputs", "Output")
    assert outputs["all"] is None
    assert outputs["mean"] >= {"u", *(f"x[{i + 1}]" for i in range(1100))} and "push" not in outputs["mean"]


def test_the_description_gives_attributes_and_stays_valid(export):
    fmu = export("Described")

    def attributes(name, *keys):
        return [fmu.variables[name].get(key) for key in keys]

    assert attributes("u", "min", "max", "nominal", "quantity") == ["-2", "2", "5", "Opening"]
    assert attributes("rise", "quantity", "relativeQuantity", "max") == ["ThermodynamicTemperature", "true", None]
    assert attributes("count", "min", "max") + attributes("gear", "min") == ["1", "9", "2"]
    wide = {2: "Real", 3: "Int64"}[fmu.version]
    assert attributes("big", "type", "start", "max") == [wide, "3000000000", "4000000000"]
    assert fmu.variables["bell"]["description"] == "It rings:  "
    described = Instance(fmu, True).initialize(big=3500000000)
    assert (described["y"], described["bell"]) == (3.5e9, b"a\ab\nc")


@both_kinds
def test_outputs_follow_inputs_before_the_event_is_handled(export, cosimulation):
    gate = run(export("Gate"), cosimulation, 0.1)
    if not cosimulation:
        gate.call("EnterEventMode")
    for u, k, r, root in [(True, 2, -1, -1), (False, 3, 9, 3), (True, 4, -4, -1)]:
        gate["u"], gate["k"], gate["r"] = u, k, r
        assert [gate[name] for name in ("u", "same", "doubled", "root", "edges")] == [u, u, 2 * k, root, u]
    gate.step_to(0.1) if cosimulation else gate.handle_event()
    assert [gate[name] for name in ("same", "doubled", "root", "edges")] == [True, 8, -1, 1]


@both_kinds
def test_partial_derivatives_of_the_initial_system(export, cosimulation):
    settled = Instance(export("Settled"), cosimulation)
    settled.call("EnterInitializationMode", 0, 0.0, 0.0, 0, 0.0)
    assert settled.derivative(["x", "der(x)", "sided"], ["u", "k"], [1, 10]) == approx([12 + 40, 0, 1], abs=1e-7)
    assert settled.derivative(["der(x)"], ["x"], [1]) == [-1]
    if not settled.two:
        assert settled.derivative(["x"], ["u", "k"], [2], "Adjoint") == approx([24, 8])
    settled.call("ExitInitializationMode")
    assert (settled["x"], settled["u"], settled["k"]) == (12, 2, 3)


def test_a_state_can_be_set_by_its_value_reference(export):
    lag = run(export("Lag"), False, 0.1)
    lag["x"] = 3
    assert (lag["through"], lag["der(x)"]) == (9, -2)


@both_kinds
def test_a_step_past_the_stop_time_is_refused(export, cosimulation):
    lag = run(export("Lag"), cosimulation, 1)
    with pytest.raises(Refused, match="past the stop time") as refusal:
        if cosimulation:
            lag.step_to(1.001)
        lag.place(1.001, [0])
        lag.call("CompletedIntegratorStep", 1, ctypes.byref(lag.flag()), ctypes.byref(lag.flag()))
    assert refusal.value.status == ERROR


def test_a_step_may_be_far_longer_than_the_models_own_run(export):
    """In steps of a hundredth of that run, this one would take days."""
    lag = Instance(export("Lag"), True).initialize()
    lag.step_to(1e10)
    lag["u"] = 2
    lag.step_to(1e10 + 1)
    assert lag["x"] == approx(4 - 2 * math.exp(-2), rel=1e-4)


def test_only_the_categories_that_are_on_are_logged(export):
    def logged(on, *changes):
        fragile = Instance(export("Fragile"), True, logging=on).initialize(3)
        for flag, *categories in changes:
            names, count = array(ctypes.c_char_p, categories)
            fragile.call("SetDebugLogging", flag, count, names)
        with pytest.raises(Refused):
            fragile.step_to(3)
        return ["error" if "too far" in line else "warning" for line in fragile.log]

    assert logged(True) == logged(False, [1]) == logged(False, [1, b"logAll"]) == ["warning", "error"]
    assert logged(False) == {2: ["error"], 3: []}[export("Fragile").version]
    assert logged(True, [0]) == []
    assert logged(True, [0, b"logStatusError"]) == logged(True, [0], [1, b"logStatusWarning"]) == ["warning"]
    with pytest.raises(Refused, match="no log category 'other'"):
        logged(True, [1, b"other"])


def test_a_saved_state_brings_back_delays_and_samples_even_after_a_reset(export):
    echo = Instance(export("Echo"), True).initialize(2)
    echo.step_to(0.5)
    saved = echo.save()
    echo.step_to(2)
    for _ in range(2):
        echo.restore(saved)
        assert (echo["y"], echo["ticks"]) == approx((0.4, 5))
        echo.step_to(0.7)
        assert (echo["y"], echo["ticks"]) == approx((0.8, 7))
        echo.call("Reset")
    assert echo.initialize()["ticks"] == 0
    with pytest.raises(Refused, match="not saved by this instance"):
        Instance(export("Echo"), True).restore(saved)


def test_a_state_saved_at_the_start_brings_back_the_time_events_there(export):
    echo = Instance(export("Echo"), True).initialize(2)
    saved = echo.save()
    for _ in range(2):
        echo.step_to(0.02)
        assert echo["begun"]
        echo.restore(saved)


def test_instances_on_many_threads_keep_apart(export):
    fmu, heights = export("Ball"), [1 + i / 16 for i in range(32)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda h0: run(fmu, True, 2, h0=h0)["h"], heights))
    assert results == approx([height(2, h0) for h0 in heights], abs=1e-5)


def test_a_failure_in_a_library_shows_the_declaration(export):
    with pytest.raises(Refused, match=r"(?s)m must be positive.*Units.mo:\d+:\d+: note: 'slide' is declared here"):
        Instance(export("Weightless"), True).initialize(1)


def test_a_failure_is_logged_and_a_saved_state_recovers_from_it(export):
    fragile = Instance(export("Fragile"), True).initialize(3)
    fragile.step_to(1.5)
    assert ("100%% ##1" if fragile.two else "100% #1") in fragile.log[0]
    saved = fragile.save()
    with pytest.raises(Refused, match=r"Units.mo:\d+:.*too far") as refusal:
        fragile.step_to(3)
    assert refusal.value.status == ERROR
    with pytest.raises(Refused, match="after an error"):
        fragile.step_to(3)
    fragile.restore(saved)
    fragile.step_to(1.75)
    assert fragile["x"] == approx(1.75)


def test_a_model_can_end_the_run_or_refuse_to_start(export):
    fragile = Instance(export("Fragile"), True).initialize(3, gently=True)
    assert fragile.step_to(3) and fragile.time == approx(2)
    with pytest.raises(Refused, match="square root|sqrt"):
        Instance(export("Fragile"), True).initialize(x0=-2)


def test_a_trial_outside_the_domain_is_discarded(export):
    fragile = run(export("Fragile"), False, 0.1)
    fragile.place(0.2, [-5])
    with pytest.raises(Refused) as refusal:
        fragile["root"]
    assert refusal.value.status == DISCARD
    fragile.place(0.2, [3])
    assert fragile["root"] == 2


def test_wrong_calls_are_refused_and_do_no_harm(export):
    with pytest.raises(Refused, match="does not belong"):
        Instance(export("Lag"), True, token="{other}")
    with pytest.raises(Refused, match="cannot set 'gear' to 3"):
        Instance(export("Kinds"), True)["gear"] = 3
    lag = Instance(export("Lag"), True)
    with pytest.raises(Refused, match="before initialisation"):
        lag.step_to(1)
    lag.initialize()
    for name, value in [("k", 1), ("rate", 1), ("x", 1), ("u", math.nan)]:
        with pytest.raises(Refused, match=f"'{name}'"):
            lag[name] = value
    for wrong in (lambda: lag.step_to(-1), lambda: lag.place(0.0, [1]), lambda: lag.derivative(["x"], ["k"], [1])):
        with pytest.raises(Refused):
            wrong()
    lag.step_to(1)
    assert lag["x"] == approx(2 * (1 - math.exp(-2)))


def test_the_binary_stands_alone(export):
    sparse, dense = export("Ball"), export("Ball", "--linear-solver", "dense")
    dynamic = execute(["readelf", "--dynamic", "--dyn-syms", "--wide", sparse.binary], sparse.folder).out.splitlines()
    needed = {line.split("[")[1].split(".so")[0] for line in dynamic if "(NEEDED)" in line}
    assert needed <= {"libc", "libm", "ld-linux-x86-64"}
    assert newest_glibc(sparse.binary) <= (2, 28)
    exported = [line.split()[-1] for line in dynamic if " GLOBAL " in line and " UND " not in line]
    assert len(exported) == {2: 44, 3: 75}[sparse.version]
    assert all(name.startswith(f"fmi{sparse.version}") for name in exported)
    notice = "documentation/licenses/suitesparse.txt"
    assert (sparse.folder / notice).exists() and not (dense.folder / notice).exists()
    assert run(dense, True, 1)["h"] == approx(height(1), abs=1e-5)


@pytest.mark.parametrize("options, complaint", [
    (["--fmi", "1"], "--fmi"), (["-o", "Units.mo"], ".fmu"), (["-o", "missing/ball.fmu"], "missing/ball.fmu")])
def test_wrong_usage(tmp_path, options, complaint):
    refused = execute([SHEAVE, "export", "fmu", SOURCE, "Units.Ball", *options], tmp_path)
    assert refused.status == 2 and complaint in refused.err


LANGUAGE = SOURCE.with_name("Language.mo")


@both_kinds
def test_clocks_tick_with_the_period_that_is_set(export, cosimulation):
    loop = run(export("Controlled", source=LANGUAGE), cosimulation, 0.525, period=0.05)
    assert loop["x"] == approx(1 - 0.9**10 * 0.95, abs=1e-7)
    assert loop["slow"] == 4


@both_kinds
def test_a_state_machine_switches(export, cosimulation):
    assert run(export("Shuttle", source=LANGUAGE), cosimulation, 1.05)["s"] == approx(0.5 - 0.5 * 0.55, abs=1e-7)


def test_a_state_machine_is_rolled_back(export):
    shuttle = Instance(export("Shuttle", source=LANGUAGE), True).initialize(1)
    shuttle.step_to(0.25)
    saved = shuttle.save()
    shuttle.step_to(0.95)
    shuttle.restore(saved)
    shuttle.step_to(0.65)
    assert shuttle["s"] == approx(0.5 - 0.5 * 0.15, abs=1e-7)


@both_kinds
def test_a_pipe_carries_its_contents(export, cosimulation):
    pipe = run(export("Pipe", source=LANGUAGE), cosimulation, 1.5)
    assert pipe["y"] == approx(1, abs=1e-6)
    assert pipe["area"] == approx(0.48, abs=1e-3)


def test_the_contents_of_a_pipe_are_rolled_back(export):
    pipe = Instance(export("Pipe", source=LANGUAGE), True).initialize(3)
    pipe.step_to(0.6)
    saved = pipe.save()
    pipe["u"] = 100
    pipe.step_to(2)
    pipe.restore(saved)
    pipe.step_to(1.5)
    assert (pipe["y"], pipe["area"]) == approx((1, 0.48), abs=1e-6)
