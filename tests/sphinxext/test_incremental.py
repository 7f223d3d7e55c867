"""A rebuild equals a build from nothing."""

import random

import pytest

from sphinx_evidence.sphinxext import assets
from tests.site import NOTES, a_map, claim, directive, quoted

VIEWS = ("claim-table", "claim-graph", "decision-log", "evidence-summary")


class Editor:
    """A project as data, with random edits that are written out file by file."""

    def __init__(self, site, seed):
        self.site, self.random = site, random.Random(seed)
        self.count, self.files = 0, {}
        self.pages = {f"adr/000{n}-p": {"status": "Accepted", "claims": {}, "extra": ""} for n in range(1, 8)}
        self.other = {"adr/notes.txt": NOTES, "adr/queue.json": a_map()}
        self.pages["adr/0001-p"]["extra"] = directive("evidence-map", "queue.json")
        for _ in range(9):
            self.add_claim()
        # Sphinx itself leaves stale navigation after a rename, so the pages stand outside any toctree.
        site.write("index.md", "# Home\n")
        self.save()

    def page(self):
        return self.pages[self.random.choice(sorted(self.pages))]

    def some_id(self):
        ids = [name for page in self.pages.values() for name in page["claims"]]
        return self.random.choice([*ids, "queue#trial"])

    def fresh(self):
        self.count += 1
        return self.count

    def new_claim(self):
        relations = self.random.sample(
            ["depends_on", "depends_on", "supports", "contradicts", "supersedes"], 2
        )
        links = {relation: self.some_id() for relation in relations[: self.random.randint(0, 2)]}
        return self.random.choice([claim, quoted]), f"Statement {self.fresh()}.", links

    def add_claim(self):
        new = self.new_claim()
        self.page()["claims"][f"c{self.fresh()}"] = new

    def change_claim(self):
        claims = self.page()["claims"]
        claims[next(iter(claims), "c1")] = self.new_claim()

    def delete_claim(self):
        claims = self.page()["claims"]
        claims.pop(next(iter(claims), None), None)

    def move_claim(self):
        claims = self.page()["claims"]
        if claims:
            name, moved = claims.popitem()
            self.page()["claims"][self.random.choice([name, f"c{self.fresh()}"])] = moved

    def cite(self):
        self.page()["extra"] += f"\nSee {{claim}}`{self.some_id()}`.\n"

    def change_status(self):
        self.page()["status"] = self.random.choice(["Accepted", "Rejected", "Accepted\n\nSupersedes ADR-2"])

    def add_page(self):
        self.pages[f"adr/{self.fresh():04}-new"] = {"status": "Proposed", "claims": {}, "extra": ""}

    def delete_page(self):
        return self.pages.pop(self.random.choice(sorted(self.pages)))

    def rename_page(self):
        self.pages[f"adr/{self.fresh():04}-renamed"] = self.delete_page()

    def change_map(self):
        self.other["adr/queue.json"] = self.random.choice(
            [a_map(verdict=f"V{self.fresh()}"), a_map(edges=[]), None]
        )

    def change_quoted_file(self):
        self.other["adr/notes.txt"] = self.random.choice(
            [NOTES, "\n" + NOTES, NOTES.replace("100", "50"), None]
        )

    def edit(self):
        claims = [self.add_claim, self.change_claim, self.delete_claim, self.move_claim, self.cite]
        pages = [self.add_page, self.change_status, self.delete_page, self.rename_page]
        self.random.choice([*claims, *pages, *[self.change_map, self.change_quoted_file] * 2])()
        self.save()

    def save(self):
        files = {name: content for name, content in self.other.items() if content}
        orphan = "---\norphan: true\n---\n"
        files |= {f"{view}.md": f"{orphan}# View\n{directive(view)}" for view in VIEWS}
        for name, page in self.pages.items():
            claims = "".join(make(text, id=id, **links) for id, (make, text, links) in page["claims"].items())
            files[f"{name}.md"] = (
                f"{orphan}# {name}\n\n## Status\n\n{page['status']}\n\n## Body\n{claims}{page['extra']}"
            )
        for name in self.files.keys() - files.keys():
            (self.site.source / name).unlink()
        for name, content in files.items():
            if self.files.get(name) != content:
                self.site.write(name, content)
        self.files = files


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_random_edits(site, seed, jobs):
    editor = Editor(site, seed)
    site.build(jobs=jobs)
    for step in range(10):
        editor.edit()
        rebuilt, clean = site.build(jobs=jobs, strict=True), site.build(clean=True, strict=True)
        assert (rebuilt.status, rebuilt.log) == (clean.status, clean.log), step
        for file in (*clean.out.rglob("*.html"), *clean.out.glob("evidence*"), clean.out / "objects.inv"):
            name = file.relative_to(clean.out)
            assert (rebuilt.out / name).read_bytes() == file.read_bytes(), (step, name)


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
