import os
import sys

import pytest
from harness import SHEAVE

# Also for the processes that the tests start.
os.environ["PYTHONPATH"] = str(SHEAVE.parent.parent / "python")
os.environ["MPLBACKEND"] = "Agg"
sys.path.insert(0, os.environ["PYTHONPATH"])

LAG = '''
model Lag
  parameter Real k = 1 "Rate";
  parameter Real gains[2] = {1, 0};
  parameter Boolean driven = true;
  parameter Integer n = 1;
  parameter Real limit = 1e9;
  input Real u(start = 0);
  output Real x(start = 1, fixed = true, unit = "rad", displayUnit = "deg");
  Real copies[n] = fill(x, n);
equation
  der(x) = (if driven then sum(gains)*u else 0) - k*x;
  assert(x < limit, "too large");
end Lag;
'''


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("mod\u00e8les") / "Lag.mo"
    path.write_text(LAG)
    return path


@pytest.fixture(scope="session")
def model(source):
    import sheave

    return sheave.compile(source)
