"""A rebuild equals a build from nothing."""

import hashlib
import json
import os
import shutil
from itertools import cycle

import pytest
from sphinx.builders.dummy import DummyBuilder

from sphinx_evidence.claims.impact import impact
from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.sphinxext import hooks
from sphinx_evidence.sphinxext.commands.reach import project_reached
from sphinx_evidence.sphinxext.commands.summary import summary_of_build, summary_of_project
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.output import assets
from sphinx_evidence.sphinxext.rebuild import build
from sphinx_evidence.sphinxext.rebuild import update as rebuild
from tests.history.support import Repo
from tests.site import LIMIT, claim, directive, quoted
from tests.sphinxext.editor import LOCK, Editor
from tests.sphinxext.rebuilds import same_as_clean


@pytest.mark.parametrize(("seed", "jobs"), [(0, 1), (1, 2), (2, 1)])
def test_random_edits_give_the_files_of_a_clean_build(tmp_path, seed, jobs):
    site = Repo(tmp_path)
    editor = Editor(site, seed, wide_views=seed < 2, every_feature=seed == 0)
    site.build(jobs=jobs)
    for _ in range(6):
        editor.edit()
        editor.edit()
        same_as_clean(site, jobs=jobs, pages_may_go=True, strict=True)


def what_readers_get(outcome, cache):
    pages = {
        page: (shown.digest, cache.get(shown.rows), shown.counts, shown.has_graph)
        for page, shown in outcome.shown.items()
    }
    return pages, list(pages), outcome.all_messages(), outcome.decisions, outcome.badge


def what_check_says(summary):
    return summary, [item.claim for item in summary.findings]  # which `==` on findings leaves out


def what_rests_on(target, project):
    try:
        found = impact(project, target)
    except EvidenceError as error:
        return str(error)
    direct = [(subject.anchor, source.written) for subject, source in found.direct]
    return direct, [subject.anchor for subject in found.indirect], found.decisions, found.obligations


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVIDENCE_SEEDS", "4"))))
def test_many_random_edits_give_the_outcome_of_a_whole_analysis(tmp_path, monkeypatch, seed):
    """It writes no pages, and so has time for the rare edits that a missing input would get wrong."""
    site, shares = Repo(tmp_path), []
    editor = Editor(site, 100 + seed, wide_views=seed % 4 > 1, every_feature=seed % 8 == 3)
    targets = cycle(["/code", "/code/base.py", "/code/limits.py#BASE", "/test_it.py", "/adr", "/notes.txt"])

    def compare(app):
        domain = app.env.get_domain("evidence")
        context, scratch = BuildContext(app, domain.records, "whole"), tmp_path / "clean"
        shutil.rmtree(scratch, ignore_errors=True)
        context.cache = Cache(scratch, None)
        whole = build.Build(context)
        assert what_readers_get(domain.build.outcome, domain.build.context.cache) == what_readers_get(
            whole.outcome, context.cache
        ), editor.history
        assert list(domain.build.listings()) == list(whole.listings()), editor.history
        # As a command sees it: with no views, and with a cache of its own that lasts from edit to edit.
        reader = build.Build(BuildContext(app, domain.records, "reader"))
        reader.context.only_reads, reader.context.cache = True, Cache(tmp_path / "reader", None)
        kept = summary_of_build(reader.outcome, context.config)
        assert what_check_says(kept) == what_check_says(summary_of_project(whole.project)), editor.history
        target = next(targets)
        reached = project_reached(reader, [target])
        assert what_rests_on(target, reached) == what_rests_on(target, whole.project), editor.history

    settle = rebuild._Rebuild._settle

    def note_share(self):
        analysis, survey = settle(self)
        if not analysis.context.only_reads:
            shares.append(len(analysis.loaded) / len(analysis.read))
        return analysis, survey

    monkeypatch.setattr(rebuild._Rebuild, "_settle", note_share)
    monkeypatch.setattr(DummyBuilder, "write_documents", lambda self, names: None)
    monkeypatch.setattr(hooks, "after_writing", lambda app, exception: exception or compare(app))
    for _ in range(15 if seed % 4 > 1 else 30):  # views of the whole site make each edit slow
        site.build("dummy")
        editor.edit()
    assert seed % 4 > 1 or sum(share < 0.7 for share in shares) >= 5


@pytest.fixture
def linked(site):
    site.page("home", quoted("Old words.", id="x"))
    site.page("cites", "\n{claim}`x`\n")
    site.page("links", claim(id="y", depends_on="x"))
    site.page("table", directive("claim-table"))
    site.page("apart", claim(id="z", review_by="2026-12-31"), "\n{claim}`y`\n")
    site.page("plain")
    return site


