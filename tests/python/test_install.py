import os
import sys

from harness import ROOT, SHEAVE, execute, require_status

SCRIPT = '''
import pathlib, sheave, sys
package = pathlib.Path(sheave.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists() and (package / "_native.pyi").exists()
print(sheave.compile("M.mo").simulate()["body.w"][-1].round(6))
'''
MODEL = '''
model M
  Sheave.Rotational.Torque drive(tau = 3);
  Sheave.Rotational.Inertia body(J = 2, phi(start = 0, fixed = true), w(start = 0, fixed = true));
equation
  connect(drive.flange, body.flange_a);
end M;
'''


def test_pip_installs_the_package_with_its_library_into_a_fresh_environment(tmp_path):
    environment = {**os.environ, "SHEAVE_BUILD_DIR": str(SHEAVE.parent.parent), "PYTHONPATH": "", "MODELICAPATH": ""}
    python = tmp_path / "venv/bin/python"
    (tmp_path / "M.mo").write_text(MODEL)
    for command in ([sys.executable, "-m", "venv", "--system-site-packages", "venv"],
                    [python, "-m", "pip", "install", "--no-build-isolation", "--no-index", "--no-compile", ROOT],
                    [python, "-c", SCRIPT]):
        run = execute(command, tmp_path, env=environment)
        require_status(run)
    assert run.out == "1.5\n"
