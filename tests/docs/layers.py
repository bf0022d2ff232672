"""Holds each #include to the layers that docs/architecture.md lists."""
import re
import unittest
from pathlib import Path

from harness import ROOT

LIBRARIES = {"SUNDIALS": "sundials/|ida/|nvector/|sunlinsol/|sunmatrix/|sunnonlinsol/", "KLU": "(suitesparse/)?klu",
             "ANTLR": "antlr4", "libffi": r"ffi\.h", "LLVM": r"llvm/(?!Support/Base64)|llvm-c/(?!blake3)",
             "Eigen": "Eigen/", "libzip": r"zip\.h", "pugixml": "pugixml", "CLI11": "CLI/", "pybind11": "pybind11/",
             "Boost.Beast": "boost/"}


def layers():
    """Of each documented folder: its place from the top, and what the last column says."""
    text = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
    rows = [line.strip("|").split("|") for line in text.splitlines() if line.startswith("| `")]
    return {folder: (rank, row[-1]) for rank, row in enumerate(rows) for folder in re.findall("`([^`]+)`", row[0])}


LAYERS = layers()
SOURCES = [path.relative_to(ROOT) for top in ("base", "runtime", "compiler", "python")
           for path in sorted((ROOT / top).rglob("*")) if path.suffix in (".h", ".cpp")]


def layer_of(path):
    """The files at the top of `runtime` are a layer, but each folder there must be listed."""
    return next((str(folder) for folder in path.parents
                 if str(folder) in LAYERS and (str(folder) != "runtime" or folder == path.parent)), None)


def includes(path, opening):
    return re.findall(f'^#include {opening}([^">]+)', (ROOT / path).read_text(), re.MULTILINE)


class Layers(unittest.TestCase):
    def test_every_source_is_in_a_documented_folder(self):
        self.assertGreater(len(SOURCES), 100)
        self.assertEqual([str(path) for path in SOURCES if layer_of(path) is None], [])

    def test_a_folder_includes_only_those_above_it(self):
        wrong = []
        for path in SOURCES:
            for name in includes(path, '"'):
                own, other = layer_of(path), layer_of(Path(name))
                if own and other and LAYERS[other][0] > LAYERS[own][0]:
                    wrong.append(f"{path}: {name}")
        self.assertEqual(wrong, [])

    def test_a_library_is_included_only_by_the_folders_that_list_it(self):
        wrong = [f"{path}: {name}" for path in SOURCES if layer_of(path) for name in includes(path, "<")
                 for library, headers in LIBRARIES.items()
                 if re.match(headers, name) and library not in LAYERS[layer_of(path)][1]]
        self.assertEqual(wrong, [])
