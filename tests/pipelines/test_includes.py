# SPDX-License-Identifier: LGPL-2.1-or-later
"""The sources are in layers: no folder includes one that leads back to it."""

import graphlib
import re

import pytest
from pipelines import ROOT

SUFFIXES = {".c", ".cpp", ".cu", ".cuh", ".h"}
# The build writes these from its tables.
GENERATED = {"tables.h", "plan/formulas.h"}


def includes(tree):
    """Pairs of a file and a file of the project's that it includes."""
    for path in (ROOT / tree).rglob("*"):
        text = path.read_text() if path.suffix in SUFFIXES else ""
        for bracket, name in re.findall(r'^\s*#\s*include ([<"])(.*?)[>"]', text, re.MULTILINE):
            folders = [path.parent, ROOT / tree, ROOT / "kernels", ROOT / "plugin"]
            found = [(folder / name).resolve() for folder in folders if (folder / name).is_file()]
            assert found or bracket == "<" or name in GENERATED, f"{path}: {name} is nowhere"
            if found:
                yield path.relative_to(ROOT), found[0].relative_to(ROOT)


def layer_of(path):
    """A folder with all that is below it, or a file that is in none."""
    return "/".join(path.parts[:2])


@pytest.mark.parametrize("tree", ["kernels", "plugin"])
@pytest.mark.parametrize("unit", [layer_of, str], ids=["folders", "files"])
def test_no_cycles(tree, unit):
    graph = {}
    for path, included in includes(tree):
        if unit(path) != unit(included):
            graph.setdefault(unit(path), set()).add(unit(included))
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 5


@pytest.mark.parametrize(
    ("tree", "allowed"), [("plugin", {"kernels/cuhist.h"}), ("kernels", set())]
)
def test_what_is_included_from_outside(tree, allowed):
    assert {str(included) for _, included in includes(tree) if included.parts[0] != tree} == allowed
