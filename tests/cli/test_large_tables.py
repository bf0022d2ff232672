"""A literal table of more than 100,000 numbers has no variables."""
from harness import SHEAVE, execute

ROWS = 50_001


def run(folder, command, *options, attributes=""):
    rows = ";".join(f"{i}, -{i}.5" for i in range(ROWS))
    (folder / "M.mo").write_text(f"""model M
        block Reader
          parameter Real table[:, 2];
          Real y = table[if time < 0.5 then 2 else {ROWS}, 2];
        end Reader;
        parameter Real data[:, 2]{attributes} = [{rows}];
        Reader reader(table = data);
      end M;""")
    done = execute([SHEAVE, command, "M.mo", *options], folder)
    assert done.status == 0, done.err
    return done


def test_its_elements_can_be_read_and_set(tmp_path):
    done = run(tmp_path, "simulate", "--set", "data[2,2]=7", "--interval", "1", "--no-event-rows", "-o", "-")
    assert done.out.split() == ["time,reader.y", "0,7", "1,-50000.5"]


def test_it_is_not_declared_in_the_flat_model(tmp_path):
    assert "parameter" not in run(tmp_path, "flatten").out


def test_an_element_beyond_its_bounds_still_gets_the_warning(tmp_path):
    assert "data[50001,2]" in run(tmp_path, "check", attributes="(each min = -50000)").err
