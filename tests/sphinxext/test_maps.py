import json
import shutil

import pytest

from sphinx_evidence import validate_map
from sphinx_evidence.graph import engine
from tests.site import SHARED, a_map, directive


@pytest.fixture
def mapped(site):
    site.write("queue.doubt.json", a_map())
    site.page("a", directive("evidence-map", "queue.doubt.json"))
    return site


def line_of(site, name, words):
    return next(n for n, line in enumerate((site.source / name).read_text().split("\n"), 1) if words in line)


def test_a_map_shows_every_part(mapped):
    built = mapped.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert built.texts("a", ".evidence-question") == ["Use a queue?"]
    assert built.texts("a", ".evidence-lead") == [
        "Strongest counterevidence Outage Text of outage. Note on outage.",
        "Main unknown Cost Text of cost. Note on cost.",
    ]
    assert len(built.dom("a").css("svg .evidence-node")) == 5
    assert all(edge["note"] in built.text("a", ".evidence-outline") for edge in a_map()["edges"])
    assert built.texts("a", ".evidence-sources .evidence-tag") == ["matched", "matched"]
    notice = built.text("a", ".evidence-notice")
    assert "2 quotes were found in the project’s own files" in notice
    assert validate_map(a_map()).receipt in notice


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_invalid_map_fails_every_build_until_fixed(mapped, jobs):
    mapped.replace("queue.doubt.json", '"to": "latency"', '"to": "latncy"')
    mapped.replace("queue.doubt.json", '"L4"', '"somewhere"')
    for _ in range(2):
        built = mapped.build(jobs=jobs)
        assert built.status == 1
        for words, rule in (("latncy", "unknown-node"), ("somewhere", "source-locator")):
            assert ("queue.doubt.json", line_of(mapped, "queue.doubt.json", words), rule) in built.findings
        assert "did you mean `latency`?" in built.log
    assert built.written == []
    assert "is invalid" in built.text("a") and "Yes, for now." not in built.text("a")
    assert str(mapped.source) not in built.read("a.html")

    mapped.write("queue.doubt.json", a_map())
    built = mapped.build(jobs=jobs, strict=True)
    assert (built.status, built.log) == (0, "")
    assert "Yes, for now." in built.text("a")


def test_a_missing_map_is_reported_on_each_page_and_creating_it_helps(mapped):
    for page in "ab":
        mapped.page(page, directive("evidence-map", "queu.doubt.json"))
    built = mapped.build()
    assert (built.status, built.findings) == (1, [("a.md", 3, "missing-map"), ("b.md", 3, "missing-map")])
    assert "did you mean `queue.doubt.json`?" in built.log
    mapped.write("queu.doubt.json", a_map())
    assert mapped.build(strict=True).status == 0


def test_suppressing_warnings_leaves_the_failure_and_a_message(mapped):
    mapped.write("queue.doubt.json", "{,}")
    mapped.configure(suppress_warnings=["evidence"])
    built = mapped.build()
    assert (built.status, built.findings) == (1, [])
    assert "1 evidence error fails this build" in built.log


def test_preview_lowers_the_contract_but_never_shows_an_invalid_map(mapped):
    mapped.write("queue.doubt.json", a_map(title=""))
    built = mapped.build(evidence_preview="1")
    assert (built.status, built.rules) == (0, ["required-field"])
    assert "is invalid" in built.text("a")


def test_a_map_outside_the_root_is_not_read(mapped):
    (mapped.folder / "secret.json").write_text(json.dumps(a_map(verdict="Secret.")))
    (mapped.source / "link.json").symlink_to(mapped.folder / "secret.json")
    mapped.page("a", directive("evidence-map", "../secret.json"), directive("evidence-map", "link.json"))
    built = mapped.build()
    assert built.rules == ["missing-map", "missing-map"]
    assert "Secret." not in built.read("a.html")


def test_paths_start_at_the_page_or_with_a_slash_at_the_source_folder(mapped):
    mapped.page("sub/b", directive("evidence-map", "../queue.doubt.json"))
    mapped.page("sub/c", directive("evidence-map", "/queue.doubt.json"))
    built = mapped.build(strict=True)
    assert built.status == 0
    assert [(m["name"], m["page"]) for m in built.data["maps"]] == [("queue", "a")]


