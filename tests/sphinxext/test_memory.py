"""What one build keeps for the next is used only while every one of its inputs stands."""

import os
import subprocess
import sys

import pytest

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.features import features
from sphinx_evidence.sphinxext import analysis
from sphinx_evidence.sphinxext.directives import DIRECTIVES, directive_class
from sphinx_evidence.sphinxext.rebuild import update as rebuild
from tests.site import LIMIT, NOTES, a_map, claim, directive, quoted
from tests.sphinxext.rebuilds import same_as_clean


@pytest.fixture
def built(site):
    """A chain of pages, so that the far end shows the first only through a risk."""
    site.page("a", quoted(id="a"))
    for before, name in zip("abc", "bcd", strict=True):
        site.page(name, claim(id=name, depends_on=before))
    site.page("cites", "\n{claim}`d`\n")
    site.page("web", quoted(id="web", source="https://example.org/limits"))
    site.build()
    return site


def test_with_no_change_nothing_is_analysed_and_all_is_reported(built, monkeypatch):
    built.replace("notes.txt", "100", "500")
    first = built.build()
    monkeypatch.delattr(rebuild, "rebuild")
    second = built.build()
    assert second.findings == first.findings and "at-risk" in second.rules
    assert second.written == []


def test_a_fresh_environment_finds_nothing_in_the_cache(built, monkeypatch):
    loaded, load = [], Cache.load
    monkeypatch.setattr(Cache, "load", lambda *arguments: loaded.append(load(*arguments)))
    built.build(fresh=True)
    assert set(loaded) == {None}
    loaded.clear()
    built.build()
    assert any(loaded)


def test_an_edit_makes_the_views_of_only_the_pages_near_it(built, monkeypatch):
    made, view = set(), analysis.Analysis.view
    monkeypatch.setattr(analysis.Analysis, "view", lambda self, page: made.add(page) or view(self, page))
    built.replace("d.md", "A statement.", "Other words.")
    built.build()
    assert made == {"c", "d", "cites"}
    same_as_clean(built)


def test_a_source_edited_with_its_size_and_time_kept(built):
    path = built.source / "notes.txt"
    before = path.stat()
    path.write_text(NOTES.replace("100", "500"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert same_as_clean(built).claims["d"]["flags"] == ["at-risk"]


def test_a_far_page_names_how_its_cause_has_fallen(built):
    built.page("web", claim(id="one", contradicts="a"))
    built.build()
    built.replace("web.md", ":id: one", ":id: two")
    assert "Page web says otherwise" in same_as_clean(built).text("cites")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_source_that_becomes_a_link_out_of_the_project(built):
    (built.source / "notes.txt").rename(built.folder / "notes.txt")
    (built.source / "notes.txt").symlink_to(built.folder / "notes.txt")
    assert "outside the project" in same_as_clean(built).claims["a"]["reason"]


def test_a_source_that_appears_under_another_spelling(site):
    site.page("a", quoted(id="a", source="./my%20notes.txt"))
    assert site.build().claims["a"]["rating"] == "unverified"
    site.write("my notes.txt", NOTES)
    assert same_as_clean(site).claims["a"]["rating"] == "verified"


@pytest.mark.parametrize(
    ("name", "content", "rule"),
    [
        ("evidence.lock", "not a lock\n", "invalid-lock"),
        ("evidence.toml", "unheard-of = 1\n", "invalid-config"),
        ("evidence.toml", '[severity]\nunverified = "warning"\n', "unverified"),
        ("tool.py", "# external-contract" + ":\n#   source: nowhere\n", None),
    ],
)
def test_a_file_that_no_page_names(built, name, content, rule):
    assert built.build().rules == []
    built.write(name, content)
    rules = same_as_clean(built).rules
    assert rule in rules if rule else rules[0].startswith("contract-")
    (built.source / name).unlink()
    assert same_as_clean(built).rules == []


def test_a_map_and_the_fix_for_a_missing_one(site):
    site.page("shows", directive("evidence-map", "queue.json"))
    site.build()
    site.write("queues.json", a_map())
    assert "did you mean `queues.json`" in same_as_clean(site).log
    site.write("queue.json", a_map())
    site.build()
    site.replace("queue.json", "Yes, for now.", "No.")
    assert same_as_clean(site).data["maps"][0]["verdict"] == "No."


def test_tags_are_an_input(site):
    site.page("a", f"\n`````{{only}} internal\n{quoted(id='a', excerpt=LIMIT)}\n`````\n")
    assert list(site.build().claims) == []
    assert list(same_as_clean(site, tags=["internal"]).claims) == ["a"]


def test_the_project_s_own_translations_are_an_input(built):
    built.configure(language="de")
    built.build()
    built.write("locales/de/LC_MESSAGES/sphinx_evidence.po", 'msgid "verified"\nmsgstr "belegt"\n')
    assert "belegt" in built.build().text("a")


def test_lost_output_and_damaged_memory_are_made_good(built):
    out = built.build().out
    for name in ("a.html", "evidence.csv", "_static/evidence.css"):
        (out / name).unlink()
    (out / "evidence.json").write_text("{}")
    same_as_clean(built)
    for file in (built.folder / "build/doctrees").glob("evidence-*.pickle"):
        file.write_bytes(file.read_bytes()[:100])
    assert same_as_clean(built).claims["a"]["rating"] == "verified"


def test_an_unused_extension_adds_no_asset_and_loads_no_renderer(site):
    site.page("plain", "\nWords.\n")
    out = site.folder / "out"
    script = (
        "import sys; from sphinx.cmd.build import main; assert main(sys.argv[1:]) == 0; print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, "-q", "-W", site.source, out]
    cold, again = (subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in "12")
    for unwanted in ("render.html", "sphinxext.build_step", "maps.read", "sources.examine"):
        assert f"sphinx_evidence.{unwanted}" not in cold.split()
    assert "sphinx_evidence.claims" not in again.split()
    assert not list(out.glob("_static/evidence*"))
    assert "evidence" not in (out / "plain.html").read_text("utf-8")
    assert (out / "evidence.json").is_file()


def test_the_registry_lists_each_feature_s_directives():
    for feature in features():
        for name in feature.directives:
            assert name in DIRECTIVES and directive_class(name).__module__.startswith(feature.package)
    for name in DIRECTIVES:
        assert getattr(directive_class(name), "directive", name) == name