def test_editing_a_claim_rewrites_only_the_pages_that_show_it(linked):
    linked.build()
    assert linked.build().written == []
    linked.replace("home.md", "Old words.", "New words.")
    assert linked.build().written == ["cites", "home", "index", "links", "table"]  # and the toctree's page


def test_builders_that_share_an_environment_each_catch_up(linked):
    for builder in ("html", "dirhtml"):
        linked.build(builder)
    linked.replace("home.md", "Old words.", "New words.")
    linked.build("html")
    assert "New words." in linked.build("dirhtml").read("cites/index.html")


def test_an_interrupted_build_leaves_no_stale_page(linked, monkeypatch):
    def interrupt(app, page, *rest):
        if page == "table":
            raise KeyboardInterrupt

    linked.build()
    linked.replace("notes.txt", "100", "50")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(assets, "link_assets", interrupt)
        linked.build()
    linked.replace("notes.txt", "50", "100")
    assert linked.build().texts("cites", ".evidence-mention .evidence-tag") == ["verified"]


def test_the_date_is_an_input_and_fixes_the_bytes(linked, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798156800")  # 2026-12-25
    first, second = linked.build(), linked.build(clean=True, jobs=2)
    assert all(
        first.read(name) == second.read(name) for name in ("table.html", "evidence.json", "searchindex.js")
    )
    assert "overdue" not in first.text("apart")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(1798156800 + 7 * 86400))
    assert "overdue" in linked.build().text("apart")


def chain(site, length=10):
    """Each claim depends on the one before, so the last page is far from the first."""
    site.page("p0", quoted(id="c0"))
    for n in range(1, length):
        site.page(f"p{n}", claim(id=f"c{n}", depends_on=f"c{n - 1}"))


def test_a_fall_along_a_long_chain_takes_few_passes_over_the_site(site, monkeypatch):
    """With one pass for each page that it reaches, 2,000 pages take minutes."""
    chain(site, 60)
    site.build("dummy")
    passes, ties = [], rebuild.PageGraph
    monkeypatch.setattr(rebuild, "PageGraph", lambda facts: passes.append(1) or ties(facts))
    site.replace("notes.txt", "100", "50")
    assert site.build("dummy").rules.count("at-risk") == 59
    assert len(passes) < 20


def a_fall_reaches_the_far_end(site):
    chain(site, 20)
    yield
    site.replace("notes.txt", "100", "50")


def a_page_far_from_a_fall_is_edited(site):
    chain(site)
    site.replace("notes.txt", "100", "50")
    yield
    site.replace("p7.md", "\n````{claim}", "\nMore.\n\n````{claim}")


def the_far_end_recovers(site):
    chain(site)
    site.replace("notes.txt", "100", "50")
    yield
    site.replace("notes.txt", "50", "100")


def a_link_closes_a_long_loop(site):
    chain(site)
    yield
    site.page("p0", quoted(id="c0", depends_on="c9"))


def a_contradiction_is_withdrawn(site):
    chain(site)
    site.page("against", quoted(id="no", contradicts="c0"))
    yield
    site.page("against", quoted(id="no"))


def the_page_of_a_contradiction_goes(site):
    chain(site)
    site.page("against", quoted(id="no", contradicts="c0"))
    yield
    (site.source / "against.md").unlink()


def a_page_in_a_trail_is_edited(site):
    chain(site)
    site.page("trail", directive("evidence-trail", page="p*"))
    site.commit()
    site.replace("p3.md", "\n````{claim}", "\nMore.\n\n````{claim}")
    yield
    site.replace("p3.md", "More.", "Less.")


def the_lock_loses_a_quote(site):
    site.page("web", quoted(id="web", source="https://example.org/a"))
    digest = hashlib.sha256(LIMIT.encode()).hexdigest()
    record = {"address": "https://example.org/a", "locator": "L3", "excerpt_sha256": digest}
    record |= {"status": "matched", "checked": str(today()), "last_matched": str(today())}
    site.write("evidence.toml", "")
    site.write("evidence.lock", f"{LOCK}{json.dumps(record)}\n")
    yield
    site.replace("evidence.lock", '"matched"', '"not-found"')


@pytest.mark.parametrize(
    "story",
    [
        a_fall_reaches_the_far_end,
        a_page_far_from_a_fall_is_edited,
        the_far_end_recovers,
        a_link_closes_a_long_loop,
        a_contradiction_is_withdrawn,
        the_page_of_a_contradiction_goes,
        a_page_in_a_trail_is_edited,
        the_lock_loses_a_quote,
    ],
)
def test_edits_that_random_ones_seldom_make(tmp_path, story):
    """Each story stops for a build."""
    site = Repo(tmp_path)
    for _ in story(site):
        site.build()
    same_as_clean(site, pages_may_go=story is the_page_of_a_contradiction_goes, strict=True)
