import json
import shutil

import myst_parser
import pytest

from sphinx_evidence.claims.decisions.log import decision_log
from sphinx_evidence.claims.decisions.read import read_decision
from tests.site import SHARED, claim, directive, quoted
from tests.sphinxext.rebuilds import same_as_clean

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
        ("# T\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated\n", "Accepted", False),
        ("# T\n\nStatus: [ ] Proposed / [ ] Accepted / [x] Rejected\n", "Rejected", True),
        ("# T\n\n## Status\n\n- Proposed\n- Accepted\n- Deprecated\n", "Proposed", False),
        ("# T\n\n## Status\n\nAccepted\n\nSuperseded by none\n", "Accepted", False),
        ("# T\n\n- Status: accepted\n- Superseded by: [ADR-XXXX]\n", "accepted", False),
        ("# T\n\n- Superseded by:\n- Status: accepted\n- Deciders: team 2\n", "accepted", False),
        ("# T\n\n## Status\n\nAccepted. The scripts are being\nreplaced by charts.\n", "Accepted", False),
        ("# T\n\n## Context\n\n## Options\n\n### Mongo\n\n#### Status\n\nRejected\n", "", False),
        ("# T\n\n## Context\n\n## Decision\n\n## Status\n\nRejected\n", "Rejected", True),
        ("# T\n\nStatus: Rejected as not needed\n", "Rejected as not needed", True),
        ("# T\n\nStatus: Accepted, deprecated 2023-04-01\n", "deprecated", True),
        ("# T\n\nStatus: Accepted → Deprecated\n", "Deprecated", True),
        ("# T\n\n## Status\n\nThis decision has been superseded.\n", "superseded", True),
        ("# T\n\n## Status\n\nRejected 2020-01-01\n\nAccepted 2021-02-01\n", "Accepted", False),
        ("# T\n\n## Status\n\n- 2021-02-01 Accepted\n- 2020-01-01 Rejected\n", "Accepted", False),
        ("# T\n\n|Date|Status|\n|-|-|\n|2020-01-01|Accepted|\n|2021-01-01|Deprecated|\n", "Deprecated", True),
        ("# T\n\n**Date:** 2025-03-26 | **Status:** Deprecated | **Review:** soon\n", "Deprecated", True),
        ("# T\n\n**Status**\n\nRejected\n", "Rejected", True),
        ('---\n"status": "deprecated"\nother:\n  status: accepted\n---\n# T\n', "deprecated", True),
        ("T\n===\n\nStatus\n   Rejected\n", "Rejected", True),
        ("T\n===\n\n.. admonition:: Status\n\n   Rejected\n", "Rejected", True),
        ("# T\n\n## Status\n\nAccepted\n\n% Superseded by ADR-2\n", "Accepted", False),
        ("# T\n\n```{note}\n% Status: rejected\n```\n", "", False),
        ("T\n===\n\n- .. Status: rejected\n", "", False),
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
        "# T\n\n```{warning}\nSuperseded by [ADR-2](0002-new.md)\n```\n",
        "# T\n\n> **Note:** This ADR is superseded by [ADR-2](0002-new.md).\n",
        "# T\n\nStatus: Superseded, see [the new one][n]\n\n[n]: 0002-new.md\n",
        "# T\n\nStatus: Superseded by [2](0002-new.md). See also [3](0003-other.md).\n",
        "# T\n\nStatus: Superseded by [renumbered](0003-new.html)\n",
        "---\nsuperseded_by:\n- 0002-new.md\nowner: team 3\n---\n# T\n",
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
        ("## Status\n\nAccepted, pending a security review\n\nSupersedes ADR-1\n", False),
        ("## Status\n\nApproved (not yet, awaiting a vote)\n\nSupersedes ADR-1\n", False),
        ("State: Proposed\n\nSupersedes ADR-1\n", False),
        ("State: Accepted\n\nSupersedes ADR-1\n", True),
        ("- Status: accepted\n\n## Links\n\n* Supersedes [ADR-0001](0001-old.md)\n", True),
        ("## Status\n\nAccepted\n\nSupersedes:\n\n- [9](0009-gone.md)\n- [1](0001-old.md)\n", True),
        ("## Status\n\nAccepted\n\nSupersedes ADR-9 and ADR-1\n", True),
        ("## Status\n\nProposed 2020-01-01\n\nAccepted 2020-02-01\n\nSupersedes 0001\n", True),
        ("## Status\n\nAccepted\n\nSupersedes ADR-9, and builds on [1](0001-old.md).\n", False),
        ("## Status\n\nAccepted\n\nSupersedes the retry section of [1](0001-old.md).\n", False),
        ("## Status\n\nAccepted\n\nReplaces 1 cron job with a worker.\n", False),
        ("## Status\n\nIn discussion\n\nSupersedes ADR-1\n", False),
        (":::{claim} Words.\n:supersedes: adr1-latency\n:::\n", False),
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


def test_a_claims_own_option_retires_no_record():
    assert not log(_0001_old=NEW, _0002_new="T\n===\n\n.. claim:: S.\n   :supersedes: adr1-x\n")[
        "0001-old"
    ].retired


