"""Makes the Python package from the CMake target sheave_python, which puts it together in <build>/python."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def find(pattern: str, path: Path) -> str:
    match = re.search(pattern, path.read_text()) if path.exists() else None
    return match[1] if match else ""


def build_tree() -> Path:
    """The tree that is there already, if it was configured for this interpreter. Otherwise one of its own."""
    interpreter = Path(sys.executable).resolve()
    usual = Path(os.environ.get("SHEAVE_BUILD_DIR", ROOT / "build"))
    if Path(find(r"\nPython3_EXECUTABLE:\w+=(.*)", usual / "CMakeCache.txt")).resolve() == interpreter:
        return usual
    own = ROOT / f"build-{sys.implementation.cache_tag}"
    has_preset_tools = all(map(shutil.which, ["clang++-19", "ld.lld", "ninja", "ccache"]))
    subprocess.run(["cmake", *(["--preset", "release"] if has_preset_tools else []), "-B", str(own),
                    "-DSHEAVE_TESTS=OFF", f"-DPython3_EXECUTABLE={interpreter}"], cwd=ROOT, check=True)
    return own


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        tree = build_tree()
        subprocess.run(["cmake", "--build", str(tree), "--target", "sheave_python",
                        "--parallel", str(len(os.sched_getaffinity(0)))],
                       env={**os.environ, "CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}, check=True)
        package = Path(self.build_lib, "sheave")
        shutil.rmtree(package, ignore_errors=True)
        shutil.copytree(tree / "python/sheave", package, ignore=shutil.ignore_patterns("__pycache__"),
                        ignore_dangling_symlinks=True)


setup(
    version=find(r"project\(Sheave VERSION (\S+)", ROOT / "CMakeLists.txt"),
    packages=[],
    ext_modules=[Extension("sheave._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
)
