"""The grammar of tags, and where each kind of file may hold them."""

import pytest

from tests.obligations.support import entry, function, side

RETRIES, LIMITS = "docs/spec.md#retries", "docs/spec.md#limits"
TAG = f"@evidence {RETRIES} Why."
PAGES = side("markdown", files=["guide/*.md"])
RST_PAGES = side("rst", files=["guide/*.rst"])
HOSTS = {"py": "python", "ts": "typescript", "prisma": "prisma", "md": PAGES, "rst": RST_PAGES}
FOLDERS = {"py": "src", "ts": "src", "prisma": "db", "md": "guide", "rst": "guide"}


def check(repo, suffix, text):
    """With docs/spec.md#retries as the only unit."""
    repo.spec(HOSTS[suffix])
    repo.replace("docs/spec.md", "## Limits", "Limits")
    repo.write(f"{FOLDERS[suffix]}/a.{suffix}", text.replace("TAG", TAG).encode())
    return repo.check()


@pytest.mark.parametrize(
    ("suffix", "text", "host", "line"),
    [
        ("py", 'def f():\n    """TAG"""', "f", 2),
        ("py", "class É:\n    r'''Über.\n\n    TAG\n    '''", "É", 4),
        ("py", 'class A:\n    async def m(self):\n        "TAG"', "A.m", 3),
        ("py", 'X = 1\n"""TAG"""', "X", 2),
        ("py", 'class A:\n    def __init__(self):\n        self.x = 1\n        """TAG"""', "A.x", 4),
        ("py", 'def f():\n    """One\\nline.\n\n    Note:\n        TAG\n    """', "f", 5),
        ("ts", "/** TAG */\nexport function f() {}", "f", 1),
        ("ts", "const a = 1\n/**\n * Über.\n * TAG\n */\n// lint\nexport const f = 1", "f", 4),
        ("ts", "/**\n TAG\n*/\n@dec()\nexport class A {}", "A", 2),
        ("ts", "export class A {\n/** TAG */\n@Get()\n@Auth() m() {}\n}", "A.prototype.m", 2),
        ("ts", "export class A {\n@Col()\n/** TAG */\nx = 1\n}", "A.prototype.x", 3),
        ("ts", "export class A { constructor(/** TAG */ readonly x: 1) {} }", "A.prototype.x", 1),
        ("ts", "/** TAG */\nfunction f() {}\nexport { f as g };", "f", 1),
        ("ts", "/** TAG */\nexport namespace A.B { export const x = 1 }", "A", 1),
        ("ts", "/**\n * @example\n * f()\n * TAG\n */\nexport function f() {}", "f", 4),
        ("prisma", "/// TAG\nmodel A {\n id Int\n}", "A", 1),
        ("prisma", "/*\n * TAG\n */\nview A {\n id Int\n}", "A", 2),
        ("prisma", "model A {\n /// TAG\n // note\n\n id Int\n}", "A.id", 2),
        ("prisma", "model A {\n id Int /// TAG\n b Int\n}", "A.id", 2),
        ("md", "<!-- TAG -->\n\n# T\n", "T", 1),
        ("md", "# T\n\n## A\n\nText.\n\n<!--\nTAG\n-->\n\n## B\n", "A", 8),
        ("md", "# T\n\n## A\n\n##### Deep\n\n<!-- TAG -->\n", "A", 7),
        ("md", "# T\n\n## A <!-- TAG -->\n", "A", 3),
        ("md", "# T\n\n- a `b`\n  c <!-- TAG --> d\n", "T", 4),
        ("md", "# T\n\n> <!--\n> TAG\n> -->\n", "T", 4),
        ("md", "# T\n\n% Note.\n% TAG\n", "T", 4),
        ("md", "# T\n\n```{note}\n% TAG\n```\n", "T", 4),
        ("md", "# T\n\n:::{note}\n\n<!-- TAG -->\n:::\n", "T", 5),
        ("rst", "T\n=\n\nA\n-\n\n.. TAG\n\nB\n-\n", "A", 7),
        ("rst", "T\n=\n\n..\n   Note.\n   TAG\n", "T", 6),
        ("rst", "T\n=\n\n.. note::\n\n   Text.\n\n   .. TAG\n", "T", 8),
    ],
)
def test_a_tag_is_read_from_documentation(repo, suffix, text, host, line):
    result = check(repo, suffix, text)
    assert (result.findings, result.answers(RETRIES)) == ([], [(host, "Why.")])
    assert result.units()[RETRIES]["answers"][0]["line"] == line


