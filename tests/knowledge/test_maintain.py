import json
import re

import pytest

PROBLEMS = "components/problems/INDEX.md"


def component(code, title, related="", more=""):
    head = f"code: {code}\ntitle: {title}\nsources: [https://example.org]\n{more}"
    return f"---\n{head}---\n\n## Related\n\n{related}\n"


def row_of(kb):
    return next(line for line in kb.text(PROBLEMS).splitlines(keepends=True) if "PR-00001" in line)


FAULTS = {
    "placeholder": lambda kb: kb.replace(PROBLEMS, row_of(kb), row_of(kb) + "\n*No problems yet.*\n"),
    "placeholder row": lambda kb: kb.replace(
        PROBLEMS, row_of(kb), "| *No problems yet.* | | |\n" + row_of(kb)
    ),
    "after the footer": lambda kb: kb.write(PROBLEMS, kb.text(PROBLEMS).replace(row_of(kb), "") + row_of(kb)),
    "lost header": lambda kb: kb.write(PROBLEMS, re.sub(r"\| PROBLEM ID.*\n.*\n", "", kb.text(PROBLEMS))),
    "lost first line": lambda kb: kb.write(PROBLEMS, re.sub(r"\| PROBLEM ID.*\n", "", kb.text(PROBLEMS))),
    "duplicate row": lambda kb: kb.replace(PROBLEMS, row_of(kb), row_of(kb) * 2),
    "missing row": lambda kb: kb.replace(PROBLEMS, row_of(kb), ""),
    "old title": lambda kb: kb.replace(PROBLEMS, "Imports are slow", "Old"),
    "no index": lambda kb: (kb.root / PROBLEMS).unlink(),
    "count": lambda kb: kb.replace("INDEX.md", "| Arguments | 2", "| Arguments | 1"),
    "main header": lambda kb: kb.write("INDEX.md", re.sub(r"\| Type.*\n.*\n", "", kb.text("INDEX.md"))),
    "counter": lambda kb: kb.replace("metadata/next-ids.json", '"AR": 3', '"AR": 2'),
    "total": lambda kb: kb.replace("metadata/index.json", '"total_components": 6', '"total_components": 2'),
    "no taxonomy": lambda kb: (kb.root / "metadata/taxonomy.json").unlink(),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_fix_restores_the_indexes_and_a_second_run_changes_nothing(town, fault):
    """@evidence docs/rules/knowledge-base.md#kb-index Each fault is reported, then repaired."""
    sound = town.snapshot()
    FAULTS[fault](town)
    damaged = town.snapshot()
    assert "kb-index" in [item["rule"] for item in town("maintain", status=1)["findings"]]
    assert town.snapshot() == damaged
    town("maintain", "--fix")
    assert town.snapshot() == sound
    assert town("maintain", "--fix")["changed"] == []


def test_words_and_keys_of_the_author_survive_a_repair(kb):
    kb.write("components/problems/PR-00001-a.md", component("PR-00001", "A | B"))
    kb.write("components/problems/PR-00002-b.md", component("PR-00002", "Second"))
    index = "# Ours\r\n\r\nRead this first.\r\n\r\n| Term | Means |\r\n|---|---|\r\n| late | 5 min |\r\n"
    index += "\r\n---\r\n\r\n*Last updated: 2020-01-01*\r\n"
    kb.write(PROBLEMS, index + "| PR-00001 | A | B | My own words |\r\n| PR-00009 | Gone | x |\r\n")
    kb.write("connections/graph.md", "My drawing.\n")
    kb.write("README.md", "| Code | Type | Count |\n|---|---|---|\n| PR | Problems | 0 |\n")
    kb.write("metadata/index.json", '{\n\t"mine": [1], "components": {"PR-00001": {"owner": "x"}}}')
    kb.write("metadata/taxonomy.json", "{ half a file")
    kb("connect", "PR-1", "PR-2")
    assert kb("maintain", "--fix")["changed"] == []
    assert kb.text(PROBLEMS) == index.replace("2020-01-01", "2026-05-28").replace(
        "\r\n---\r\n",
        "\r\n| PROBLEM ID | PROBLEM TITLE | SHORT and MEANINGFUL DESCRIPTION |\r\n|---|---|---|\r\n"
        "| PR-00001 | A \\| B | My own words |\r\n| [PR-00002](PR-00002-b.md) | Second |  |\r\n\r\n---\r\n",
    )
    assert kb.text("connections/graph.md").startswith("My drawing.\n")
    assert "| PR | Problems | 2 |" in kb.text("README.md")
    data = json.loads(kb.text("metadata/index.json"))
    assert (data["mine"], data["components"]["PR-00001"]["owner"], data["total_components"]) == ([1], "x", 2)
    assert kb.text("metadata/taxonomy.json.damaged") == "{ half a file"
    assert kb.add("PR", "Next") == "PR-00010"


def test_a_duplicate_code_is_renumbered_with_the_references_that_mean_it(town):
    """@evidence docs/rules/knowledge-base.md#kb-duplicate-code
    The file that the index does not know gets a new code.
    """
    town.write(
        "components/problems/PR-00001-a-noise.md",
        component("PR-00001", "Noise", "- **Addressed by**: [SO-00002]"),
    )
    town.write(
        "components/solutions/SO-00002.md", component("SO-00002", "Walls", "- **Addresses**: [PR-00001]")
    )
    town.write(
        "components/ideas/ID-00001.md", component("ID-00001", "I", "- **Inspired by**: [PR-00001] Noise")
    )
    town.replace(PROBLEMS, row_of(town), f"{row_of(town)}| PR-00001 | Noise | {'Loud. ' * 40}|\n")
    assert town.rules("error") == ["kb-duplicate-code"]
    town("maintain", "--fix")
    assert "| Imports are slow | A nightly" in row_of(town)
    assert "| [PR-00002](PR-00002-a-noise.md) | Noise | Loud." in town.text(PROBLEMS)
    assert "code: PR-00002\n" in town.text("components/problems/PR-00002-a-noise.md")
    assert ["[PR-00002]" in town.text(code) for code in ("SO-00002", "ID-00001", "SO-00001")] == [
        True,
        True,
        False,
    ]
    assert (town.rules("error"), town("maintain", "--fix")["changed"]) == ([], [])


def test_a_broken_reference_is_mended_only_when_its_target_is_certain(town):
    """@evidence docs/rules/knowledge-base.md#kb-broken-reference
    By title and by path; a bare one stays an error.
    """
    path = f"../problems/{town.path('PR-00001').name}"
    lines = f"- **A**: [PR-00050] Imports are slow — why\n- **B**: [PR-00051]({path})\n- **C**: [PR-00052]"
    town.write(
        "components/ideas/ID-00001.md",
        component("ID-00001", "I", lines + "\n\n`[PR-00053]` [PR-54](https://example.org)"),
    )
    found = town("maintain", "--fix", status=1)["findings"]
    assert [(f["line"], f["message"]) for f in found if f["severity"] == "error"] == [
        (11, "no component has the code `PR-00052`")
    ]
    assert lines.replace("00050", "00001").replace("00051", "00001") in town.text("ID-00001")


def test_the_rest_is_only_reported(kb):
    """
    @evidence docs/rules/knowledge-base.md#kb-one-sided A table's label, but not the author's own.
    @evidence docs/rules/knowledge-base.md#kb-orphan A component with no link, unless that check is off.
    @evidence docs/rules/knowledge-base.md#kb-stale Older than the threshold, which can be set.
    @evidence docs/rules/knowledge-base.md#kb-source-missing A moderate type.
    @evidence docs/rules/knowledge-base.md#kb-unsourced A relaxed type.
    @evidence docs/rules/knowledge-base.md#kb-field A status that is not known.
    @evidence docs/rules/knowledge-base.md#kb-connections The maps, until they are rebuilt.
    """
    kb.add("PR", "Unsourced", source=None)
    kb.add("ID", "Alone", source=None)
    links = "- **Addresses**: [PR-1]\n- **Inspired by**: [PR-1]"
    kb.write("components/solutions/SO-00001.md", component("SO-00001", "S", links, "updated: 2026-01-01\n"))
    kb.write(
        "components/values/VA-00001.md", component("VA-00001", "V", "- **Mine**: [PR-1]", "status: Done\n")
    )
    assert "kb-connections" in kb.rules("info")
    texts = [kb.text(code) for code in ("PR-00001", "SO-00001", "VA-00001")]
    kb("maintain", "--fix")
    assert texts == [kb.text(code) for code in ("PR-00001", "SO-00001", "VA-00001")]
    assert (kb.rules("warning"), kb.rules("info")) == (
        ["kb-field", "kb-one-sided", "kb-source-missing"],
        ["kb-orphan", "kb-stale", "kb-unsourced"],
    )
    kb("maintain", "--fail-on", "kb-one-sided", status=1)
    kb.configure(
        "maintain: {check_orphans: false, stale_threshold_days: 200, auto_tag_missing_sources: true}"
    )
    kb("maintain", "--fix")
    assert (kb.rules("info"), "source-needed" in kb.text("PR-00001")) == (["kb-unsourced"], True)
    assert kb("connect", "SO-1")["suggestions"][0] | {"reason": ""} == {
        "from": "SO-00001",
        "relation": "addresses",
        "to": "PR-00001",
        "reason": "",
    }


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00\xd8",
        b"---\ntitle: a: b\n---\n",
        b"---\ncode: x",
        b"---\n- 1\n---\n",
        b"---\na: " + b"[" * 999 + b"\n---\n",
    ],
)
def test_one_broken_file_is_a_finding_and_the_rest_loads(town, content):
    """@evidence docs/rules/knowledge-base.md#kb-broken-file
    Links to it stay whole, and strays are passed over.
    """
    town.path("SO-00001").write_bytes(content)
    town.write("components/problems/audit-report.md", "# A report on [PR-00099]\n")
    town.write("components/.backup/PR-00001-old.md", town.text("PR-00001"))
    assert town.rules("error") == ["kb-broken-file"]
    assert town("query", "imports")["results"][0]["code"] == "PR-00001"
    town("maintain", "--fix", status=1)
    assert (
        town.path("SO-00001").read_bytes(),
        "Batch the import" in town.text("components/solutions/INDEX.md"),
    ) == (content, True)


