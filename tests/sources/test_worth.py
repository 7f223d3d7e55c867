"""What a match is worth: a quote that no longer holds is never verified, and a reformat never fails."""

import json

import pytest

from tests.site import REPOSITORY
from tests.sources.changes import project_with, verdict, warnings

SHARED = REPOSITORY.parent / "shared/conformance"


def conformance(name):
    if not (SHARED / name).exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason="no `shared` folder beside the checkout"))]
    cases = map(json.loads, (SHARED / name).read_text("utf-8").splitlines())
    return [pytest.param(case, id=case["name"]) for case in cases]


@pytest.mark.parametrize("case", [*conformance("quote-changes.jsonl"), *conformance("value-changes.jsonl")])
def test_conformance(tmp_path, case):
    before, after = (
        verdict(tmp_path, case["file"], case[when], case["statement"], **case["options"])
        for when in ("before", "after")
    )
    assert before != "fails"
    assert after in (("fails", "weak") if case["expect"] == "not-verified" else (case["expect"],))


@pytest.mark.parametrize(
    ("name", "line", "comment"),
    [
        ("a.c", "#define DEPTH 8", "/*\n{}\n*/"),
        ("a.c", "static int depth = 8;", "#if 0\n{}\n#endif"),
        ("a.rs", "const DEPTH: u8 = 8;", "/* /* old */\n{} */"),
        ("a.go", "depth := 8", "// {}"),
        ("A.JAVA", "public static final int DEPTH = 8;", "// {}"),
        ("a.py", "check_token(request)", "# {}"),
        ("a.py", "import ssl", "#{}"),
        ("a.py", "from hmac import compare_digest", "# {}"),
        ("a.py", "if user is not None and user.is_admin:", "# {}"),
        ("a.py", "DEPTH = 8", '"""\n{}\n"""'),
        ("a.rb", "depth = 8", "=begin\n{}\n=end"),
        ("a.lua", "local depth = 8", "--[[ {} ]]"),
        ("a.sql", "PRAGMA synchronous = FULL;", "-- {}"),
        ("a.hs", "depth = 8", "{{- {} -}}"),
        ("a.sh", "set -o pipefail", "# {}"),
        ("a.ini", "depth = 8", "; {}"),
        ("a.yml", "runAsNonRoot: true", "# {}"),
        ("a.yml", "- run: pytest", "# {}"),
        ("a.xml", "<depth>8</depth>", "<!--\n{}\n-->"),
        ("a.css", "min-height: 44px;", "a {{ /* {} */ }}"),
        ("a.tf", "encrypted = true", "/* {} */"),
        ("Dockerfile", "USER app", "# {}"),
        ("nginx.conf", "ssl_protocols TLSv1.3;", "# {}"),
        ("server.conf", "max_connections = 80", "#{}"),
        ("sshd_config", "PermitRootLogin no", "#{}"),
        (".env", "SECURE=1", "# {}"),
        ("requirements.txt", "urllib3>=2.6", "# {}"),
        ("a.md", "Backups are tested weekly.", "% {}"),
        ("a.md", "Backups are tested weekly.", "- item\n\n  <!-- old:\n  {}\n  -->"),
        ("a.md", "Backups are tested weekly.", "Once: <del>{}</del>"),
        ("a.md", "Backups are tested weekly.", "<div hidden>\n\n{}\n\n</div>"),
        ("a.rst", "Backups are tested weekly.", ".. note::\n\n   ..\n      {}"),
        ("a.html", "Backups are tested weekly.", '<span style="text-decoration: line-through">{}</span>'),
        ("a.html", "Backups are tested weekly.", "<p>a</p><!-- {} -->"),
        ("a.tex", "Backups are tested weekly.", "% {}"),
    ],
)
@pytest.mark.parametrize("locator", ["", "L1-L9"])
def test_dead_text_does_not_count(tmp_path, name, line, comment, locator):
    assert verdict(tmp_path, name, f"{line}\n", excerpt=line, locator=locator) == "holds"
    assert verdict(tmp_path, name, comment.format(line) + "\n", excerpt=line, locator=locator) == "fails"


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("a.md", "<!-- old:\n{}\n-->"),
        ("a.md", "% {}"),
        ("a.md", "~~{}~~"),
        ("a.md", "<del>{}</del>"),
        ("a.rst", ".. {}"),
        ("a.rst", ".. note::\n\n   .. Old:\n\n      {}"),
    ],
)
def test_dead_text_does_not_count_in_a_document_too_long_to_parse(tmp_path, name, comment):
    line, long = "Backups are tested weekly.", ("A" * 1000 + "\n\n") * 2100
    assert verdict(tmp_path, name, f"{long}{comment.format('Old.')}\n\n{line}\n", excerpt=line) == "holds"
    assert verdict(tmp_path, name, f"{long}{comment.format(line)}\n", excerpt=line) == "fails"


