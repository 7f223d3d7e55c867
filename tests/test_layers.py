import ast
import graphlib
import re
import shutil
import subprocess
import sys
from functools import cache

import pytest

import sphinx_evidence
from sphinx_evidence.core.features import NAMES
from tests.site import EXAMPLE, REPOSITORY, a_map, directive, quoted

LAYERS = [
    "core",
    "markup",
    "code",
    "english",
    "sources",
    "evidence",
    "maps",
    "claims",
    "history",
    "graph",
    "render",
    "sphinxext",
    "cli",
    "features",
]
PACKAGE = REPOSITORY / "sphinx_evidence"
FILES = {
    ".".join(file.relative_to(REPOSITORY).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


@cache
def imports(module):
    """The modules that it imports anywhere, also in a function or only for type checking."""
    found = set()
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "__version__")
            found.update(name if name in FILES else node.module for name in names)
    return found


def is_in(module, package):
    return f"{module}.".startswith(f"{package}.")


def modules_of(package):
    return [module for module in FILES if is_in(module, f"sphinx_evidence.{package}")]


def importers(modules, *packages):
    return [m for m in modules if any(is_in(name, package) for name in imports(m) for package in packages)]


def test_every_package_has_a_layer():
    assert sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")) == sorted(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_downward(layer):
    allowed = ["graph"] if layer == "graph" else LAYERS[: LAYERS.index(layer) + 1]
    forbidden = [f"sphinx_evidence.{other}" for other in LAYERS if other not in allowed]
    assert importers(modules_of(layer), *forbidden) == []
    assert not any("sphinx_evidence" in imports(module) for module in modules_of(layer))
    assert bool(importers(modules_of(layer), "sphinx")) == (layer in ("sphinxext", "features"))


def test_no_code_is_parsed_outside_its_layer():
    outside = [module for module in FILES if not is_in(module, "sphinx_evidence.code")]
    parser = re.compile(r"ast|tokenize|tree_sitter\w*")
    assert [module for module in outside if any(map(parser.fullmatch, imports(module)))] == []


def test_no_modules_import_each_other_in_a_circle():
    graphlib.TopologicalSorter({module: imports(module) for module in FILES}).prepare()


def test_the_list_of_features_is_their_folders():
    assert sorted(path.parent.name for path in PACKAGE.glob("features/*/__init__.py")) == sorted(NAMES)


def test_nothing_below_the_features_names_one():
    """Not even in a string, from which it could be imported."""
    naming = re.compile(rf"""features[./](?:{"|".join(NAMES)})|["'](?:{"|".join(NAMES)})["']""")
    below = (module for module in FILES if not is_in(module, "sphinx_evidence.features"))
    found = [module for module in below if naming.search(FILES[module].read_text("utf-8"))]
    # In `impact`, "obligations" is a key of the JSON output.
    assert found == ["sphinx_evidence.cli.impact", "sphinx_evidence.core.features"]


@pytest.mark.parametrize("name", NAMES)
def test_a_feature_imports_no_other_and_keeps_sphinx_and_click_at_its_edges(name):
    def outside(*parts):
        edges = [module for part in parts for module in modules_of(f"features.{name}.{part}")]
        return [module for module in modules_of(f"features.{name}") if module not in edges]

    others = [f"sphinx_evidence.features.{other}" for other in NAMES if other != name]
    assert importers(outside(), *others) == []
    assert importers(outside("directives"), "sphinx") == []
    assert importers(outside("directives", "build", "commands"), "sphinx_evidence.sphinxext") == []
    assert importers(outside("commands"), "click", "rich", "sphinx_evidence.cli") == []


USES = {
    "ledgers": (
        "",
        directive("claim-ledger", "capacity.ledger.json", artifact="draft.markdown"),
        ["ledger", "-h"],
    ),
    "contracts": ("", directive("external-contracts"), ["contracts"]),
    "audit": ('audit.pages = ["a"]', "", ["audit", "a.md", "--emit", "ledger"]),
    "obligations": (
        'obligations = [{type = "markdown", files = "a.md", reference = {type = "claims"}, disabled = true}]',
        directive("evidence-coverage"),
        ["obligations", "-h"],
    ),
    "knowledge": ('knowledge-base = "base"', "", ["kb", "ingest", "notes.txt"]),
}
"""For each feature: a setting, a directive and a command."""
TRY_ALL = """
import ast, sys
sys.path.insert(0, "..")
from sphinx.cmd.build import main as build
from sphinx_evidence.cli import main
for command in ast.literal_eval(sys.argv[1]):
    assert not main(command, standalone_mode=False), command
sys.exit(build(["-q", "-b", "text", ".", "../out"]))
"""


@pytest.mark.parametrize("name", NAMES)
def test_the_rest_works_without_a_feature_s_folder_and_line(name, site):
    copy = shutil.copytree(PACKAGE, site.folder / "sphinx_evidence")
    shutil.rmtree(copy / "features" / name)
    listing = copy / "core/features.py"
    listing.write_text(listing.read_text("utf-8").replace(f'    "{name}",\n', ""), "utf-8")

    settings, directives, commands = zip(*(USES[other] for other in NAMES if other != name), strict=True)
    site.write("evidence.toml", "\n".join(settings))
    site.page("a", quoted(id="a"), *directives)
    site.write("draft.markdown", (EXAMPLE / "capacity.md").read_bytes())
    shutil.copy(EXAMPLE / "capacity.ledger.json", site.source)
    site.write("base/components/problems/INDEX.md", "")
    command = [sys.executable, "-c", TRY_ALL, repr([["--help"], ["explain"], *commands])]
    result = subprocess.run(command, cwd=site.source, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert not re.search(rf"^  {USES[name][2][0]} ", result.stdout, re.MULTILINE)
    assert "verified" in (site.folder / "out/a.txt").read_text("utf-8")


def test_validate_loads_no_feature_and_no_sphinx(site):
    code = (
        "import sys; from sphinx_evidence.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "print([name for name in ('sphinx', 'sphinx_evidence.features') if name in sys.modules])"
    )
    command = [sys.executable, "-c", code, "validate", site.write("map.json", a_map())]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "[]"


def test_the_public_api_is_small_and_does_not_load_sphinx_or_the_network():
    assert sphinx_evidence.__all__ == ["Finding", "load_map", "render_map", "setup", "validate_map"]
    code = (
        f"import sys, sphinx_evidence as e; e.Finding, e.load_map; e.render_map({a_map()!r});"
        "print([name for name in ('sphinx', 'requests') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
