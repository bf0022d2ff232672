"""--steady"""
import math

import numpy
import pytest
from harness import execute
from harness.studies import Bench, columns_of, each
from pytest import approx

BELT = '''
model M "A motor with a straight speed-torque line drives a loaded wheel through a belt"
  import Sheave.{Drives, Rotational};
  import Sheave.Drives.Types.*;
  parameter Real load = 8;
  Rotational.Torque motor(tau = 0.5*(100 - rotor.w));
  Rotational.Inertia rotor(J = 0.05, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Drives.BeltDrive belt(belt_type = BeltType.Flat, tension = 300, b_pulley_B = 0);
  Rotational.Inertia wheel(J = 2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Rotational.Torque brake(tau = -load);
equation
  connect(motor.flange, rotor.flange_a);
  connect(rotor.flange_b, belt.A);
  connect(belt.B, wheel.flange_a);
  connect(brake.flange, wheel.flange_b);
end M;
'''
FRICTION = '''
model M
  import Sheave.Rotational;
  parameter Real tau = 3;
  Rotational.Torque motor(tau = tau);
  Rotational.Inertia rotor(J = 0.1, phi(start = 0, fixed = true), w(start = 0, fixed = true));
  Rotational.Backlash play(b = 0.02, c = 100, d = 1);
  Rotational.InertiaWithFriction body(tau_static = 2, tau_coulomb = 1, d_viscous = 0.1, initialize_w = true,
    phi(start = 0, fixed = true));
equation
  connect(motor.flange, rotor.flange_a);
  connect(rotor.flange_b, play.flange_a);
  connect(play.flange_b, body.flange_a);
end M;
'''


@pytest.mark.parametrize("options", [[], ["belt.friction_model=FrictionModel.Continuous"],
                                     ["belt.friction_model=FrictionModel.Modal"], ["belt.model_creep=true"],
                                     ["belt.belt_type=BeltType.VBelt"]], ids=str)
def test_a_loaded_belt_drive_stays_at_its_steady_motion(tmp_path, options):
    result = Bench(tmp_path, BELT).simulate("--steady", "--stop-time", 10, *each("--set", *options))
    assert result["rotor.w"] == approx(100 - 4 / 0.5, rel=1e-6)
    assert result["belt.T_1"] - result["belt.T_2"] == approx(8 / 0.3, rel=1e-4)
    assert result["wheel.w"] == approx(result["wheel.w"][0], rel=1e-6)
    assert result["wheel.w"][0] == approx(46, rel=1e-2)
    assert abs(result["rotor.phi"][0]) < 0.1 and abs(result["wheel.phi"][0]) < 0.1


@pytest.mark.parametrize("tau, start, speed", [(3, 0, 20), (-3, 0, -20), (3, -50, 20), (0.5, 5, 0)])
def test_play_is_taken_up_and_friction_finds_its_mode(tmp_path, tau, start, speed):
    result = Bench(tmp_path, FRICTION).simulate("--steady", "--set", f"tau={tau}", "--set", f"body.w_start={start}")
    assert result["body.w"] == approx(speed, abs=1e-5)
    assert result["rotor.phi"] - result["body.phi"] == approx(math.copysign(0.01, tau) + tau / 100, abs=1e-6)
    assert (result["body.stuck"] == (speed == 0)).all()


@pytest.mark.parametrize("equations, x, y", [
    ("der(x) = y; der(y) = 2 - 4*x;", 0.5, 0),
    ("der(x) = x - 3; der(y) = 1e6*(x^2 - y);", 3, 9),
    ("der(x) = y - x; der(y) = (x - y)/3;", 0.25, 0.25),
    ("der(x) = 1e-6*(5 - x); der(y) = x;", 5, 0),
    ("der(x) = 2 - sqrt(x); der(y) = if x > 2 then 1 - y else -y;", 4, 1),
], ids=["undamped", "unstable and stiff", "conserved", "slow with a counter", "switched"])
def test_steady_points(tmp_path, equations, x, y):
    bench = Bench(tmp_path, "model M Real x(start = 1, fixed = true), y(start = 0, fixed = true);"
                            f"equation {equations} end M;")
    result = bench.simulate("--steady", "--stop-time", 0)
    assert (result["x"][0], result["y"][0]) == approx((x, y), abs=1e-8)
    assert not bench.last.err


