"""Coverage, exclusions, checklists and the options that tighten them."""

import pytest

from tests.obligations.support import SPEC, entry, function, side

FILE, RETRIES, BACKOFF, LIMITS = (f"docs/spec.md{a}" for a in ("", "#retries", "#backoff", "#limits"))
BOTH = ["h2", "h3"]


def cites(target):
    return f"@evidence {target} Why."


def excludes(target):
    return f"@evidenceExclude {target} Not here."


def check(repo, *hosts):
    """Each list of tags is a file with one function. Its first tag is on line 3."""
    for name, tags in zip("abc", hosts, strict=False):
        repo.write(f"src/{name}.py", function(name, *tags))
    return repo.check()


def test_an_unanswered_unit_is_named_with_the_tag_to_paste(repo):
    """@evidence docs/rules/obligations.md#unanswered-unit
    It gives the target, kind, title, place, name and tag.
    """
    repo.spec()
    result = check(repo, [cites(RETRIES)])
    assert (result.status, result.findings) == (1, [("docs/spec.md", 11, "unanswered-unit")])
    assert f"`{LIMITS}` (h2 “Limits”, docs/spec.md:11) for `spec`" in result.text
    assert f"Write `@evidence {LIMITS} <reason>`" in result.text
    assert check(repo, [cites(RETRIES)], [cites(LIMITS)]).status == 0


def test_each_pair_of_entry_and_reference_is_an_obligation_of_its_own(repo):
    repo.write("docs/spec.md", SPEC)
    repo.write("db/a.prisma", "model A {\n}")
    repo.write("t/t.py", function("t", cites(RETRIES)))
    spec = side("markdown", symbol="h2")
    repo.configure(entry("python", [spec, side("prisma")]), entry(side("python", files="t/*.py"), spec))
    result = check(repo, [cites(FILE)])
    assert result.findings == [("db/a.prisma", 1, "unanswered-unit"), ("docs/spec.md", 11, "unanswered-unit")]
    assert [result.states(n).get(LIMITS) for n in range(3)] == ["answered", None, "missing"]


def test_a_tag_covers_its_descendants_and_not_its_parent(repo):
    repo.spec(symbol=BOTH)
    assert check(repo, [cites(RETRIES), excludes(LIMITS)]).states() == {
        RETRIES: "answered",
        BACKOFF: "answered",
        LIMITS: "excluded",
    }
    assert check(repo, [cites(BACKOFF)]).states()[RETRIES] == "missing"
    assert check(repo, [excludes(RETRIES)]).states()[BACKOFF] == "excluded"


def test_an_unselected_ancestor_can_be_named_and_an_unselected_leaf_cannot(repo):
    repo.spec()
    assert check(repo, [cites("docs/spec.md#spec")]).findings == []
    result = check(repo, [cites(FILE), cites(BACKOFF)])
    assert (
        result.findings == [("src/a.py", 4, "unknown-target")] and f"did you mean `{RETRIES}`?" in result.text
    )


def test_citations_may_overlap_but_one_host_may_not_repeat_a_target(repo):
    """@evidence docs/rules/obligations.md#duplicate-tag
    Two spellings of one target on one host are a duplicate.
    """
    repo.spec()
    assert check(repo, [cites(FILE), cites(RETRIES)], [cites(RETRIES)]).findings == []
    assert check(repo, [cites(FILE), cites(f"./{FILE}")]).findings == [("src/a.py", 4, "duplicate-tag")]


@pytest.mark.parametrize("second", [RETRIES, BACKOFF])
def test_exclusions_may_not_overlap(repo, second):
    """@evidence docs/rules/obligations.md#overlapping-exclusion
    The same unit, or one inside it, on two hosts.
    """
    repo.spec(symbol=BOTH)
    result = check(repo, [excludes(RETRIES), excludes(LIMITS)], [excludes(second)])
    assert result.findings == [("src/b.py", 3, "overlapping-exclusion")] and "src/a.py:3" in result.text


@pytest.mark.parametrize(("cited", "excluded"), [(RETRIES, RETRIES), (RETRIES, BACKOFF), (BACKOFF, RETRIES)])
def test_an_exclusion_may_not_overlap_a_citation(repo, cited, excluded):
    """@evidence docs/rules/obligations.md#cited-and-excluded Either may be the wider one."""
    repo.spec(symbol=BOTH)
    result = check(repo, [cites(cited), cites(LIMITS)], [excludes(excluded)])
    assert result.findings == [("src/b.py", 3, "cited-and-excluded")]


@pytest.mark.parametrize(
    ("hosts", "file", "text", "rules"),
    [
        (side("python", symbol="class"), "src/a.py", 'class A: ...\nX = 1\n"""TAG"""', []),
        (side("python"), "src/a.py", '"""TAG"""\nclass A: ...', []),
        (
            side("typescript", symbol="function"),
            "src/a.ts",
            "export function f() {}\n/** TAG */\nexport let X",
            [],
        ),
        (side("prisma"), "db/a.prisma", "/// TAG\n\nmodel A {\n}", []),
        (
            side("markdown", files="a.md", symbol="h2"),
            "a.md",
            "# T\n<!-- TAG -->\n## A\n",
            ["misplaced-tag", "unanswered-unit", "unanswered-unit"],
        ),
    ],
)
def test_in_code_an_exclusion_may_sit_on_an_unselected_declaration(repo, hosts, file, text, rules):
    repo.spec(hosts)
    repo.write(file, text.replace("TAG", excludes(FILE)))
    assert repo.check().rules == rules


