from pathlib import Path

import pytest

from sphinx_evidence.code.languages.javascript.outline import Outline as ScriptOutline
from sphinx_evidence.code.languages.python.outline import Outline as PythonOutline
from sphinx_evidence.code.model import Unparsed

PYTHON = '''\
from .limits import MOST as LIMIT

_HIDDEN = 1  # why


class Client:
    """Talks."""

    def __init__(self):
        self.timeout = 5

    @property
    def _url(self): ...
'''


def test_python_names_also_private_ones():
    module = PythonOutline(PYTHON)
    assert [(p.declaration.dotted_name, p.declaration.is_public, p.first, p.last) for p in module.parts] == [
        ("_HIDDEN", False, 3, 3),
        ("Client", True, 6, 13),
        ("Client.__init__", False, 9, 10),
        ("Client.timeout", True, 10, 10),
        ("Client._url", False, 12, 13),
    ]
    assert module.imports == {"LIMIT": (1, "limits", "MOST")}


def test_python_comments_and_docstrings_have_their_places():
    module = PythonOutline(PYTHON)
    assert list(module.comments()) == [("#", " why", 3, 14)]
    assert list(map(module.as_written, module.docstrings())) == [('"""', "Talks.", 7, 7)]


def test_typescript_names_comments_and_words():
    module = ScriptOutline(
        Path("a.ts"), 'const url = "//a";\n// why\nexport class A { b = f(1, /* c */ 2,); }'
    )
    assert [part.declaration.dotted_name for part in module.parts] == ["A", "A.prototype.b"]
    assert [(comment.marker, comment.line) for comment, _ in module.comments] == [("//", 2), ("/*", 3)]
    assert "".join(module.wording.words(*module.parts[1].declaration.ranges[0])) == "b=f(1,2)"


@pytest.mark.parametrize("read", [PythonOutline, lambda text: ScriptOutline(Path("a.ts"), text)])
def test_bad_syntax_names_its_line(read):
    with pytest.raises(Unparsed) as raised:
        read("\na = = 1\n")
    assert raised.value.line == 2


def test_a_name_that_was_masked_for_the_grammar_keeps_its_text():
    module = ScriptOutline(Path("a.ts"), "export interface A { abstract: string; b: import('x').Y<1>[] }")
    assert [part.declaration.dotted_name for part in module.parts] == ["A", "A.abstract", "A.b"]
