"""Creating, adding and connecting, and that nothing is ever lost."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from sphinx_evidence.features.knowledge.taxonomy import RELATIONS, TYPES
from tests.command import run
from tests.site import quoted

HAND_WRITTEN = """\
---
# a comment
code: PR-007
type: problem
title: 'Buses: always late'
owner: {team: transit}   # ours
updated: "2025-01-01"
TAGS
SOURCES
---
Some   words,  oddly spaced.\t

## Summary
Buses run late.

```text
## Related
- **Addresses**: [SO-00099]
```

## Related

- **Inspired by**: [PR-007] myself

A closing remark.

## Notes
no final newline"""


def test_a_new_base_is_valid_and_has_the_layout(kb):
    assert kb.rules("error", "warning", "info") == []
    assert len(list(kb.root.glob("components/*/INDEX.md"))) == 19
    assert "| DATA SOURCE ID | DATA SOURCE TITLE | SHORT and" in kb.text("components/data-sources/INDEX.md")
    assert "| PERSON ID | PERSON NAME |" in kb.text("components/people/INDEX.md")
    assert "*No votes yet.*" in kb.text("components/votes/INDEX.md")
    assert json.loads(kb.text("metadata/next-ids.json")) == dict.fromkeys(TYPES, 1)
    assert json.loads(kb.text("metadata/taxonomy.json"))["component_types"]["PL"]["relationships"][
        "addresses"
    ] == ["PR", "GO"]
    assert run("kb", "create", "Town").exit_code == 2
    assert run("kb", "create", "../AI Safety").stdout == "substrate-ai-safety\n"


@pytest.mark.parametrize(
    "title", ["../x", "a | b", "true", "# 1: *x* [PR-00099] <b>\"'", "並行処理", "con", "x" * 300, "a\nb"]
)
def test_a_title_stays_a_title(kb, title):
    added = kb("add", "--type", "claims", "--title", title)
    path = kb.root / added["file"]
    assert path.parent == kb.root / "components/claims"
    assert re.fullmatch(r"CL-00001(-[a-z0-9-]{1,50})?\.md", path.name)
    assert yaml.safe_load(path.read_text("utf-8").split("---\n")[1])["title"] == title.replace("\n", " ")
    row = next(line for line in kb.text("components/claims/INDEX.md").splitlines() if "CL-00001" in line)
    assert len(re.findall(r"(?<!\\)\|", row)) == 4
    assert kb.rules() == []
    assert kb("match", "--title", title.replace("\n", " "))["matches"][0]["code"] == "CL-00001"


@pytest.mark.parametrize(
    ("naming", "names"), [("numeric", ["PR-00001", "PR-00002"]), ("slug", ["index-1", "index-2"])]
)
def test_naming_follows_the_settings(kb, naming, names):
    kb.configure(f"naming: {naming}\n  template_style: minimal")
    files = [kb("add", "--type", "PR", "--title", "Index", "--force")["file"] for _ in names]
    assert files == [f"components/problems/{name}.md" for name in names]
    assert "## Notes" not in kb.text(files[0])


def test_a_code_is_never_reused(kb):
    kb.path(kb.add("PR", "One")).unlink()
    kb.write("metadata/next-ids.json", '{"PR": 1, "SO": 40, "mine": true}')
    assert (kb.add("PR", "Two"), kb.add("SO", "Three")) == ("PR-00002", "SO-00040")
    kb.write("components/problems/PR-00017-broken.md", "---\n: [\n")
    assert kb.add("PR", "Four") == "PR-00018"
    assert json.loads(kb.text("metadata/next-ids.json"))["mine"] is True


def test_a_strict_type_or_a_duplicate_is_refused(kb):
    """
    @evidence docs/rules/knowledge-base.md#kb-duplicate The same title in other words' endings.
    @evidence docs/rules/knowledge-base.md#kb-source-required A fact with no source.
    """
    kb.add("PR", "The buses are running late")
    before = kb.snapshot()
    refused = [
        kb("add", "--type", kind, "--title", "Buses are running LATE!", status=1) for kind in ("PR", "FA")
    ]
    assert [each["findings"][0]["rule"] for each in refused] == ["kb-duplicate", "kb-source-required"]
    assert kb.snapshot() == before
    kb.configure("verification: {facts: relaxed, problems: strict}")
    kb.add("FA", "Now allowed", source=None)
    kb("add", "--type", "PR", "--title", "Now refused", status=1)
    kb.configure("verification: {facts: relaxed}\n  substrate_overrides: {town: {default_level: strict}}")
    assert kb.rules("error") == ["kb-source-required"]


def test_a_bad_setting_is_named_with_its_line(kb):
    kb.configure("naming: fancy")
    result = kb.run("query", "x")
    assert (result.exit_code, "config.yaml:4: `naming`" in result.stderr) == (2, True)


def test_a_base_is_found_by_name_with_no_home(kb, tmp_path, monkeypatch):
    kb.add("PR", "Late buses")
    (tmp_path / "evidence.toml").write_text('[substrate]\nbase-path = "src"\ndefault_substrate = "town"\n')
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    assert "PR-00001" in run("kb", "query", "buses").stdout
    assert "town" in run("kb", "query", "buses", "--substrate", "city").stderr


def test_every_relation_is_written_on_both_files(kb):
    for code in TYPES:
        for title in ("first", "second"):
            kb.add(code, f"{code} {title}")
    for relation in RELATIONS.values():
        start, end = next(
            (f"{a}-00001", f"{b}-00002") for a in TYPES for b in TYPES if a != b and relation.joins(a, b)
        )
        assert len(kb("connect", start, relation.name, end)["links"]) == 1
        assert f"- **{relation.label}**: [{end}]" in kb.text(start)
        assert f"- **{relation.inverse}**: [{start}]" in kb.text(end)
        assert kb("connect", end, relation.inverse, start)["changed"] == []
    assert kb.rules() == []
    assert kb.run("connect", "PE-1", "addresses", "PR-1").exit_code == 2
    assert kb.run("connect", "AR-1", "CL-1").exit_code == 2
    kb("connect", "PE-1", "PR-1", "--label", "Worried by", "--note", "see [PR-00099]")
    assert "- **Worried by**: [PR-00001] — see \\[PR-00099\\]" in kb.text("PE-00001")
    assert kb.rules() == []


def test_auto_connect_links_only_what_words_can_show(kb):
    kb.configure("auto_connect: true")
    kb.add("PR", "Slow nightly builds")
    kb.add("CL", "Caching helps")
    assert kb("add", "--type", "SO", "--title", "Cache the slow nightly builds")["links"] == [
        {"from": "SO-00001", "relation": "addresses", "to": "PR-00001"}
    ]
    assert kb("add", "--type", "AR", "--title", "Caching never helps")["links"][0]["relation"] == "related_to"


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
@pytest.mark.parametrize(
    ("tags", "sources"),
    [
        ("tags: [a, b]  # flow", 'sources: [{url: "https://a.example", mine: 1}]'),
        (
            "tags:\n- a\n- b\n# after",
            "sources:\n    - url: https://a.example\n      excerpt: >\n        Long\n        words.",
        ),
        ("tags:", "sources: []"),
        ("x: 1", "y: 2"),
    ],
)
def test_edits_only_add_to_a_hand_written_file(kb, encoding, newline, tags, sources):
    text = HAND_WRITTEN.replace("TAGS", tags).replace("SOURCES", sources).replace("\n", newline)
    kb.write("components/problems/PR-007-buses.md", text.encode(encoding))
    kb.add("SO", "Bus lanes")
    entry = {
        "key": "k",
        "type": "PR",
        "title": "x",
        "existing": "PR-7",
        "tags": ["c"],
        "sources": [{"url": "https://b.example"}],
    }
    kb(
        "apply",
        "-",
        input=json.dumps(
            {
                "version": 1,
                "components": [entry],
                "links": [{"from": "SO-1", "relation": "addresses", "to": "k"}],
            }
        ),
    )

    saved = kb.path("PR-007").read_bytes()
    after = saved.decode(encoding)
    assert after.encode(encoding) == saved
    rest = iter(after)
    assert all(character in rest for character in text.replace("2025-01-01", "").replace(" []", ""))
    assert after.count("\n") == after.count(newline)
    assert f"myself{newline}- **Addressed by**: [SO-00001]{newline}{newline}A closing" in after
    head = yaml.safe_load(after.split("---")[1])
    assert (head["tags"][-1], head["sources"][-1]["url"], head["updated"]) == (
        "c",
        "https://b.example",
        "2026-05-28",
    )
    assert kb.rules() == []


def test_a_dry_run_writes_nothing(town, tmp_path):
    town.write("INDEX.md", "")
    other = type(town)(tmp_path, "other")
    other.add("PR", "Another")
    town("plan", "Noise", "--out", tmp_path / "p.yaml")
    before = town.snapshot()
    for command in (
        ["add", "--type", "PR", "--title", "New"],
        ["connect", "PR-1", "CL-1"],
        ["maintain", "--fix"],
        ["merge", other.root],
        ["apply", tmp_path / "p.yaml"],
    ):
        assert "INDEX.md" in town(*command, "--dry-run")["changed"]
    for command in (
        ["plan", "Noise"],
        ["ingest", "notes.txt"],
        ["expand", "PR-1"],
        ["map", "CL-1"],
        ["statement", "PR-1"],
    ):
        town(*command, "--dry-run", "--out", town.root / "out.json")
    assert run("kb", "create", "third", "--dry-run").exit_code == 0
    assert (town.snapshot(), list(town.root.parent.glob("*third*"))) == (before, [])


def test_commands_at_once_never_give_out_one_code(kb):
    def add(number):
        command = ["kb", "add", "--json", "--type", "PR", "--title", f"Problem {number}"]
        return json.loads(subprocess.check_output([sys.executable, "-m", "sphinx_evidence", *command]))[
            "code"
        ]

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(add, range(6))) == [f"PR-0000{n}" for n in range(1, 7)]
    assert kb.rules("error") + [rule for rule in kb.rules() if rule == "kb-index"] == []


KILLED = """
import os, sys
from sphinx_evidence.cli import main
left, replace = int(sys.argv[1]), os.replace
def dying(*arguments):
    global left
    if (left := left - 1) < 0:
        os._exit(9)
    replace(*arguments)