@pytest.mark.parametrize(
    ("name", "text", "excerpt", "expected"),
    [
        # longer values
        ("a.py", "DEPTH = (\n    8\n    * 2\n)", "DEPTH = 8", "fails"),
        ("a.py", "DEPTH = 8 \\\n    + 1", "DEPTH = 8", "fails"),
        ("a.py", "DEPTH = 8, 9", "DEPTH = 8", "fails"),
        ("a.py", 'MODE = "safe" "r"', 'MODE = "safe"', "fails"),
        ("a.py", "PORTS = [80] + EXTRA", "PORTS = [80]", "fails"),
        ("a.py", "sleep(30 * 60)", "sleep(30", "fails"),
        ("a.py", "def f():\n    return True or x", "return True", "fails"),
        ("a.js", "const depth = 8 ?? other;", "const depth = 8", "fails"),
        ("a.js", "const ok = check(a)\n  || true;", "const ok = check(a)", "fails"),
        ("a.c", "#define DEPTH 8 * 2", "#define DEPTH 8", "fails"),
        ("a.yml", "run: pytest --no-cov", "run: pytest", "fails"),
        ("a.ini", "[a]\nhosts = one, two", "hosts = one", "fails"),
        ("a.css", "a { margin: 0 auto }", "margin: 0", "fails"),
        (".env", "HOST=a.example.evil", "HOST=a.example", "fails"),
        ("a.txt", "The cap is 20.5 now.", "The cap is 20.", "fails"),
        ("a.txt", "It costs 3 million in all.", "It costs 3", "fails"),
        ("a.md", "```\nDEPTH = 8 * 2\n```", "DEPTH = 8", "fails"),
        ("a.py", "DEPTH = 8 * 2", "DEPTH = 8 …", "weak"),
        # whole, live quotes
        ("a.py", "def gives_up(attempts):\n    pass", "def gives_up", "holds"),
        ("a.py", "if n >= 12 and late:\n    pass", "if n >= 12", "holds"),
        ("a.py", "DEPTH = 8\n-x", "DEPTH = 8", "holds"),
        ("a.py", "DEPTH = 8; WIDTH = 2", "DEPTH = 8", "holds"),
        ("a.py", "DEPTH = 8\nget(DEPTH=DEPTH)\nif n > DEPTH:\n    pass", "DEPTH = 8", "holds"),
        ("a.py", "# DEPTH = 8\nDEPTH = 8", "DEPTH = 8", "holds"),
        (
            "a.py",
            'run(\n    """\n    PRAGMA synchronous = FULL\n    """\n)',
            "PRAGMA synchronous = FULL",
            "holds",
        ),
        ("a.py", "# The deepest level.\nDEPTH = 8", "The deepest level. DEPTH = 8", "holds"),
        ("a.ts", "const depth = 8 as const;", "const depth = 8", "holds"),
        ("a.sh", "DEPTH=8 make -j", "DEPTH=8", "holds"),
        ("a.xml", '<a depth="8" width="2"/>', 'depth="8"', "holds"),
        ("a.xml", '<a depth="8"/>', 'depth="8"', "holds"),
        ("a.yml", "depth: 8\nlist:\n  - a", "depth: 8", "holds"),
        ("a.json", '{"depth": 8, "width": 2}', '"depth": 8', "holds"),
        ("a.conf", "#a = 1\n#max_connections = 80", "#max_connections = 80", "holds"),
        ("a.md", "<!-- Backups are tested. -->", "<!-- Backups are tested. -->", "holds"),
        ("a.md", "```\n<!-- Backups are tested. -->\n```", "Backups are tested.", "holds"),
        ("a.md", "| Paid | Rule |\n|-|-|\n| No | Logs are kept. |", "Logs are kept.", "holds"),
        ("a.txt", "Paid: no\nLogs are kept.", "Logs are kept.", "holds"),
        ("a.txt", "It is not slow. Logs are kept.", "Logs are kept.", "holds"),
        ("a.txt", "# Results\n> Logs are\n> kept a day.", "Logs are kept a day.", "holds"),
        ("a.txt", "Use the cache—5 days is usual.", "5 days is usual.", "holds"),
        ("a.html", "<p>It began in 2020.<sup><a href=#n>1</a></sup>", "It began in 2020.", "holds"),
        # layout
        ("a.py", "TEXT = (\n    'one '\n    'two'\n)", 'TEXT = "one two"', "holds"),
        ("a.py", "TOTAL = a + b", "TOTAL = ( a + b )", "holds"),
        ("a.py", "from a import (\n    b,\n    c,\n)", "from a import b, c", "holds"),
        ("a.py", "MASK = 0xFF", "MASK=0xff", "holds"),
        ("a.js", "use(auth({ strict: true }))", "use(auth({strict: true,}));", "holds"),
        ("a.toml", "ports = [\n  80, # web\n  443,\n]", "ports = [80, 443]", "holds"),
        ("a.py", "TOTAL = a + b * c", "TOTAL = (a + b) * c", "fails"),
        ("a.py", "PORTS = (80)", "PORTS = (80,)", "fails"),
        ("a.py", "f((1, 2))", "f(1, 2)", "fails"),
        ("a.py", 'SEP = ","', 'SEP = ", "', "fails"),
        ("a.py", "MARK = '\"'", 'MARK = "\'"', "fails"),
        ("a.sh", "rm -r / tmp/x", "rm -r /tmp/x", "fails"),
        # weak
        ("a.py", 'def f():\n    """Waits for 30 seconds."""', "Waits for 30 seconds.", "weak"),
        ("a.py", "# Each call waits\n# for a slot.", "Each call waits for a slot.", "weak"),
        ("a.py", "# Thread safe", "Thread safe", "weak"),
        ("a.py", "# Keep this in step with limits(), or it breaks", "in step with limits()", "weak"),
        ("a.py", 'def f():\n    """\n    >>> f(2)\n    4\n    """', "f(2) 4", "weak"),
        ("a.py", "if not is_admin(user):\n    pass", "is_admin(user)", "weak"),
        ("a.txt", "We do not keep logs for a year.", "keep logs for a year", "weak"),
        ("a.txt", "It is not true that logs are kept.", "Logs are kept.", "weak"),
        ("a.md", "The cap is 60 a day.\n\nOnce: The cap is 90 a day.", "The cap is 90 a day.", "weak"),
        ("a.py", "connect(host, port, timeout=3)", "connect(host, … timeout=3)", "weak"),
        ("a.txt", "Not all logs are kept.", "Logs are kept.", "fails"),
        ("a.md", "**No** API keys are stored.", "API keys are stored.", "fails"),
    ],
)
def test_each_kind(tmp_path, name, text, excerpt, expected):
    assert verdict(tmp_path, name, text + "\n", excerpt=excerpt) == expected