def test_a_comment_before_any_heading_belongs_to_the_file(repo):
    answer = check(repo, "md", "<!-- TAG -->\n\n# T\n").units()[RETRIES]["answers"][0]
    assert answer["host"]["kind"] == "file"


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", 'def f():\n    x = """\n    TAG\n    """\n    return "# TAG"'),
        ("py", 'def f():\n    """Write TAG here."""'),
        ("py", 'def f():\n    """\n    ```\n    TAG\n    ```\n    """'),
        ("py", 'def f():\n    """Like this::\n\n        TAG\n    """'),
        ("py", 'def f():\n    """\n    .. code-block:: text\n\n       TAG\n    """'),
        ("py", 'def f():\n    """\n    >>> print(x)\n    TAG\n    """'),
        ("py", 'def f():\n    """Do.\n\n    Example:\n        TAG\n    """'),
        (
            "ts",
            'export const a = "/** TAG */", b = `\n/**\n * TAG\n */\n// TAG`, c = /\\/\\/ @evidence a b/;',
        ),
        ("ts", "/**\n * ```ts\n * TAG\n * ```\n */\nexport function f() {}"),
        ("ts", "/**\n * @example\n *   TAG\n */\nexport function f() {}"),
        (
            "ts",
            "/**\n * @link https://example.org/a.ts#b See.\n * @evidenced x y\n */\nexport function f() {}",
        ),
        ("prisma", 'model A {\n id String @default("/// TAG")\n}'),
        ("md", "# T\n\n```\n<!-- TAG -->\nTAG\n```\n\n    <!-- TAG -->\n\nA `<!-- TAG -->` and `x\nTAG`.\n"),
        ("md", "# T\n\n````{note}\n```{code-block}\n% TAG\n```\n````\n\n<pre>\nTAG\n</pre>\n"),
        ("md", "---\nnote: |\n  TAG\n---\n# T\n\nWrite TAG there.\n"),
        (
            "rst",
            "T\n=\n\nSo::\n\n   .. TAG\n   TAG\n\n.. code-block:: rst\n\n   .. TAG\n   TAG\n\n>>> x\nTAG\n",
        ),
    ],
)
def test_a_string_or_a_code_example_holds_no_tag(repo, suffix, text):
    assert check(repo, suffix, text).findings == [("docs/spec.md", 3, "unanswered-unit")]


@pytest.mark.parametrize(
    ("suffix", "text", "line", "words"),
    [
        ("py", "def f():\n    pass  # TAG", 2, "`#` comment"),
        ("py", 'def f(): ...\ndef _g():\n    """TAG"""', 3, "not public"),
        ("py", 'def f():\n    def g():\n        """TAG"""', 3, "not public"),
        ("py", '"""TAG"""\ndef f(): ...', 1, "the module `a.py`"),
        (
            "py",
            'def f(): ...\ndef g():\n    """\n    @internal\n    TAG\n    """',
            5,
            "`@internal` has withdrawn",
        ),
        ("ts", "\n// TAG\nexport function f() {}", 2, "`//` comment"),
        ("ts", "/// TAG\nexport function f() {}", 1, "`//` comment"),
        ("ts", "/* TAG */\nexport function f() {}", 1, "`/* */` comment"),
        ("ts", "export function f() {}\n/** TAG */\nfunction g() {}", 2, "not an exported"),
        ("ts", "export function f() {}\n/** TAG */\nexport enum E {}", 2, "not an exported"),
        ("ts", "export class A {\n/** TAG */\nprivate m() {} }", 2, "not an exported"),
        (
            "ts",
            "export function f() {}\n/** @hidden */\nexport class A {\n/** TAG */\nm() {} }",
            4,
            "`@hidden`",
        ),
        ("prisma", "// TAG\nmodel A {\n id Int\n}", 1, "`//` comment"),
        ("prisma", "/// TAG\n\nmodel A {\n id Int\n}", 1, "detached comment"),
        ("prisma", "model A {\n id Int\n /// TAG\n @@id([id])\n}", 3, "documents no model"),
        ("md", "# T\n\nTAG\n", 3, "visible text"),
        ("md", "# T\n\n> - TAG\n", 3, "visible text"),
        ("rst", "T\n=\n\nText.\nTAG\n", 5, "visible text"),
    ],
)
def test_a_tag_in_the_wrong_place_is_reported_and_answers_nothing(repo, suffix, text, line, words):
    """@evidence docs/rules/obligations.md#misplaced-tag
    Ordinary comments, prose and private declarations are refused.
    """
    result = check(repo, suffix, text)
    assert set(result.findings) == {
        ("docs/spec.md", 3, "unanswered-unit"),
        (f"{FOLDERS[suffix]}/a.{suffix}", line, "misplaced-tag"),
    }
    assert words in result.text


def test_a_tag_on_an_unselected_kind_is_misplaced_unless_another_entry_selects_it(repo):
    repo.spec(side("python", symbol="class"))
    repo.write("src/a.py", 'class A:\n    """@evidence docs/spec.md All."""\n' + function("f", TAG))
    assert repo.check().findings == [("src/a.py", 5, "misplaced-tag")]
    repo.write("src/b.py", function("g", f"@evidence {LIMITS} Why."))
    repo.configure(
        repo.read("evidence.toml"), entry("python", side("markdown", symbol="h2"), symbol="function")
    )
    assert repo.check().findings == []


@pytest.mark.parametrize(
    ("text", "words"), [("## TAG", "as a heading"), (TAG.replace("@e", "@E"), "did you mean `@evidence`?")]
)
def test_the_heading_form_and_a_misspelt_name_are_reported(repo, text, words):
    """@evidence docs/rules/obligations.md#unsupported-tag Neither form is skipped in silence."""
    result = check(repo, "ts", f"/**\n * {text}\n */\nexport function f() {{}}")
    assert result.findings[1:] == [("src/a.ts", 2, "unsupported-tag")] and words in result.text