def test_no_evidence_exclude_refuses_and_leaves_the_unit_owed(repo):
    """@evidence docs/rules/obligations.md#refused-exclusion The exclusion is reported, and covers nothing."""
    repo.spec(no_evidence_exclude=True)
    result = check(repo, [cites(RETRIES), excludes(LIMITS)])
    assert result.findings == [("docs/spec.md", 11, "unanswered-unit"), ("src/a.py", 4, "refused-exclusion")]


def test_only_carriers_may_hold_exclusions(repo):
    repo.spec(side("python", evidence_exclude_carriers=["src/b.py"]))
    assert check(repo, [cites(RETRIES)], [excludes(LIMITS)]).findings == []
    assert check(repo, [excludes(LIMITS)], [cites(RETRIES)]).rules == ["unanswered-unit", "refused-exclusion"]
    repo.replace("evidence.toml", "src/b.py", "src/typo.py")
    assert check(repo, [cites(FILE)], []).findings == [("evidence.toml", 1, "invalid-config")]


def test_unique_evidence_allows_one_host_for_a_unit(repo):
    """@evidence docs/rules/obligations.md#shared-unit
    A second host is reported, also when it cites through a parent.
    """
    repo.spec(unique_evidence=True)
    assert check(repo, [cites(FILE), cites(RETRIES)], []).findings == []
    result = check(repo, [cites(RETRIES)], [cites(FILE)])
    assert result.findings == [("src/b.py", 3, "shared-unit")] and f"2 hosts cite `{RETRIES}`" in result.text


@pytest.mark.parametrize(
    ("tags", "count"),
    [([], 0), ([excludes(LIMITS)], 0), ([cites(FILE)], 2), ([cites(RETRIES), cites(LIMITS)], 2)],
)
def test_single_evidence_asks_one_unit_of_every_host(repo, tags, count):
    """@evidence docs/rules/obligations.md#not-one-citation
    None and two fail; a parent counts as all it covers.
    """
    repo.spec(single_evidence_per_symbol=True)
    result = check(repo, [cites(RETRIES)], tags)
    assert [f for f in result.findings if f[2] != "unanswered-unit"] == [("src/b.py", 1, "not-one-citation")]
    assert f"cites {count} units" in result.text
    assert check(repo, [cites(RETRIES)], [cites(LIMITS)]).findings == []


def test_in_a_checklist_every_host_answers_every_unit(repo):
    repo.spec(checklist=True)
    result = check(repo, [cites(RETRIES), cites(LIMITS)], [cites(RETRIES)], [])
    assert result.findings == [(f"src/{name}.py", 1, "unanswered-unit") for name in "bcc"]
    assert [host["title"] for host in result.units()[LIMITS]["owing"]] == ["b", "c"]


def test_in_a_checklist_a_citation_answers_one_unit_and_an_exclusion_its_descendants(repo):
    repo.spec(symbol=BOTH, checklist=True)
    result = check(repo, [cites(RETRIES), cites(LIMITS)], [excludes(FILE)])
    assert result.rules == ["unanswered-unit"] and f"`a` does not answer `{BACKOFF}`" in result.text
    assert check(repo, [cites(RETRIES), excludes(BACKOFF), cites(LIMITS)]).findings == []


def test_in_a_checklist_naming_an_unselected_ancestor_is_one_finding(repo):
    """@evidence docs/rules/obligations.md#aggregate-citation
    Its items are not listed again, and are not answered.
    """
    repo.spec(checklist=True)
    result = check(repo, [cites(FILE)])
    assert result.findings == [("src/a.py", 3, "aggregate-citation")]
    assert set(result.states().values()) == {"missing"}


def test_in_a_checklist_conflicts_are_per_host(repo):
    repo.spec(checklist=True)
    assert check(repo, [excludes(FILE)], [excludes(FILE)], [cites(RETRIES), cites(LIMITS)]).findings == []
    result = check(repo, [excludes(FILE), cites(LIMITS)], [excludes(FILE), excludes(LIMITS)])
    assert result.findings == [
        ("src/a.py", 3, "cited-and-excluded"),
        ("src/b.py", 4, "overlapping-exclusion"),
    ]


@pytest.mark.parametrize(("old", "new"), [("docs/*.md", "docs"), ('"h2"', '"h4"')])
def test_a_reference_with_no_unit_is_a_finding(repo, old, new):
    """@evidence docs/rules/obligations.md#empty-reference
    A bare folder, or a kind that no file has, never passes.
    """
    repo.spec()
    repo.replace("evidence.toml", old, new)
    assert check(repo, [cites(FILE)]).findings == [("evidence.toml", 5, "empty-reference")]


@pytest.mark.parametrize("checklist", [False, True])
@pytest.mark.parametrize("code", [None, "def _private(): ..."])
def test_an_entry_with_no_host_is_a_finding(repo, code, checklist):
    """@evidence docs/rules/obligations.md#no-hosts
    No file, or no public declaration, is never a silent 100%.
    """
    repo.spec(checklist=checklist)
    if code:
        repo.write("src/a.py", code)
    result = repo.check()
    assert result.findings == [("evidence.toml", 1, "no-hosts")] and set(result.states().values()) == {
        "missing"
    }