def test_records_with_folders_of_their_own_or_odd_titles_are_found():
    texts = {
        "adr/use-pg/index": "# Use it\n\nStatus: accepted\n",
        "adr/0017-theme": "# [Design Guideline]\n\n* Status: accepted\n* Date accepted: 2020-01-02\n",
        "adr/ODH-ADR-0000-template": "# A template\n\nStatus: approved\n",
        "tutorial/01-install": "# Install\n\n## Context managers\n",
    }
    found = decision_log({name: read_decision(text, markdown=True) for name, text in texts.items()})
    assert {name: str(record.date) for name, record in found.items()} == {
        "adr/0017-theme": "2020-01-02",
        "adr/use-pg/index": "None",
    }


@pytest.mark.parametrize(
    ("stub", "text"),
    [("0001-a.md", "```{include} ../real.inc\n```\n"), ("0001-a.rst", ".. include:: ../real.inc\n")],
)
def test_a_page_that_only_includes_its_record(site, stub, text):
    site.write("real.inc", "Old\n===\n\nStatus\n------\n\nDeprecated\n")
    site.write(f"adr/{stub}", text)
    assert [record["status"] for record in site.build("dummy").data["decisions"]] == ["deprecated"]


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
    # That project really has two records numbered 46.
    assert built.findings == [("semantic-kernel/0046-java-repository-separation.md", 1, "duplicate-number")]
    others = [line for line in built.log.splitlines() if "duplicate-number" not in line]
    assert (built.status, others) == (0, plain.log.splitlines())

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


def test_a_title_of_two_letters_is_still_the_title():
    assert read_decision("Go\n==\n\nStatus\n------\n\nAccepted\n", markdown=False).status == "Accepted"


DEPRECATED = "# T\n\nStatus: deprecated\n"
WHOLE = "\n## Context\n\n## Decision\n"


@pytest.mark.parametrize(
    ("page", "text", "retired"),
    [
        ("02-v1-api", DEPRECATED, False),
        ("02-v1-api", DEPRECATED + "\n## Context\n", False),
        ("decision-engine/v1", DEPRECATED, False),
        ("log/02-v1-api", DEPRECATED, False),
        ("log/0002-queue", DEPRECATED, True),
        ("design-decisions/queue", DEPRECATED, True),
        ("loan-decisions/v1", DEPRECATED + "\n## Decision\n", False),
        ("api/decisions/v1", DEPRECATED, False),
        ("decisions/0004-queue", DEPRECATED, True),
        ("decisions/queue", DEPRECATED + "\n## Context\n", True),
        ("adr-reporting/forms", DEPRECATED, False),
        ("hotel/adr-report", DEPRECATED, False),
        ("freight/adr-2023-classes", DEPRECATED, False),
        ("rates", DEPRECATED.replace("# T", "# ADR and occupancy"), False),
        ("notes/adr-7", DEPRECATED, True),
        ("queue", DEPRECATED.replace("# T", "# ADR 7: T"), True),
        ("queue", DEPRECATED + WHOLE, True),
    ],
)
def test_only_a_sure_record_is_retired(page, text, retired):
    texts = {page: text, "log/0001-first": NEW + WHOLE}
    texts = {name: read_decision(text, markdown=True) for name, text in texts.items()}
    assert decision_log(texts)[page].retired == retired
    assert decision_log(texts, [page])[page].retired


def test_a_guessed_record_retires_no_other():
    texts = {"adr/0001-old": NEW, "guide/02-api": f"{NEW}\nSupersedes ADR-1\n"}
    found = decision_log({name: read_decision(text, markdown=True) for name, text in texts.items()})
    assert not found["adr/0001-old"].retired


@pytest.mark.parametrize(
    ("status", "counts"),
    [
        *[(s, True) for s in ("Adopted", "✅ Approved", "Accepted and implemented", "Accepted with changes")],
        *[(s, True) for s in ("Deprecated", "Superseded by ADR-9", "Partly superseded")],
        *[(s, False) for s in ("Proposed", "Provisional", "Idea", "Not accepted", "Approved for discussion")],
        *[
            (s, False)
            for s in ("Rejected", "Accepted | Rejected | Deprecated", "Proposed\n\nReplaced by ADR-9")
        ],
    ],
)
@pytest.mark.parametrize(
    ("old", "remark"),
    [("Accepted", "Supersedes ADR-1"), ("Superseded by ADR-2", ""), ("Superseded", "Supersedes ADR-1")],
)
def test_only_an_accepted_record_retires_another(status, counts, old, remark):
    found = log(
        _0001_old=f"# 1. Old\n\n## Status\n\n{old}\n",
        _0002_new=f"# 2. New\n\n## Status\n\n{status}\n\n{remark}\n",
    )["0001-old"]
    assert (found.retired, found.superseded_by) == (counts, ["adr/0002-new"] * counts)


@pytest.mark.parametrize(("old", "retired"), [("# 1. Old\n", True), (NEW, False)])
def test_no_status_means_accepted_only_where_no_record_says_accepted(old, retired):
    assert log(_0001_old=old, _0002_new="# 2. New\n\nSupersedes ADR-1\n")["0001-old"].retired == retired


def test_a_claim_supersedes_only_once_its_record_is_accepted(site):
    site.page("limits", quoted(id="old", excerpt="Words that the notes never had."))
    site.page("adr/0002-more", "\nStatus: trial\n", claim(id="new", supersedes="old"))
    built = site.build()
    assert (built.rules, built.claims["old"]["flags"]) == (["quote-changed"], [])
    assert built.text("limits", ".evidence-links").startswith("would be superseded by")
    site.replace("adr/0002-more.md", "trial", "decided")
    built = same_as_clean(site)
    assert (built.rules, built.claims["old"]["flags"]) == ([], ["superseded"])