def test_a_sampled_controller_is_steady_too(tmp_path):
    result = Bench(tmp_path, '''
      model M "The speed comes from two readings of the angle"
        Real phi(start = 0, fixed = true), w(start = 0, fixed = true);
        discrete Real last(start = 0, fixed = true), integral(start = 0, fixed = true), tau(start = 0, fixed = true);
      equation
        der(phi) = w;
        der(w) = tau - 0.1*w - 2;
        when sample(0, 0.01) then
          last = phi;
          integral = pre(integral) + 0.05*(30 - (phi - pre(last))/0.01);
          tau = max(-20, min(20, integral + 5*(30 - (phi - pre(last))/0.01)));
        end when;
      end M;''').simulate("--steady")
    assert result["w"] == approx(30, rel=1e-7) and result["tau"] == approx(5, rel=1e-5)


def test_sensitivities_of_steady_motion_in_a_built_simulator(tmp_path):
    Bench(tmp_path, BELT).run("build", "--set", "belt.friction_model=FrictionModel.Modal", "-o", "m")
    run = execute(["./m", "--steady", *each("--sensitivity", "load", "belt.r_pulley_B"), "-o", "-"], tmp_path)
    result = columns_of(run.out)
    assert result["d(rotor.w)/d(load)"] == approx(-1, rel=1e-4)
    assert result["d(rotor.w)/d(belt.r_pulley_B)"] == approx(8 / 0.3, rel=1e-4)


def test_a_sweep_of_steady_points(tmp_path):
    table = Bench(tmp_path, FRICTION).run("sweep", "--steady", "--vary", "tau=3,4", "--select", "body.w", "-o", "-").out
    assert numpy.allclose([float(line.split(",")[3]) for line in table.splitlines()[1:]], [20, 30])


@pytest.mark.parametrize("equations, status, cause", [
    ("der(x) = v; der(v) = 2;", 1, "'v' changes by 2 a second, and nothing holds it back"),
    ("der(x) = if v > 0 then 1 else -1; der(v) = 0; when x < -1 then reinit(x, 0); end when;", 1, "keeps switching"),
    ("der(x) = delay(v, 1); der(v) = -x;", 4, "delay()"),
    ("der(x) = sin(time) - x; der(v) = -v;", 0, "what drives 'x' changes with the time"),
    ('der(x) = 3 - x; der(v) = -v; assert(x < 2, "too far");', 1, "too far"),
])
def test_what_prevents_it_is_named(tmp_path, equations, status, cause):
    bench = Bench(tmp_path, "model M Real x(start = 0, fixed = true), v(start = 0, fixed = true);"
                            f"equation {equations} end M;")
    assert cause in bench.run("simulate", "--steady", status=status).err


@pytest.mark.parametrize("sampled", ["shown = 0;", "when sample(0, 0.1) then shown = (pre(shown) + w)/2; end when;"])
def test_a_counter_keeps_nothing_from_the_search(tmp_path, sampled):
    result = Bench(tmp_path, f'''
      model M
        Real phi(start = 0.05, fixed = true), w(start = 0, fixed = true), shown(start = 0);
        discrete Real last(start = 0, fixed = true);
        Integer edges(start = 0, fixed = true);
      equation
        der(phi) = w;
        der(w) = 10 - w;
        when phi > pre(last) + 1 then last = phi; edges = pre(edges) + 1; end when;
        {sampled}
      end M;''').simulate("--steady", "--interval", 0.5, "--no-event-rows")
    assert result["edges"].tolist() == [0, 5, 10]
    assert result["shown"] == approx(10 * ("sample" in sampled))
