"""``decision new`` and ``decision list``."""

import json

import pytest

from tests.command import run

BODY = "\n## Context\n\nOld words.\n\n### Detail\n\n## Decision\n\nSo.\n"
RST = ".. _ADR-7:\n\n7. Old\n######\n\nStatus\n******\n\n**Accepted** (2020-01-02)\n\nContext\n*******\n\n"
RST += "Old words.\n"


@pytest.mark.parametrize(
    ("old", "text", "new", "title", "mark"),
    [
        (
            "0007-old.md",
            "# 7. Old\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n" + BODY,
            "0008-use-a-queue.md",
            "8. Use a queue",
            "## Status\n\nSuperseded by [8. Use a queue](0008-use-a-queue.md)\n",
        ),
        (
            "adr_007_old.md",
            "# ADR-007: Old\r\n\r\n* Status: accepted\r\n" + BODY.replace("\n", "\r\n"),
            "adr_008_use_a_queue.md",
            "ADR-008: Use a queue",
            "* Status: superseded by [ADR-008: Use a queue](adr_008_use_a_queue.md)\r\n",
        ),
        (
            "0007-old.md",
            "---\nstatus: accepted\nby: us\n---\n# Old\n" + BODY,
            "0008-use-a-queue.md",
            "Use a queue",
            "status: superseded by [ADR-8](0008-use-a-queue.md)\nby: us",
        ),
        (
            "0007-old.md",
            "# Old\n" + BODY,
            "0008-use-a-queue.md",
            "Use a queue",
            "# Old\n\nStatus: Superseded by",
        ),
        (
            "0007-old.rst",
            RST,
            "0008-use-a-queue.rst",
            "8. Use a queue",
            "(2020-01-02)\n\nSuperseded by :doc:`0008-use-a-queue`\n",
        ),
    ],
)
def test_a_new_record_follows_the_folder(site, monkeypatch, old, text, new, title, mark):
    monkeypatch.chdir(site.source)
    site.write("index.md", f"# Home\n\n```{{toctree}}\nadr/{old.partition('.')[0]}\n```\n")
    older = site.write(f"adr/{old}", text.encode())
    assert run("decision", "new", "Use a queue", "--supersedes", "7").exit_code == 0
    assert mark in older.read_bytes().decode()
    written = (site.source / "adr" / new).read_text()
    assert ("Context" in written, "Old words" in written, "Detail" in written) == (True, False, False)
    built = site.build(strict=True)
    first, second = built.data["decisions"]
    assert (built.log, second["title"], second["status"]) == ("", title, "accepted")
    assert (first["retired"], first["superseded_by"]) == (True, [second["page"]])


def test_a_template_an_empty_folder_and_a_number_that_is_not_there(site):
    folder = site.source / "adr"
    run("decision", "new", "First", "--dir", folder)
    assert "## Status\n\nProposed\n" in (folder / "0001-first.md").read_text()
    site.write("adr/template.md", "# {title}\n\n* Status: {proposed | accepted}\n\n## Costs\n\n{Say them.}\n")
    assert run("decision", "new", "Second", "--dir", folder, "--supersedes", "9").exit_code == 2
    run("decision", "new", "Second", "--dir", folder)
    assert (
        folder / "0002-second.md"
    ).read_text() == "# 2. Second\n\n* Status: Proposed\n\n## Costs\n\n{Say them.}\n"


@pytest.mark.parametrize(
    ("older", "newer", "key"),
    [
        ("Accepted\n\nAmended by ADR 2", "Accepted", "amended_by"),
        ("Accepted", "Accepted\n\nAmends [1](0001-a.md)", "amended_by"),
        ("Partly superseded by ADR 2", "Accepted", "partly_superseded_by"),
        ("Superseded in part by ADR 2", "Accepted", "partly_superseded_by"),
        ("Accepted", "Accepted\n\nPartially supersedes ADR 1", "partly_superseded_by"),
        ("Accepted", "Proposed\n\nAmends ADR 1", None),
        ("Accepted\n\nThis may be amended by ADR 2", "Accepted", None),
    ],
)
def test_revisions_leave_a_record_live_and_are_listed(site, older, newer, key):
    site.write("adr/0001-a.md", f"# 1. A\n\n## Status\n\n{older}\n{BODY}")
    site.write("adr/0002-b.md", f"# 2. B\n\n## Status\n\n{newer}\n{BODY}")
    first = json.loads(run("decision", "list", site.source, "--json").stdout)["decisions"][0]
    assert {name: pages for name, pages in first.items() if name.endswith("_by") and pages} == (
        {key: ["adr/0002-b"]} if key else {}
    )
    assert (first["retired"], first["evidence"]) == (False, "no claims")


@pytest.mark.parametrize(
    ("head", "kept"),
    [
        ("# 1. A\n\n| Status | Date |\n|---|---|\n| Accepted | 2024-01-01 |\n", "| Status | Date |\n"),
        ("# 1. A\n\n## Status\n\n- [ ] Proposed\n- [x] Accepted\n", "- [ ] Proposed\n- [x] Accepted\n"),
        ("---\nstatus: accepted # vote 5-2\n---\n# 1. A\n", " # vote 5-2\n"),
        ("# 1. A\n\n- Status: accepted <!-- ticket 45 -->\n", " <!-- ticket 45 -->\n"),
        ("# 1. A\n\n## Status\n\nAccepted <!-- ticket 45 -->\n", " <!-- ticket 45 -->\n"),
    ],
)
def test_superseding_a_record_overwrites_only_its_status(site, monkeypatch, head, kept):
    monkeypatch.chdir(site.source)
    older = site.write("adr/0001-a.md", head + BODY)
    assert run("decision", "new", "Use B", "--supersedes", "1").exit_code == 0
    assert kept in older.read_text()
    assert [each["retired"] for each in site.build().data["decisions"]] == [True, False]