@pytest.mark.parametrize(
    ("text", "locator", "expected"),
    [
        ("def a():\n    wait(30)\ndef b():\n    wait(30)", "L2", "holds"),
        ("def a():\n    wait(5)\ndef b():\n    wait(30)", "L2", "fails"),
        ("def a():\n    # wait(30)\n    pass\ndef b():\n    wait(30)", "L2", "fails"),
        ("def a():\n    wait(slot)\n    wait(30)", "L2", "holds"),
        ("\ndef a():\n    wait(30)\ndef b():\n    wait(30)", "L2", "weak"),
    ],
)
def test_a_locator_decides_between_twins(tmp_path, text, locator, expected):
    assert verdict(tmp_path, "a.py", text + "\n", excerpt="wait(30)", locator=locator) == expected


def test_no_locator_undoes_a_later_assignment(tmp_path):
    assert verdict(tmp_path, "a.py", "CAP = 1\nCAP = 2\n", excerpt="CAP = 1", locator="L1") == "weak"


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("It waits 30 seconds.", "holds"),
        ("It waits half a minute.", "holds"),
        ("It waits 45 seconds.", "weak"),
    ],
)
def test_a_quote_with_other_figures_is_weak(tmp_path, statement, expected):
    text = "Each call waits 30 s at most."
    assert verdict(tmp_path, "a.txt", text, statement, excerpt=text) == expected


