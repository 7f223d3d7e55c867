import json
import shutil

import myst_parser
import pytest

from sphinx_evidence.claims.decision_log import decision_log
from sphinx_evidence.claims.decisions import read_decision
from tests.site import SHARED, directive

NEW = "# 2. New\n\n## Status\n\nAccepted\n"


def log(**files):
    """``_0001_old`` stands for ``adr/0001-old``."""
    texts = {
        "adr/" + name.strip("_").replace("_", "-"): read_decision(text, markdown="\n===" not in text)
        for name, text in files.items()
    }
    return {page.removeprefix("adr/"): decision for page, decision in decision_log(texts).items()}


@pytest.mark.parametrize(
    ("text", "status", "retired"),
    [
        ("# T\n\n- Status: accepted\n- Date: 2020-01-02\n", "accepted", False),
        ("# T\n\n* **Status:** ✅ Accepted <!-- optional -->\n", "Accepted", False),
        ("# T\n\n**Status**: :x: Rejected\n", "Rejected", True),
        ("# T\n\n## 🚦 Status\n\n⚠️ **DEPRECATED** (2021-03-04)\n", "DEPRECATED", True),
        ("# T\n\n## Status: Accepted\n", "Accepted", False),
        ("# T\n\n## Status\n\nDepreciated\n", "Depreciated", True),
        ("# T\n\n## Status\n\nAcepted\n", "Acepted", False),
        ("# T\n\n## Status\n\nObsolete-ish\n", "Obsolete-ish", False),
        ("# T\n\n## Status\n\n2019-05-06 Accepted\n", "Accepted", False),
        ("# T\n\n## Status\n\nAccepted on 6 May 2019 by the board.\n", "Accepted", False),
        ("# T\n\n## Status\n\n~~Accepted~~ Deprecated\n", "Deprecated", True),
        ("# T\n\n## Status\n\nAccepted\n\nDeprecated on 2021-01-01\n", "Deprecated", True),
        ("# T\n\n## Status\n\nAccepted\n\nRejected alternatives are listed below.\n", "Accepted", False),
        ("# T\n\n## Status\n\nAccepted\n\nAmended by [2](0002-new.md)\n", "Accepted", False),
        ("# T\n\n## Status\n\nPartially superseded by [2](0002-new.md)\n", "Partially superseded", False),
        ("# T\n\n## Status\n\nSuperseded in part by ADR-2\n", "Superseded in part", False),
        ("# T\n\n## Status\n\nAccepted, to be superseded by ADR-2\n", "Accepted", False),
        (
            "# T\n\n## Status\n\nProposed | Accepted | Superseded by X\n",
            "Proposed | Accepted | Superseded by X",
            False,
        ),
        ("# T\n\n| Status | Date |\n|---|---|\n| Rejected | 2020-01-02 |\n", "Rejected", True),
        ("# T\n\n| | |\n|---|---|\n| **Status** | Draft |\n", "Draft", False),
        ("---\r\nStatus: 'deprecated' # old\r\n---\r\n# T\r\n", "deprecated", True),
        ("\ufeff---\nstatus: { accepted }\n---\n# T\n", "accepted", False),
        ("# T\n\n```yaml\nstatus: rejected\n```\n\n<!--\nStatus: rejected\n-->\n", "", False),
        ("# T\n\n## Context\n\nStatus: rejected is what the API returns.\n", "", False),
        ("T\n===\n\n:Status: Rejected\n", "Rejected", True),
        ("T\n===\n\n.. list-table::\n\n   * - Status\n     - Deprecated\n", "Deprecated", True),
        (
            "T\n===\n\nStatus\n------\n\n.. Rejected, if ever\n\n**Accepted** *2023-06-09*\n",
            "Accepted",
            False,
        ),
        ("T\n===\n\nAn example::\n\n   Status: rejected\n", "", False),
    ],
)
def test_status(text, status, retired):
    found = log(_0001_old=text, _0002_new=NEW)["0001-old"]
    assert (found.status, found.retired, found.superseded_by) == (status, retired, [])


@pytest.mark.parametrize(
    "old",
    [
        "# T\n\n## Status\n\nSuperseded by [2. New](0002-new.md)\n",
        "# T\n\n## Status\n\nSuperceded by [New](./0002-new.md#context)\n",
        "# T\n\n## Status\n\nSuperseded by\n[New](https://example.org/blob/main/adr/0002-new.md)\n",
        "# T\n\n## Status\n\nAccepted\n\nSuperseded by ADR-0002\n",
        "# T\n\n## Status\n\nAccepted (superseded by ADR 2 on 2020-03-01)\n",
        "# T\n\n## Status\n\n- **Superseded** by [ADR-2][next]\n",
        "# T\n\n## Status\n\nSuperseded on 2020-03-01 by 0002\n",
        "# T\n\n## Status\n\nReplaced by {doc}`0002-new`\n",
        "# T\n\n- Status: accepted\n- Superseded by: 2\n",
        '---\nstatus: "superseded by [ADR-0002](0002-new.md)"\n---\n# T\n',
        "---\nstatus: superseded\nsuperseded_by:\n  - 0002-new.md\n---\n# T\n",
        "T\n===\n\nStatus\n------\n\n**Superseded** by :doc:`the new one <0002-new>`\n",
        "T\n===\n\nStatus\n------\n\nSuperseded by :ref:`Newer`\n",
    ],
)
def test_a_record_names_its_successor(old):
    found = log(_0001_old=old, _0002_new=f"(newer)=\n{NEW}", _0003_other=NEW)["0001-old"]
    assert (found.retired_as, found.superseded_by) == ("superseded", ["adr/0002-new"])