@pytest.mark.parametrize(
    ("suffix", "text", "reason"),
    [
        (
            "ts",
            "/**\n * TAG\n * More.\n *\n * Yet.\n * @param x No.\n * No.\n */\nexport let f",
            "Why. More. Yet.",
        ),
        ("ts", "/** TAG Ask a@b.c or @team. */\nexport let f", "Why. Ask a@b.c or @team."),
        ("prisma", "/// TAG\n/// More.\n/// @namespace No\nmodel A {\n}", "Why. More."),
        ("py", 'def f():\n    """TAG\n        More.\n    :param x: No.\n    """', "Why. More."),
        ("py", 'def f():\n    """TAG\n\n    Args:\n        x: No.\n    """', "Why."),
        ("py", 'def f():\n    """TAG\n\n    Returns\n    -------\n    """', "Why."),
        ("md", "# T\n\n<!-- TAG\n@architects agreed. -->\n", "Why. @architects agreed."),
        ("md", f"# T\n\n<!-- TAG\n@evidenceReview {RETRIES} Read. -->\n", "Why."),
    ],
)
def test_a_reason_runs_to_the_next_tag(repo, suffix, text, reason):
    result = check(repo, suffix, text)
    assert result.findings == [] and result.answers(RETRIES)[0][1] == reason


