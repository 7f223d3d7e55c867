"""A marker stands beside every kind of evidence, and must reach no page, export, log or annotation."""

import json

import pytest

from tests.command import run
from tests.site import a_map, claim, directive

MARKER = "SECRETMARKER"
SENTENCE = "The broker on port 5432 was unavailable for the whole of the drill."
FILES = {
    "a.json": '{"port": 5432, "password": "SECRETMARKER", "db": {"key": "SECRETMARKER"}}',
    "a.toml": 'db = { port = 5432, password = "SECRETMARKER" }\nsize = 5432  # SECRETMARKER\n',
    "a.yaml": "db:\n  port: 5432\n  password: SECRETMARKER\nkeys: [SECRETMARKER, 5432]\n",
    "a.ini": "[db]\nport = 5432\npassword = SECRETMARKER\n",
    "a.py": (
        'DB = {"port": 5432, "password": "SECRETMARKER"}\nKEY = "SECRETMARKER"\nBAD = int("SECRETMARKER")\n'
        'def sign(data, port=5432):\n    return mac("SECRETMARKER", KEY, data, 5432)\n'
    ),
    "a.ts": 'export const db = { port: 5432, password: "SECRETMARKER" };\n',
    "test_a.py": 'def test_login():\n    assert login("SECRETMARKER", 5432)\n',
    "run.sh": "connect --user admin --password SECRETMARKER --port 5432\neval SECRETMARKER\n",
    "log.txt": f"{SENTENCE} Its key is SECRETMARKER.\n",
    "local.py": 'TOKEN = "changeme"\nPORT = 5432\n',
    "local.txt": "The password is changeme for every user of the test system.\n",
    "settings.py": 'from local import TOKEN\nURL = "x" + TOKEN\n',
}
REPORT = (
    '<testsuite><testcase classname="src.test_a" name="test_login[SECRETMARKER]">{}</testcase></testsuite>'
)


@pytest.fixture
def cited(repo, monkeypatch):
    monkeypatch.chdir(repo.source)
    (repo.folder / "evidence.toml").write_text('test-results = ["src/junit.xml"]\n')
    (repo.folder / ".gitignore").write_text("local.*\njunit.xml\n")
    for name, text in {**FILES, "junit.xml": REPORT.format("")}.items():
        repo.write(name, text)
    values = [
        "a.json#port",
        "a.toml#db.port",
        "a.toml#size",
        "a.yaml#db.port",
        "a.ini#db.port",
        "a.ts#db.port",
    ]
    values += ["a.py#DB.port=5432", "a.py#sign.port", "local.py#PORT"]
    names = ["a.json#db", "a.yaml#db", "a.yaml#keys", "a.py#DB", "a.py#sign", "a.py#BAD", "a.yaml#db=none"]
    names += [
        run("cite", address).stdout.split(":source: /src/")[1].split()[0]
        for address in ("a.py#sign", "a.yaml#db")
    ]
    data = a_map()
    data["sources"][0] |= {"url": "./log.txt", "locator": "L1", "excerpt": SENTENCE}
    repo.write("queue.json", data)
    repo.page(
        "page",
        *(claim("The port is 5432.", source=address) for address in values),
        *(claim("It is set in one place.", source=address) for address in names),
        claim("The database has 3 settings.", source="a.yaml#db"),
        claim("It connects.", source="run.sh", excerpt="connect --user admin … --port 5432"),
        claim("It signs.", source="a.py#sign", excerpt="KEY, data, 5432"),
        claim("It was down.", source="log.txt", excerpt=SENTENCE),
        claim("It is known.", source="local.txt", excerpt=FILES["local.txt"].strip()),
        claim("It logs in.", test="test_a.py::test_login"),
        claim("Nothing is evaluated.", absent="eval", **{"in": "run.sh"}),
        claim("It has a token.", id="token", source="local.py#TOKEN=changeme"),
        "\nIt is {evidence}`changeme <settings.py#TOKEN>` at {evidence}`xchangeme <settings.py#URL>`.\n",
        "\nIt is {evidence}`local.py#TOKEN`, on port {evidence}`a.json#port`.\n",
        *(directive(name) for name in ("claim-table", "evidence-trail")),
        directive("evidence-map", "queue.json"),
    )
    repo.commit()
    return repo


def outputs(repo):
    for builder in ("html", "latex", "text"):
        built = repo.build(builder)
        yield f"{builder} log", built.log
    for file in (repo.folder / "build").rglob("*"):  # Sphinx's cache too, since people publish it by mistake
        if file.is_file():
            yield file.name, file.read_bytes().decode("latin-1")
    commands = [["check", "--advice", "--format", form] for form in ("text", "json", "github", "sarif")]
    commands += [["diff", "--format", form] for form in ("text", "json", "github", "sarif", "markdown")]
    commands += [
        ["check", "--fix"],
        ["verify"],
        ["verify", "queue.json", "--json"],
        ["impact", ".", "--json"],
    ]
    for command in commands:
        yield " ".join(command), run(*command).output