os.replace = dying
main(["kb", "connect", "PR-1", "CL-1"])
"""


@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_killed_command_is_undone_or_finished(town, renames):
    before = town.snapshot()
    assert subprocess.run([sys.executable, "-c", KILLED, str(renames)], check=False).returncode == 9
    town("query", "anything")
    after = town.snapshot()
    assert (after == before) == (renames == 0)
    assert ("[CL-00001]" in town.text("PR-00001"), "[PR-00001]" in town.text("CL-00001")) == (
        renames > 0,
    ) * 2
    assert after.keys() == before.keys()


def test_an_edit_made_after_a_kill_is_not_overwritten(town, site):
    subprocess.run([sys.executable, "-c", KILLED, "1"], check=False)
    town.replace("PR-00001", "Staff wait", "People wait")
    site.configure(evidence_knowledge_base=town.root.name)
    assert site.build().rules == ["kb-missing"]
    result = town.run("query", "x")
    assert (
        result.exit_code,
        "was edited after" in result.stderr,
        "People wait" in town.text("PR-00001"),
    ) == (2, True, True)


def test_a_slug_is_never_taken_for_a_code(kb):
    kb.configure("naming: slug")
    assert (
        kb("add", "--type", "ID", "--title", "PR 55 is stuck")["file"]
        == "components/ideas/ID-00001-pr-55-is-stuck.md"
    )
    assert (kb.rules(), kb.add("PR", "Next")) == ([], "PR-00001")


def test_a_web_projects_components_are_not_taken_for_a_base(site, monkeypatch):
    (site.folder / "components/events").mkdir(parents=True)
    site.source.rename(site.folder / "docs")
    monkeypatch.chdir(site.folder)
    assert run("kb", "add", "--type", "PR", "--title", "T").exit_code == 2
    (site.folder / "docs/a.md").write_text("# A\n" + quoted(excerpt="Words that are not there."))
    assert run("verify", ".").exit_code == 1