def test_a_weak_quote_gets_advice_with_the_stronger_form(tmp_path):
    """@evidence docs/rules/sources.md#quote-weak It names the cause and the cure."""
    (tmp_path / "a.py").write_text("# Each call waits for a slot.\n")
    project = project_with(tmp_path, source="a.py", excerpt="Each call waits for a slot.")
    (advice,) = project.findings
    assert (advice.rule, advice.severity, "FILE#NAME" in advice.fix) == ("quote-weak", "info", True)
    assert "in a comment" in project.index.claims[0].reason


@pytest.mark.parametrize(
    ("name", "text", "excerpt", "now"),
    [
        ("a.py", "DEPTH = 6", "DEPTH = 8", "DEPTH = 6"),
        ("a.py", "DEPTH = 8 * 2", "DEPTH = 8", "DEPTH = 8 […]"),
        ("a.py", "WIDTH_LIMIT = 8", "DEPTH_LIMIT = 8", None),
        ("a.py", "self.crawler.stats.open(spider)", "self.crawler.engine.close(spider)", None),
        ("a.txt", "Logs are kept for 7 days.", "Logs are kept for 30 days.", "Logs are kept for 7 days."),
        ("a.txt", "No logs are kept.", "Logs are kept.", "[…] logs are kept."),
        ("a.txt", "The files are sent to the server.", "The logs are kept on the disk.", None),
    ],
)
def test_what_it_now_says_is_given_only_for_a_near_miss(tmp_path, name, text, excerpt, now):
    (tmp_path / name).write_text(text + "\n")
    (warning,) = warnings(project_with(tmp_path, source=name, excerpt=excerpt))
    assert warning.message.partition("which now says ")[2] == (f'"{now}"' if now else "")


@pytest.mark.parametrize(
    ("source", "excerpt", "rule"),
    [
        ("../../src/a.py", "CAP = 1", "source-never-checked"),
        ("a.py:1", "CAP = 1", "source-never-checked"),
        ("big.pdf", "Some words.", "source-never-checked"),
        ("src/gone.py", "", "quote-changed"),
        ("/src/a.py", "CAP = 2", "quote-changed"),
        ("/gone/a.py", "CAP = 1", "quote-changed"),
        ("/src/a.py", "CAP = 1", None),
        ("../other/src/a.py", "CAP = 1", None),
        ("/etc/hosts", "localhost here", None),
        ("Smith 2020", "", None),
        ("example.org/terms.html", "", None),
        ("./src", "", None),
    ],
)
def test_a_local_source_that_no_build_can_check_warns(tmp_path, source, excerpt, rule):
    """@evidence docs/rules/sources.md#source-never-checked
    A slip in a path warns, and a source outside does not.
    """
    (tmp_path / "src").mkdir()
    files = {"evidence.toml": "", "src/a.py": "CAP = 1\n", "a.py": "CAP = 1\n"}
    for name, text in (files | {"big.pdf": "version https://git-lfs.github.com/spec/v1\n"}).items():
        (tmp_path / name).write_text(text)
    found = warnings(project_with(tmp_path, source=source, excerpt=excerpt))
    assert [item.rule for item in found] == ([rule] if rule else [])


def test_a_path_outside_a_guessed_root_names_the_cure(tmp_path):
    (warning,) = warnings(project_with(tmp_path, source="../src/a.py", excerpt="CAP = 1"))
    assert (warning.rule, "evidence.toml" in warning.fix) == ("source-never-checked", True)


def test_the_cited_one_of_thousands_of_repeats_is_found(tmp_path):
    rows = "".join(f'"f{n}": {{\n "type": "string"\n}},\n' for n in range(3000))
    assert verdict(tmp_path, "a.json", rows, excerpt='"type": "string"', locator="L8999") == "holds"


def test_a_search_that_gives_up_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("sphinx_evidence.sources.matching._MAX_CANDIDATES", 100)
    (tmp_path / "a.txt").write_text("cap 1000 " * 200 + "cap 10")
    (warning,) = warnings(project_with(tmp_path, source="a.txt", excerpt="cap 10"))
    assert "the search gave up" in warning.message