@pytest.mark.parametrize("tag", [f"@evidence {RETRIES}", f"@evidenceExclude {RETRIES}", "@evidence"])
def test_a_tag_without_a_reason_answers_nothing(repo, tag):
    """@evidence docs/rules/obligations.md#missing-reason
    A bare citation, exclusion or tag name is reported.
    """
    assert check(repo, "py", function("f", tag, "@param x y")).findings == [
        ("docs/spec.md", 3, "unanswered-unit"),
        ("src/a.py", 3, "missing-reason"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("py", 'def f():\n    """TAG"""\n'),
        ("ts", "/**\n * TAG\n */\nexport let f\n"),
        ("prisma", "\n/// TAG\nmodel f {\n}\n"),
        ("md", "# f\n<!-- TAG -->\n"),
    ],
)
def test_encodings_and_line_endings_change_nothing(repo, suffix, text, newline, encoding):
    clean = check(repo, suffix, text)
    for name in (f"{FOLDERS[suffix]}/a.{suffix}", "docs/spec.md", "evidence.toml"):
        repo.write(name, repo.read(name).replace("\n", newline).encode(encoding))
    assert repo.check() == clean and clean.status == 0


@pytest.mark.parametrize(
    ("suffix", "text", "line"),
    [
        ("py", 'def f():\n    """TAG"""\ndef (:\n', 3),
        ("py", 'def f():\n    """TAG"""\n\0', 3),
        ("ts", "/** TAG */\nexport function f() {}\nexport const = ;\n", 3),
        ("prisma", "/// TAG\nmodel A {\n id\n}", 3),
        ("prisma", "/// TAG\nmodel A {\n id Int\nmodel B {\n}", 2),
        ("prisma", '/// TAG\nmodel A {\n id Int @default("\n}', 3),
        ("prisma", "/// TAG\nmodel A {\n id Int @default(1\n}", 3),
        ("prisma", "/// TAG\nmodle A {\n}", 2),
        ("md", "# T\n\n<!-- TAG\n\n## More\n", 3),
        ("rst", ".. TAG\n\n=====\nTitle\n-----\n", 3),
    ],
)
def test_a_host_that_does_not_parse_is_neither_covered_nor_empty(repo, suffix, text, line):
    """@evidence docs/rules/obligations.md#unparsed-file Each type of file gives one finding, at its line."""
    result = check(repo, suffix, text)
    assert result.findings == [(f"{FOLDERS[suffix]}/a.{suffix}", line, "unparsed-file")]
    assert result.states() == {RETRIES: "unknown"} and RETRIES in result.text
    assert (result.status, result.data["obligations"][0]["complete"]) == (1, False)


def test_a_broken_host_hides_no_other_omission(repo):
    repo.spec()
    repo.write("src/a.py", function("f", TAG) + "def (")
    repo.write("src/b.py", function("g"))
    assert repo.check().findings == [
        ("docs/spec.md", 11, "unanswered-unit"),
        ("src/a.py", 7, "unparsed-file"),
    ]


def test_bytes_that_are_no_text_are_a_finding_unless_python_declares_them(repo):
    repo.spec()
    repo.write("src/a.py", function("f", "@evidence docs/spec.md Café.").encode("latin-1"))
    assert repo.check().findings == [("src/a.py", 3, "unparsed-file")]
    repo.write("src/a.py", b"# coding: latin-1\n" + (repo.root / "src/a.py").read_bytes())
    assert repo.check().answers(RETRIES) == [("f", "Café.")]


def test_code_is_never_run(repo):
    check(repo, "py", "open('ran', 'w')\n" + function("f", TAG))
    assert not (repo.root / "ran").exists()


def test_four_slashes_document_a_prisma_model(repo):
    repo.spec("prisma")
    repo.write("db/a.prisma", "//// @evidence docs/spec.md Stores it.\nmodel A {\n id Int\n}")
    assert repo.check().rules == []
