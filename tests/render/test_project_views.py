import csv
import io
import json
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.site import REPOSITORY, a_map, claim, directive, quoted


@pytest.fixture
def project(site):
    site.page(
        "api",
        quoted("One.", id="one", tags="limits api", category="Vendor"),
        claim("Two.", id="two", tags="api"),
    )
    site.page(
        "adr/0001-x",
        "\nStatus: accepted\n",
        claim("Three.", id="three", depends_on="two", category="own view"),
    )
    site.page(
        "adr/0002-y",
        claim("Four.", id="four", contradicts="two"),
        claim("Five.", id="five", qualifies="three"),
    )
    return site


@pytest.mark.parametrize(
    ("filters", "shown"),
    [
        ({}, "Three. Four. Five. One. Two."),
        ({"page": "adr/*"}, "Three. Four. Five."),
        ({"page": "adr/0001-x.md, api"}, "Three. One. Two."),
        ({"page": "./adr"}, "Three. Four. Five."),
        ({"tag": "limits"}, "One."),
        ({"tag": "api", "rating": "disputed, fabrication risk"}, "Two."),
        ({"category": "vendor, own view"}, "Three. One."),
        ({"flag": "at-risk"}, "Three."),
        ({"tag": "nothing"}, ""),
    ],
)
def test_claim_table_filters(project, filters, shown):
    project.page("t", directive("claim-table", **filters))
    assert project.build().text("t", ".evidence-claims td:first-child a") == shown


@pytest.mark.parametrize(
    ("argument", "options", "count"), [("four", {"depth": 1}, 2), ("four", {}, 3), ("", {}, 4)]
)
def test_claim_graph_reach(project, argument, options, count):
    project.page("g", directive("claim-graph", argument, **options))
    dom = project.build().dom("g")
    assert (len(dom.css(".evidence-node")), len(dom.css(".evidence-edge"))) == (count, count - 1)
    assert dom.css(".evidence-notice")


def test_the_summary_leads_with_trouble_and_the_log_shows_health(project):
    project.page("s", directive("evidence-summary"), directive("decision-log"))
    built = project.build()
    assert built.texts("s", ".evidence-summary .evidence-alert > p") == [
        "Fallen (1)",
        "At risk (1)",
        "Pages at risk (2)",
    ]
    assert built.texts("s", ".evidence-decisions tbody tr") == [
        "Page adr/0001-x Accepted – at risk 1 unverified",
        "Page adr/0002-y not stated – 2 unverified",
    ]


def test_the_badge_gives_the_worst_news(project):
    def badge():
        return ElementTree.fromstring(project.build().read("evidence-badge.svg")).get("aria-label")

    assert badge() == "evidence: 1 fallen, 1 at risk"
    project.replace("adr/0002-y.md", "contradicts: two", "supports: two")
    assert badge() == "evidence: 1 of 5 verified"
    project.replace("adr/0002-y.md", "supports: two", "supports: six")
    assert badge() == "evidence: 1 error"


def test_exports_meet_their_schema(site):
    site.copy_example()
    site.write("bad.json", a_map(nodes=[]))
    site.page("extra", directive("evidence-map", "bad.json"), claim("No id."))
    built = site.build()
    schema = json.loads((REPOSITORY / "sphinx_evidence/schemas/evidence.schema.json").read_text())
    jsonschema.validate(built.data, schema)
    for kind in ("claim", "decision", "map"):  # the schema also describes every key that is written
        assert {key for item in built.data[f"{kind}s"] for key in item} == schema["$defs"][kind][
            "properties"
        ].keys()
    assert str(site.source) not in built.read("evidence.json")
    rows = list(csv.DictReader(io.StringIO(built.read("evidence.csv").removeprefix("\ufeff"))))
    assert [(row["id"] or None, row["rating"]) for row in rows] == [
        (c["id"], c["rating"]) for c in built.data["claims"]
    ]


def test_a_page_glob_may_hold_a_space_and_must_match_something(site):
    """@evidence docs/rules/claims.md#unknown-page Only the glob that matches nothing is reported."""
    site.page("Design Notes/a", claim("One."))
    site.page("t", directive("claim-table", page="Design Notes/*, desing/*"))
    built = site.build()
    assert built.texts("t", ".evidence-claims td:first-child a") == ["One."]
    assert built.findings == [("t.md", 3, "unknown-page")]