@pytest.mark.parametrize(
    ("new", "retires"),
    [
        ("## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)\n", True),
        ("## Status\n\nSupercedes ADR-1\n\nAccepted\n", True),
        ("## Status\n\nAccepted, supersedes ADR-0001\n", True),
        ("- Status: accepted\n\n## Links\n\n* Supersedes [ADR-0001](0001-old.md)\n", True),
        ("## Status\n\nProposed\n\nSupersedes ADR-1\n", False),
        ("## Status\n\nRejected\n\nSupersedes ADR-1\n", False),
        ("## Status\n\nAccepted\n\nPartially supersedes ADR-1\n", False),
        ("## Status\n\nAccepted\n\nSupersedes parts of ADR-1\n", False),
        ("## Status\n\nAccepted\n\nSupersedes ADR-1 in part\n", False),
        ("## Status\n\nAccepted\n\nAmends [1](0001-old.md)\n", False),
        ("Replaces 1 server with three.\n\n## Status\n\nAccepted\n", False),
        ("- Status: accepted\n- Supersedes: none\n", False),
    ],
)
def test_supersession_stated_only_by_the_newer_record(new, retires):
    found = log(_0001_old=NEW, _0002_new=f"# 2. New\n\n{new}")
    assert (found["0001-old"].retired, found["0001-old"].superseded_by) == (
        retires,
        ["adr/0002-new"] * retires,
    )


@pytest.mark.parametrize(("words", "successors"), [("ADR-2", []), ("ADR-2 Use Kafka", ["adr/0002-kafka"])])
def test_a_number_used_twice_is_never_guessed(words, successors):
    found = log(
        _0001_old=f"# T\n\nStatus: Superseded by {words}\n",
        _0002_kafka="# Use Kafka\n",
        _0002_go="# Use Go\n",
    )
    assert (found["0001-old"].retired, found["0001-old"].superseded_by) == (True, successors)


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("2023-11-8", "2023-11-08"),
        ("Sept. 20, 2024", "2024-09-20"),
        ("3rd March 2021", "2021-03-03"),
        ("25/12/2020", "2020-12-25"),
        ("12/25/2020", "2020-12-25"),
        ("01/02/2024", "None"),
        ("2024-023-2706", "None"),
        ("2023-02-30", "None"),
    ],
)
def test_date(written, day):
    assert str(read_decision(f"# T\n\nDate: {written}\n", markdown=True).date) == day


def test_templates_indexes_and_ordinary_pages_are_not_records():
    pages = [
        "adr/0000-template",
        "adr/adr-template",
        "adr/index",
        "adr/README",
        "guide/01-intro",
        "blog/2024-01-01-hi",
    ]
    texts = {page: read_decision("# T\n", markdown=True) for page in [*pages, "adr/0007-use-a-template"]}
    assert list(decision_log(texts)) == ["adr/0007-use-a-template"]
    assert list(decision_log(texts, ["guide"])) == ["guide/01-intro"]


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
@pytest.mark.skipif(myst_parser.__version__.startswith("4."), reason="MyST 4 itself crashes on one of them")
def test_real_records_give_the_right_log_and_no_new_warning(site):
    real = SHARED / "real/adr"
    for file in (*real.glob("*/*.md"), *real.glob("*/*.rst")):
        (site.source / file.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(file, site.source / file.relative_to(real))
    site.page("log")
    site.replace("conf.py", ', "sphinx_evidence"', "")
    plain = site.build(clean=True)
    site.replace("conf.py", '"myst_parser"', '"myst_parser", "sphinx_evidence"')
    site.page("log", directive("decision-log"))
    built = site.build(clean=True)
    assert (built.status, built.log) == (0, plain.log)

    def row(page, record, successor):
        return page, record["title"], record["status"], record["date"], successor

    expected = [
        row(r["path"].rpartition(".")[0], r, (r["superseded_by"] or "").rpartition(".")[0])
        for r in json.loads((real / "expected.json").read_text())
    ]
    found = [
        row(r["page"], r, "".join(r["superseded_by"]).rpartition("/")[2]) for r in built.data["decisions"]
    ]
    assert sorted(found) == sorted(expected)
    assert len(built.dom("log").css(".evidence-decisions tbody tr")) == len(expected)