@pytest.mark.parametrize("value", ["[]", "{a: [1]}", "12", "null", "[[1], {url: [2]}, null]", "true"])
def test_any_value_in_any_field_loads(kb, value):
    keys = ("type", "title", "status", "created", "updated", "confidence", "tags", "sources")
    kb.write(
        "components/ideas/ID-00001.md",
        "---\ncode: ID-00001\n" + "".join(f"{k}: {value}\n" for k in keys) + "---\n",
    )
    assert kb("maintain", "--fix")["components"] == 1
    assert kb("connect", kb.add("PR", "P"), "ID-1")["links"]


def test_an_index_in_an_old_encoding_keeps_its_bytes(town):
    town.write(PROBLEMS, b"Caf\xe9 notes\n\n" + town.text(PROBLEMS).encode())
    town.add("PR", "Another")
    saved = (town.root / PROBLEMS).read_bytes()
    assert (saved[:11], b"PR-00002" in saved, town.rules("error")) == (b"Caf\xe9 notes\n", True, [])


def test_other_tables_in_an_index_are_the_authors(town):
    own = "\n| Ticket ID | State |\n|---|---|\n| None | open |\n"
    own += "\n| First | Why |\n|---|---|\n| PR-00001 | urgent |\n"
    town.write(PROBLEMS, town.text(PROBLEMS) + own)
    effort = "\n| Work | Hours |\n|---|---|\n| Problems | 40 |\n"
    town.write("INDEX.md", town.text("INDEX.md") + effort)
    assert town("maintain", "--fix")["changed"] == []
    town.add("PR", "Another")
    assert (town.text(PROBLEMS).endswith(own), town.text("INDEX.md").endswith(effort)) == (True, True)