@pytest.mark.parametrize("markup", ["md", "rst"])
@pytest.mark.parametrize("syntax", ["json", "yaml"])
@pytest.mark.parametrize("named", [True, False])
def test_an_inline_map_reports_lines_of_the_page(site, markup, syntax, named):
    import yaml

    def write(data):
        body = json.dumps(data, indent=1) if syntax == "json" else yaml.safe_dump(data)
        body = (":name: inline\n" if named else "") + "\n" + body
        if markup == "md":
            site.write("a.md", f"# A\n\n```{{evidence-map}}\n{body}\n```\n")
        else:
            site.write("a.rst", "A\n=\n\n.. evidence-map::\n   " + body.replace("\n", "\n   ") + "\n")

    write(a_map())
    built = site.build(strict=True)
    assert built.status == 0
    [shown] = built.data["maps"]
    assert (shown["name"], shown["receipt"]) == (
        "inline" if named else "a-map-1",
        validate_map(a_map()).receipt,
    )
    write(a_map(updatedAt="2026-02-30"))
    assert site.build().findings == [(f"a.{markup}", line_of(site, f"a.{markup}", "02-30"), "map-date")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_saved_on_windows_has_the_same_receipt(mapped, encoding):
    mapped.write("queue.doubt.json", json.dumps(a_map(), indent=2).replace("\n", "\r\n").encode(encoding))
    assert mapped.build(strict=True).data["maps"][0]["receipt"] == validate_map(a_map()).receipt


def test_show_picks_parts_but_the_notice_and_anchors_stay(mapped):
    mapped.page("a", directive("evidence-map", "queue.doubt.json", show="graph"))
    dom = mapped.build(strict=True).dom("a")
    present = {name for name in ("verdict", "svg", "sources", "notice") if dom.css(f".evidence-{name}")}
    assert present == {"svg", "notice"}
    assert dom.css("#node-queue--trial")


def test_a_changed_quote_warns_in_the_map_and_shows_the_new_words(mapped):
    mapped.build()
    mapped.replace("notes.txt", "41 minutes", "14 minutes")
    built = mapped.build(strict=True)
    line = line_of(mapped, "queue.doubt.json", "41 minutes")
    assert (built.status, built.findings) == (1, [("queue.doubt.json", line, "quote-changed")])
    assert built.texts("a", ".evidence-sources mark") == ["14"]
    assert "1 quote is no longer in its source" in built.text("a", ".evidence-notice")
    assert mapped.build().status == 0


def test_two_maps_cannot_share_a_name(mapped):
    mapped.write("sub/queue.json", a_map())
    mapped.page("b", directive("evidence-map", "sub/queue.json"))
    built = mapped.build()
    assert ("b.md", 3, "duplicate-id") in built.findings
    assert "already used at a.md:3" in built.log


def chain(length):
    nodes = [
        {"id": f"n{i}", "type": "claim" if i else "position", "label": "L", "text": "T"}
        for i in range(length)
    ]
    edges = [
        {"from": f"n{i}", "to": f"n{i - 1}", "relation": "supports", "note": "N"} for i in range(1, length)
    ]
    return a_map(nodes=nodes, edges=edges, sources=[])


@pytest.mark.parametrize("builder", ["html", "latex"])
def test_a_map_too_large_to_draw_gets_its_outline_and_a_note(site, builder):
    site.write("big.json", chain(1200))
    site.page("a", directive("evidence-map", "big.json", show="graph"))
    built = site.build(builder, strict=True)
    output = built.read("a.html" if builder == "html" else "test.tex")
    assert built.status == 0
    assert "too large to draw" in output and "node-big--n1199" in output
    assert "<svg" not in output and "tikzpicture" not in output


def test_without_graphviz_the_outline_stands_in_and_one_warning_says_so(mapped, monkeypatch):
    """@evidence docs/rules/claims.md#no-layout With no Graphviz there is one warning, and the outline."""
    monkeypatch.setattr(engine, "_bundled", lambda: None)
    monkeypatch.setenv("PATH", "")
    mapped.page("b", directive("evidence-map", "queue.doubt.json", show="graph"))
    built = mapped.build()
    assert (built.status, built.rules) == (0, ["no-layout"])
    assert "Graphviz is not installed" in built.text("b") and "Note on trial." in built.text("b")


def test_assets_load_only_where_they_are_used(mapped):
    mapped.page("b", "\n```{claim} Words.\n```\n")
    built = mapped.build()

    def assets(page):
        return {name for name in ("evidence.css", "evidence-graph.js") if name in built.read(f"{page}.html")}

    assert [assets(p) for p in ("index", "b", "a")] == [
        set(),
        {"evidence.css"},
        {"evidence.css", "evidence-graph.js"},
    ]


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
def test_real_maps_build_unchanged(site):
    files = sorted((SHARED / "real/doubt").glob("*.doubt.json"))
    for file in files:
        shutil.copyfile(file, site.source / file.name)
        site.page(file.name.split(".")[0], directive("evidence-map", file.name))
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert len(built.data["maps"]) == len(files) == 6
    assert "outside the project" in built.text("agent-skills-portability")
