"""The package's shape: imports run one way, and every public name is documented."""

import ast
import re
from pathlib import Path

import nx_clustertree as nxc

PACKAGE, ROOT = Path(nxc.__file__).parent, Path(__file__).parents[1]


def test_each_folder_imports_only_from_those_above_it_in_the_map():
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
    order = re.findall(r"^\| `(\w+)/`", guide, re.M)
    for path in PACKAGE.glob("*/**/*.py"):
        folder, *rest = path.relative_to(PACKAGE).parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level > len(rest):
                assert node.module.split(".")[0] in order[: order.index(folder) + 1], (
                    path
                )


def test_every_public_name_loads_and_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    for name in nxc.__all__:
        assert getattr(nxc, name).__doc__
        assert f"`{name}" in reference
