"""Models with so many relations and when-clauses that an event looks at only a few of them."""
import pytest
from harness import SHEAVE, execute, read_columns
from harness.clauses import RATE, Clauses


def simulate(folder, text, *options):
    (folder / "model.mo").write_text(text)
    return execute([SHEAVE, "simulate", "model.mo", "-o", "result.csv", "--no-event-rows", "--interval", "0.5",
                    *options], folder)


def finals(folder, text, *options):
    run = simulate(folder, text, *options)
    assert run.status == 0, run.err
    return {name: values[-1] for name, values in read_columns(folder / "result.csv").items()}


@pytest.mark.parametrize("seed, options", [*((seed, []) for seed in range(6)), (6, ["--solver", "ida"]),
                                           (7, ["--solver", "fixed", "--step", "1e-3"])])
def test_each_clause_fires_when_its_closed_form_says(tmp_path, seed, options):
    model = Clauses(seed)
    expected, found = model.finals(), finals(tmp_path, model.text(), "--tolerance", "1e-9", *options)
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_the_instants_move_with_a_parameter(tmp_path):
    model, step = Clauses(8), 1e-7
    found = finals(tmp_path, model.text(), "--sensitivity", "rate", "--select", "area", "--select", "last*")
    above, below = model.finals(RATE + step), model.finals(RATE - step)
    expected = {f"d({name})/d(rate)": (above[name] - below[name]) / (2 * step) for name in above if name in found}
    assert any(expected.values())
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-4, abs=1e-5)


def staircase(declarations="", body="", equations="der(x) = 1;"):
    """Clause i fires as x passes (i - 0.5)/200."""
    return f"""model Staircase
      Real x(start = 0, fixed = true);
      discrete Real passed[200](each start = 0, each fixed = true);
      {declarations}
    equation
      {equations}
      for i in 1:200 loop
        when x > (i - 0.5)/200 then
          passed[i] = time;
          {body}
        end when;
      end for;
    end Staircase;"""


@pytest.mark.parametrize("parts, status, words", [
    ({"body": 'assert(i <> 150, "too far");'}, 3, ["too far", "0.7475"]),
    ({"body": 'if i == 150 then terminate("enough"); end if;'}, 0, ["enough", "0.7475"]),
    ({"equations": 'der(x) = 1; assert(passed[150] < 0.1, "too late");'}, 3, ["too late", "0.7475"]),
    ({"declarations": "Real huge[200](each start = 0, each fixed = true);",
      "body": "huge[i] = if i == 150 then 1e308*(x + 10) else 0;"}, 3, ["huge[150]", "0.7475"]),
    ({"declarations": "Real low[200](each start = 0, each fixed = true, each max = 149.5);", "body": "low[i] = i;"},
     0, ["'low[150]' is 150, above its max", "0.7475"]),
    ({"equations": "der(x) = if x > 0.4321 then -1 else 1;"}, 3, ["chatters"]),
    ({"declarations": "Integer n(start = 0, fixed = true);",
      "equations": "der(x) = 1; n = if passed[150] > 0 then pre(n) + 1 else 0;"}, 3, ["does not end", "changes 'n'"]),
])
def test_a_fault_in_one_clause_of_many_is_reported_at_its_event(tmp_path, parts, status, words):
    run = simulate(tmp_path, staircase(**parts), "--select", "x")
    assert run.status == status and all(word in run.err for word in words), run.err


def test_an_operand_that_jumps_without_an_event_sets_off_all_that_it_passes(tmp_path):
    text = staircase(equations="x = 0.1*time + noEvent(if time > 0.5 then 0.5 else 0);")
    found = finals(tmp_path, text.replace("x(start = 0, fixed = true)", "x"))
    for i in range(1, 201):
        level = (i - 0.5) / 200
        instant = 10 * level if level < 0.05 else 0.5 if level < 0.55 else 10 * (level - 0.5) if level < 0.6 else 0
        assert found[f"passed[{i}]"] == pytest.approx(instant, abs=1e-7)
