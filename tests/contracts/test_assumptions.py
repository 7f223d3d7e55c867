"""The outside behaviour that this project's own records rely on."""

from sphinx_evidence.graph.engine import run_dot
from tests.command import run
from tests.site import REPOSITORY


def with_hook(site, body):
    hook = f"def hook(app, env):\n    {body}\ndef setup(app):\n    app.connect('env-updated', hook)\n"
    site.write("conf.py", f"from sphinx.util import logging\nextensions = ['myst_parser']\n{hook}".encode())
    site.page("a")
    site.page("b")


def test_sphinx_rewrites_what_env_updated_returns(site):
    with_hook(site, "return ['a']")
    site.build()
    assert set(site.build().written) - {"index"} == {"a"}


def test_only_the_status_code_fails_a_sphinx_build(site):
    with_hook(site, "logging.getLogger('x').error('bad')")
    assert site.build().status == 0
    with_hook(site, "app.statuscode = 1")
    built = site.build(clean=True)
    assert (built.status, "Page a" in built.read("a.html")) == (1, True)


def test_graphviz_reports_fixed_boxes_in_points():
    graph = run_dot('digraph { node [shape=box fixedsize=true width=2 height=1 label=""]; a -> b }')
    (x, top), (_, bottom) = (map(float, box["pos"].split(",")) for box in graph["objects"])
    assert (x, bottom, float(graph["objects"][0]["width"])) == (72, 36, 2)
    assert top > bottom


def test_the_project_records_its_assumptions_and_they_are_well_formed():
    assert run("contracts", REPOSITORY).exit_code == 0
    for source in ("sphinx-doc.org", "graphviz.org", "readthedocs"):
        assert '"purpose"' in run("contracts", REPOSITORY, "--source", source).stdout
