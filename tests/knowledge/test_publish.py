import pytest

from tests.command import run
from tests.site import claim, directive


@pytest.fixture
def published(town, site):
    site.write("index.md", "# Home\n\n```{toctree}\na\n```\n")
    site.page("a")
    site.write("evidence.toml", f'knowledge-base = "{town.root.name}"\n')
    return site


def test_each_component_has_a_page_with_links_sources_and_a_graph(published, town):
    town.replace("PR-00001", "- **Addressed by**: [SO-00001]", "")
    town.replace(
        "PR-00001",
        "## Details\n",
        "## Details\n\nSee [CL-1], <script>x</script> and [this](javascript:x).\n\n"
        "```{raw} html\n<hr>\n```\n\n| A | B |\n|---|---|\n| 1 | 2 |\n",
    )
    town.replace("PR-00001", "- [FA-00001]", "- The vendor told us so in [FA-00001]")
    before = sorted(published.source.rglob("*"))
    built = published.build(strict=True)
    assert (built.status, built.log, sorted(published.source.rglob("*"))) == (0, "", before)
    assert built.texts("kb/PR-00001", "h1")[0].startswith("Imports are slow")
    assert "addressed by Batch the import requests" in built.text("kb/PR-00001", ".evidence-links")
    assert "The vendor told us so" in built.text("kb/PR-00001", ".evidence-links")
    page = built.read("kb/PR-00001.html")
    assert ('<a href="CL-00001.html">CL-1</a>' in page, "<script>x" in page, 'href="javascript' in page) == (
        True,
        False,
        False,
    )
    assert (built.texts("kb/PR-00001", ".evidence-code"), 'class="evidence-svg"' in page) == (["<hr>"], True)
    assert built.texts("kb/FA-00001", ".evidence-source .evidence-tag") == ["matched"]
    assert "against: The database is the real bottleneck" in built.text("kb/claim-evidence-trails")
    assert len(built.texts("kb/arguments", "tbody tr")) == 2
    assert 'href="kb/index.html"' in built.read("index.html")
    assert not list(built.out.glob("_sources/kb/*")) and not list(built.out.glob("substrate-*"))


@pytest.mark.parametrize("builder", ["dirhtml", "singlehtml", "latex", "text", "man", "epub", "gettext"])
def test_other_builders_write_it(published, builder):
    built = published.build(builder, strict=builder != "epub")
    assert built.status == 0, built.log
    if builder == "singlehtml":
        assert built.read("index.html").count('id="component-pr-00001"') == 1
        assert "Staff wait for it." in built.read("index.html")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_deprecated_or_contradicted_component_puts_pages_at_risk(published, town, jobs):
    published.page(
        "a", claim(id="x", depends_on="FA-00001"), "\nSee [PR-00001], not `[PR-00099]` or [PR-12].\n"
    )
    built = published.build(strict=True, jobs=jobs)
    assert (built.status, 'href="kb/PR-00001.html#component-pr-00001"' in built.read("a.html")) == (0, True)
    assert "needed by A statement." in built.text("kb/FA-00001")

    town.replace("FA-00001", "status: active", "status: deprecated")
    town.replace("PR-00001", "title: Imports are slow", "title: Imports crawl")
    town.path("AR-00001").unlink()
    town.replace("CL-00001", "- **Supported by**: [AR-00001]", "")
    town.add("ID", "Something new")
    built = published.build(jobs=jobs)
    assert (built.findings, built.claims["x"]["flags"]) == ([("a.md", 5, "at-risk")], ["at-risk"])
    clean = published.build(clean=True)
    assert all(
        built.read(name) == clean.read(name)
        for name in ("a.html", "kb/PR-00001.html", "kb/index.html", "kb/CL-00001.html")
    )

    published.page("a", "\n{claim}`CL-00001`\n", directive("claim-graph", "CL-00001"))
    assert "real bottleneck says otherwise" in published.build().text("a", ".evidence-alert")
    town.replace("AR-00002", "status: active", "status: deprecated")
    assert published.build().texts("a", ".evidence-alert") == []


def test_a_link_whose_direction_is_open_propagates_nothing(published, town):
    town("connect", "AR-2", "contradicts", "AR-1")
    published.page("a", claim(id="x", depends_on="AR-00001"))
    built = published.build(strict=True)
    assert (built.status, "contradicted by The database" in built.text("kb/AR-00001")) == (0, True)


def test_critical_findings_fail_every_build_and_check(published, town):
    town.write("components/facts/FA-00002.md", "---\ncode: FA-00002\ntitle: Bare\n---\n")
    published.page("a", "\n[SO-00009]\n")
    expected = [
        ("a.md", 3, "unknown-id"),
        (f"{town.root.name}/components/facts/FA-00002.md", 1, "kb-source-required"),
    ]
    assert [(built.status, built.findings) for built in (published.build(), published.build())] == [
        (1, expected)
    ] * 2
    assert run("check", published.source).stdout.count("error:") == 2


def test_a_base_outside_the_source_folder_is_published(site, town):
    town.root.rename(site.folder / "notes")
    (site.folder / "evidence.toml").write_text('knowledge-base = "notes"\n')
    assert "Staff wait for it." in site.build().text("kb/PR-00001")


def test_the_site_does_not_tell_where_it_was_built(published):
    published.configure(extensions=["myst_parser", "sphinx_evidence", "sphinx.ext.autosummary"])
    for _ in ("first", "again"):
        built = published.build(strict=True)
        assert (built.status, built.log) == (0, "")
        assert '"kb/PR-00001.evidence-kb"' in built.read("searchindex.js")
        for name in ("searchindex.js", "kb/PR-00001.html", "kb/index.html", "evidence.json"):
            assert published.folder.name not in built.read(name)


@pytest.mark.parametrize("path", ["nowhere", "../outside"])
def test_a_base_that_is_not_there_is_an_error(site, path):
    """@evidence docs/rules/knowledge-base.md#kb-missing Absent, or outside the project."""
    (site.folder / "outside/components").mkdir(parents=True)
    site.write("evidence.toml", f'\nknowledge-base = "{path}"\n')
    assert site.build().findings == [("evidence.toml", 2, "kb-missing")]


def test_switching_the_base_off_and_on_equals_a_clean_build(published, town):
    published.page("a", "\n[PR-00001]\n")
    published.configure(exclude_patterns=["substrate-*"])
    published.build()
    for setting in ("", f'knowledge-base = "{town.root.name}"\n'):
        published.write("evidence.toml", setting)
        built, clean = published.build(strict=True), published.build(clean=True)
        assert (built.status, built.read("a.html"), built.read("index.html")) == (
            0,
            clean.read("a.html"),
            clean.read("index.html"),
        )