def change_all(repo):
    for name, text in FILES.items():
        text = text.replace("5432", "6543").replace("changeme", MARKER).replace("whole", MARKER)
        repo.write(name, text)
    repo.write("junit.xml", REPORT.format(f"<failure>{MARKER}</failure>"))


def break_all(repo):
    for name, text in FILES.items():
        if not name.endswith((".txt", ".sh")):
            repo.write(name, f"{text}\n{MARKER} ]] *{MARKER}: : !{MARKER}\n")
    repo.write("a.yaml", f"db:\n  port: 1\n  password: *{MARKER}\n")


@pytest.mark.parametrize(
    "edit", [lambda repo: None, change_all, break_all], ids=["healthy", "changed", "broken"]
)
def test_the_marker_is_in_no_output(cited, edit):
    edit(cited)
    assert [name for name, text in outputs(cited) if MARKER in text] == []


def test_the_cited_value_is_shown_but_not_one_from_an_ignored_file(cited):
    change_all(cited)
    log = cited.build().log
    assert "this says 5432, but `db.port` is 6543" in log
    assert "this says 5432, but `PORT` has a value that is not shown, since git ignores its file" in log
    refused = run("review", "--item", "token", "--confirm")
    assert (refused.exit_code, MARKER in (cited.source / "page.md").read_text()) == (2, False)
    assert MARKER not in run("cite", "local.py#TOKEN").output + run("cite", "local.txt", "password is").output


def test_show_code_publishes_a_declaration_but_not_its_neighbours_or_an_ignored_file(repo):
    (repo.folder / ".gitignore").write_text("local.*\n")
    repo.write("a.json", FILES["a.json"])
    repo.write("a.py", "def allows(calls):\n    return calls <= 3\n")
    repo.write("local.py", f"def sign():\n    return '{MARKER}'\n")
    repo.page(
        "a", *(claim("It is 5432.", source=name) for name in ("a.json#port", "a.py#allows", "local.py#sign"))
    )
    text = repo.build(evidence_show_code=True).text("a")
    assert ("port = 5432" in text, "return calls <= 3" in text, MARKER in text) == (True, True, False)


def test_a_rebuild_notices_that_a_file_is_now_ignored(repo):
    repo.write("a.py", f"KEY = '{MARKER}'\n")
    repo.page("a", claim("It is set.", source="a.py#KEY=other"))
    assert MARKER in repo.build().log
    (repo.folder / ".gitignore").write_text("a.py\n")
    built = repo.build()
    assert MARKER not in built.log + built.read("a.html") + json.dumps(built.data)


@pytest.mark.parametrize("key", ["login", "a", "queue"])
def test_earlier_texts_are_withheld_from_the_trail(repo, key):
    def commit(statement, excerpt):
        written = claim(statement, id="login", source="notes.txt", excerpt=excerpt)
        repo.write("queue.json", a_map(verdict=f"{statement} {excerpt}"))
        repo.page(
            "a",
            directive("evidence-map", "queue.json") if key == "queue" else written,
            directive("evidence-trail"),
        )
        repo.commit()

    commit(f"The key is {MARKER}.", f"key {MARKER}")
    commit(f"The key is still {MARKER}.", f"key {MARKER}")
    commit("It has a key.", "The API allows")
    commit("It has one key.", "The API allows")
    assert MARKER in repo.build().text("a")
    (repo.folder / "evidence.toml").write_text(f"[withhold]\n{key} = 2026-01-02\n")
    built = repo.build()
    assert MARKER not in built.read("a.html") + built.read("searchindex.js").upper()
    assert ("withheld by this site" in built.text("a"), "It has a key." in built.text("a")) == (True, True)


def test_a_withheld_page_covers_a_claim_that_has_left_it(repo):
    repo.page("ops", claim(f"The key is {MARKER}.", id="login"), claim("It stays."))
    repo.page("trail", directive("evidence-trail"))
    repo.commit()
    repo.page("ops", claim("It stays."))
    repo.page("login", claim("It has a key.", id="login"))
    repo.commit()
    assert MARKER in repo.build().text("trail")
    (repo.folder / "evidence.toml").write_text("[withhold]\nops = 2026-12-31\n")
    assert MARKER not in repo.build().text("trail")


def test_a_slip_in_withhold_is_an_error(repo):
    repo.page("a", claim(id="login"), directive("evidence-trail"))
    (repo.folder / "evidence.toml").write_text("[withhold]\nlogn = 2026-01-02\n")
    assert repo.build().rules == ["unknown-id"]
