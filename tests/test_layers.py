import ast
import subprocess
import sys

import pytest

import sphinx_evidence
from tests.site import REPOSITORY, a_map

LAYERS = [
    "core",
    "markup",
    "code",
    "sources",
    "maps",
    "claims",
    "history",
    "english",
    "graph",
    "render",
    "sphinxext",
    "cli",
    "features",
]
PACKAGE = REPOSITORY / "sphinx_evidence"


def imports(layer):
    for file in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{file} has a relative import"
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_package_has_a_layer():
    assert sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")) == sorted(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_downward(layer):
    names = list(imports(layer))
    ours = {name[1] for name in names if name[0] == "sphinx_evidence"} - {"__version__"}
    assert ours <= ({"graph"} if layer == "graph" else set(LAYERS[: LAYERS.index(layer) + 1]))
    assert any(name[0] == "sphinx" for name in names) == (layer in ("sphinxext", "features"))


def test_the_public_api_is_small_and_does_not_load_sphinx_or_the_network():
    assert sphinx_evidence.__all__ == ["Finding", "load_map", "render_map", "setup", "validate_map"]
    code = (
        f"import sys, sphinx_evidence as e; e.Finding, e.load_map; e.render_map({a_map()!r});"
        "print([name for name in ('sphinx', 'requests') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
