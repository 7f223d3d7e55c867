import os
import subprocess
import sys
from datetime import date

import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence import files
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.findings import findings_of
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.sources.links import link
from tests.sources.support import quote

TODAY = date(2025, 6, 1)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project/docs").mkdir(parents=True)
    (tmp_path / "project/my limits.py").write_text("import os\n\nMAX_TRIES = 3  # then give up\n")
    (tmp_path / "outside.txt").write_text("MAX_TRIES = 3")
    return tmp_path / "project"


def check(root, address, excerpt="MAX_TRIES = 3", locator="", page="docs/page.md"):
    cited = parse_source(quote(address, excerpt, locator, file=root / page))
    result = Checker(Config(root), TODAY).check(cited)
    assert str(root.parent) not in repr(result)
    return result, list(findings_of(cited, result))


@pytest.mark.parametrize(
    "address",
    [
        "../my limits.py",
        "./../my%20limits.py#L3",
        "..\\my limits.py",
        "{root}/my limits.py",
        "{uri}/my%20limits.py",
    ],
)
def test_a_file_in_the_project_is_read(root, address):
    result, findings = check(root, address.format(root=root, uri=root.as_uri()))
    assert (result.status, result.local, result.checked, result.link, findings) == (
        "matched",
        True,
        TODAY,
        "",
        [],
    )


def test_a_changed_quote_warns_with_what_the_file_says_now(root):
    """@evidence docs/rules/sources.md#quote-changed The warning quotes the file's new words."""
    result, (found,) = check(root, "../my limits.py", "MAX_TRIES = 5  # then give up")
    assert (result.status, found.rule, found.severity, found.line) == (
        "changed",
        "quote-changed",
        "warning",
        3,
    )
    assert found.message.endswith('which now says "MAX_TRIES = 3 # then give up"')


@pytest.mark.parametrize("address", ["gone.py", "..", "../my limits.py/x"])
def test_a_missing_file_is_a_change(root, address):
    assert check(root, address)[0].status == "changed"


def test_a_moved_quote_has_the_right_locator_as_its_fix(root):
    """@evidence docs/rules/sources.md#quote-moved The fix gives the line that the quote is on now."""
    result, (found,) = check(root, "../my limits.py", locator="L1")
    assert (result.only_line_shifted, found.rule, found.severity) == (True, "quote-moved", "info")
    assert "`L3`" in found.fix


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("../../outside.txt", "outside the project"),
        ("link.txt", "outside the project"),
        ("javascript:alert(1)", "`javascript:` addresses"),
        ("MAILTO:a@example.org", "`mailto:` addresses"),
        ("a\0b", "not a valid path"),
        (" ", "no source"),
    ],
)
def test_what_a_build_does_not_read(root, address, reason):
    """@evidence docs/rules/sources.md#quote-unchecked
    Each source that is not read is reported with the reason.
    """
    (root / "docs/link.txt").symlink_to(root.parent / "outside.txt")
    result, (found,) = check(root, address)
    assert (result.status, result.link, found.rule) == ("unchecked", "", "quote-unchecked")
    assert reason in result.reason


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(root):
    os.mkfifo(root / "docs/pipe")
    assert check(root, "pipe")[0].reason == "the path is not a file"


def test_an_empty_excerpt_is_unchecked(root):
    assert check(root, "../my limits.py", " … ")[0].status == "unchecked"


CITATIONS = {
    "page.md": "```{claim} Backups run daily.\n:source: page.md\n:excerpt: Backups run\n  daily.\n```\n",
    "nested.md": "::::{claim} S\n\n:::{claim-source} x\nBackups run daily.\n:::\n::::\n",
    "page.rst": ".. claim:: S\n\n   .. claim-source:: x\n\n      Backups run daily.\n",
    "map.json": '{"excerpt": "Backups run daily."}',
}


@pytest.mark.parametrize("name", CITATIONS)
def test_a_citation_does_not_vouch_for_itself(root, name):
    (root / name).write_text(CITATIONS[name])
    assert check(root, name, "Backups run daily.", page=name)[0].status == "changed"


@pytest.mark.parametrize("name", ["nested.md", "page.rst"])
def test_nor_for_another_page_though_prose_beside_it_counts(root, name):
    (root / name).write_text(CITATIONS[name])
    assert check(root, f"../{name}", "Backups run daily.")[0].status == "changed"
    (root / name).write_text(CITATIONS[name] + "\nBackups run daily.\n")
    assert check(root, name, "Backups run daily.", page=name)[0].status == "matched"


def test_a_file_is_parsed_once(root, monkeypatch):
    calls, extract = [], files.extract
    monkeypatch.setattr(files, "extract", lambda *args: calls.append(1) or extract(*args))
    checker = Checker(Config(root), TODAY)
    checker.check(parse_source(quote("my limits.py", "import os", file=root / "a.md")))
    checker.check(parse_source(quote("../my limits.py", "give up", file=root / "docs/b.md")))
    assert calls == [1]


def test_a_build_loads_no_http_library():
    code = "import sys, sphinx_evidence.evidence.checker; sys.exit('requests' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("address", "excerpt", "locator", "expected"),
    [
        (
            "https://a.test/p#top",
            "At-least once, a&b",
            "",
            "https://a.test/p#top:~:text=At%2Dleast%20once%2C%20a%26b",
        ),
        (
            "https://u:pw@a.test/",
            "a b c d e … f g h i j",
            "",
            "https://a.test/#:~:text=a%20b%20c%20d,g%20h%20i%20j",
        ),
        ("https://a.test/a b.PDF", "x", "p. 7", "https://a.test/a%20b.PDF#page=7"),
        (
            "https://github.com/o/r/blob/v/a.md",
            "x",
            "L3-L5",
            "https://github.com/o/r/blob/v/a.md?plain=1#L3-L5",
        ),
        ("https://g.test/r/-/blob/v/a.py", "x", "L3-L5", "https://g.test/r/-/blob/v/a.py#L3-5"),
        ("https://github.com/o/r/blob/v/a.py#L3", "x", "", "https://github.com/o/r/blob/v/a.py#L3"),
        ('https://a.test/"><b>', "", "", "https://a.test/%22%3E%3Cb%3E"),
    ],
)
def test_links_open_the_source_at_the_quote(address, excerpt, locator, expected):
    assert link(quote(address, excerpt, locator)) == expected


def test_the_heading_that_a_quote_has_moved_under_is_not_published(root):
    (root / "ops.md").write_text("# Cron\n\nNone.\n\n# The takeover\n\nIt restarts every night.\n")
    verdict, (found,) = check(root, "../ops.md", "It restarts every night.", "Section: Cron")
    assert (found.rule, found.fix) == ("quote-moved", "Run `sphinx-evidence check --fix`.")
    assert "takeover" not in repr((verdict, found))


def test_a_lost_quote_is_never_said_to_be_what_the_file_now_says(root):
    (root / "c.yml").write_text("cache:\n  image: valkey:8.1\n")
    for address in ("../c.yml", "../c.yml#cache"):
        assert 'now says "valkey:8"' not in check(root, address, "valkey:8")[1][0].message
