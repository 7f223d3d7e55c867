"""Which changes a reviewer is told of, and in what order."""

import pytest

from sphinx_evidence.history.head_tree import HeadTree
from sphinx_evidence.history.review import review
from sphinx_evidence.history.snapshot import snapshot
from sphinx_evidence.sphinxext.commands.reader import read_project
from tests.history.support import with_map, without
from tests.site import a_map, claim, quoted

BASE = claim("One host.", id="host")
NEEDS = claim("One file.", id="file", depends_on="host")
AGAINST = claim("Two hosts.", id="two", contradicts="host")


@pytest.fixture
def since(site):
    """Call it once for the base, then call what it gives for the changes."""

    def take():
        project = read_project(site.source, cache=False)
        return snapshot(project, site.source, site.folder), HeadTree(project, site.folder)

    def start():
        base, _tree = take()

        def changes(*, leading=False):
            entries = (entry for entry in review(base, *take())[0] if entry.leading or not leading)
            return [
                " ".join(filter(None, (e.change.kind, e.subject.name, e.change.part, e.change.now)))
                for e in entries
            ]

        return changes

    return start


def edges(data, start, **changes):
    return data | {"edges": [edge | changes if edge["from"] == start else edge for edge in data["edges"]]}


def nodes(data, name, **changes):
    return data | {"nodes": [node | changes if node["id"] == name else node for node in data["nodes"]]}


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (a_map(), []),
        (a_map(nodes=a_map()["nodes"][::-1]), ["receipt-changed queue"]),
        (a_map(verdict="No."), ["verdict-changed queue"]),
        (without(a_map(), "cost"), ["unknown-removed queue cost"]),
        (
            without(a_map(), "outage"),
            ["counterevidence-removed queue outage → adopt", "source-removed queue s2"],
        ),
        (
            edges(a_map(), "outage", relation="supports"),
            ["counterevidence-removed queue outage → adopt supports"],
        ),
        (nodes(a_map(), "outage", text="A blip."), ["counterevidence-changed queue outage → adopt"]),
        (
            edges(nodes(a_map(), "outage", id="drill"), "outage", **{"from": "drill"}),
            ["node-id-changed queue drill"],
        ),
        (edges(a_map(), "outage", note="Minor."), ["note-changed queue outage → adopt"]),
        (
            a_map(nodes=without(a_map(), "outage")["nodes"]),
            ["counterevidence-removed queue outage → adopt", "validity-changed queue"],
        ),
        ("{ broken", ["validity-changed queue"]),
    ],
)
def test_edits_to_a_map(site, since, edited, expected):
    with_map(site)
    changes = since()
    with_map(site, edited)
    assert changes() == expected


def test_an_unknown_that_becomes_a_claim(site, since):
    with_map(site)
    changes = since()
    with_map(site, nodes(a_map(), "cost", type="claim"))
    assert changes(leading=True) == ["unknown-removed queue cost node"]


def test_evidence_behind_an_objection_is_counterevidence(site, since):
    data = edges(
        edges(a_map(), "latency", relation="contradicts"), "outage", relation="supports", to="latency"
    )
    with_map(site, data)
    changes = since()
    with_map(site, without(data, "outage"))
    assert changes(leading=True) == ["counterevidence-removed queue outage", "source-removed queue s2"]


@pytest.mark.parametrize("gone", ["queue.json", "a.md"])
def test_a_deleted_map(site, since, gone):
    with_map(site)
    changes = since()
    (site.source / gone).unlink()
    assert changes() == ["map-removed queue"]


def test_a_renamed_map_is_not_a_removed_one(site, since):
    site.page("b", claim(id="x", evidence="queue#trial"))
    with_map(site)
    changes = since()
    (site.source / "queue.json").unlink()
    with_map(site, name="broker.json")
    site.replace("b.md", "queue#", "broker#")
    assert changes() == ["file-changed broker", "id-changed broker"]


@pytest.mark.parametrize(
    ("instead", "expected"),
    [
        ("", "counterevidence-removed two host"),
        (claim("Two hosts.", id="two"), "counterevidence-removed two host"),
        (claim("Two hosts.", id="two", supports="host"), "counterevidence-removed two host supports"),
        (AGAINST + claim("Newer.", supersedes="two"), "counterevidence-removed two host superseded"),
        (
            quoted("Two hosts.", id="two", contradicts="host", excerpt="Not there."),
            "counterevidence-removed two host quote-lost",
        ),
        (f"\n`````{{only}} internal\n{AGAINST}\n`````\n", "counterevidence-removed two host"),
    ],
)
def test_every_way_to_end_a_dispute_leads(site, since, instead, expected):
    site.page("a", BASE, NEEDS)
    site.page("b", AGAINST)
    changes = since()
    site.page("b", instead)
    assert changes(leading=True)[0] == expected
    assert {"rating-changed host", "risk-removed file host"} < set(changes())


def test_risk_arrives_is_acknowledged_and_lapses(site, since):
    site.page("a", BASE, NEEDS)
    changes = since()
    site.page("b", AGAINST)
    assert changes() == [
        *("risk-added file host", "risk-added a", "rating-changed host"),
        *("claim-added two", "counterevidence-added two host"),
    ]
    changes = since()
    pin = read_project(site.source, cache=False).index.named["host"].fall_fingerprint
    site.replace("a.md", ":depends-on: host", f":depends-on: host\n:accept-risk: host@{pin} We can bear it.")
    assert changes(leading=True) == []
    assert "acknowledgement-added file host" in changes()
    changes = since()
    site.replace("b.md", "Two hosts.", "Nine hosts.")
    assert changes(leading=True) == ["risk-changed file host", "risk-changed a", "wording-changed two"]


def test_renaming_a_claim_changes_nothing_that_names_it(site, since):
    site.page("a", BASE, NEEDS, AGAINST)
    changes = since()
    site.replace("a.md", ":id: host", ":id: single\n:aliases: host")
    site.replace("a.md", ":contradicts: host", ":contradicts: single")
    assert changes() == ["id-changed single"]


def test_an_edit_to_a_quoted_file(site, since):
    site.page("a", quoted(id="limit"), claim(id="pace", depends_on="limit"))
    changes = since()
    site.replace("notes.txt", "100", "50")
    assert changes() == [
        *("risk-added pace limit", "risk-added a", "rating-changed limit", "check-changed limit ./notes.txt")
    ]


def test_a_moved_page_keeps_its_sources_and_its_claims_without_ids(site, since):
    site.page("a", quoted(id="limit"), claim("Retries wait for one minute."))
    changes = since()
    (site.source / "a.md").unlink()
    site.page("sub/a", quoted(id="limit", source="../notes.txt"), claim("Retries wait for ten minutes."))
    assert changes() == ["wording-changed", "file-changed limit", "file-changed"]


def test_a_retired_decision(site, since):
    site.page("adr/0001-one", "\n## Status\n\nAccepted\n", BASE)
    site.page("b", NEEDS)
    changes = since()
    site.replace("adr/0001-one.md", "Accepted", "Deprecated")
    assert changes() == [
        "risk-added file host",
        "risk-added b",
        "standing-changed host",
        "status-changed adr/0001-one",
    ]
