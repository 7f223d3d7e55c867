"""Each rule by which a statement verifies a value, tried alone."""

import pytest

from sphinx_evidence.evidence.publishing import WITHHELD, Exposure, published
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import Status
from tests.evidence.support import check, outcome, source

ENUM = "from enum import Enum\nclass M(Enum):\n    FAST = 1\n    SLOW = 'lazy'\n"


@pytest.mark.parametrize(
    ("value", "words", "expected"),
    [
        ("5", "", "weak"),
        ("5", "It is 5.", "holds"),
        ("5", "It is 6.", "fails"),
        ("5", "It is 5, or 6.", "weak"),
        ("5", "It is 5, or `None`.", "weak"),
        ("5", "It is 5, or `None` with `x`.", "weak"),
        ("5", "It is 5 in `x`.", "holds"),
        ("5", "Of 6, it is «5» or 7.", "holds"),
        ("5", "Of 5, it is «6» or 5.", "fails"),
        ("5", "It is «6 »5.", "fails"),
        ("1", "It has one worker.", "holds"),
        ("1", "It has 6 workers, each with one thread.", "fails"),
        ("2", "It has 6 workers for HTTP/2.", "fails"),
        ("6", "It has 6 workers for HTTP/2.", "holds"),
        ("5", "It is «».", "holds"),
        ("5  # seconds", "It is «» seconds.", "holds"),
        ("5  # seconds", "It is «» minutes.", "fails"),
        ("'wal'", "It is «».", "holds"),
        ("300", "It lasts 5 minutes, for 7 users.", "weak"),
        ("'wal'", "It is wal.", "weak"),
        ("'wal'", "It is «wal».", "holds"),
        ("'wal'", "It is «in wal mode».", "holds"),
        ("'wal'", "It is «in the wal mode».", "weak"),
        ("'wal'", "It is «wal or delete».", "weak"),
        ("'wal'", "It is «wal 2».", "weak"),
        ("'wal'", "It is wal, or «delete».", "fails"),
        ("'wal'", "It is `wal`, or «delete».", "fails"),
        ("'wal'", "It is `wal`.", "holds"),
        ("'wal'", "It is `wal`, by `V`.", "holds"),
        ("'wal'", "It is `wal`, by `a.V`.", "holds"),
        ("'wal'", "It is `wal`, by `--mode`.", "holds"),
        ("'wal'", "It is `wal`, by `load()`.", "holds"),
        ("'dev'", "It is `dev`.", "holds"),
        ("'wal'", "It is `wal` or `delete`.", "weak"),
        ("'wal'", "It is `delete`, not `wal`.", "fails"),
        ("'wal'", "It is wal, and never wal elsewhere.", "weak"),
        ("True", "It is `True`, not less.", "holds"),
        ("True", "It is `False`.", "fails"),
        ("True", "It is on.", "fails"),
        ("'3.11'", "It is 3.11.", "holds"),
        ("'3.11'", "It is 3.11, or `pypy`.", "weak"),
        ("'3.11'", "It is 3.11, or 3.12.", "weak"),
        ("'3.11'", "It was 3.10 and is 3.11.", "weak"),
        ("'<3.11'", "It is 3.11.", "fails"),
        ("'wal'", "It is delete.", "fails"),
        ("M.FAST", "It is `FAST`.", "holds"),
        ("M.FAST", "It is «FAST mode».", "holds"),
        ("M.FAST", "It is `SLOW`.", "fails"),
        ("M.FAST", "It is 1.", "holds"),
        ("M.SLOW", "It is lazy.", "weak"),
        ("5", "It is `M.`.", "fails"),
        ("'wal'", "It is `x.`.", "fails"),
        ("['ab', 'cd']", "It is `['ab', 'cd']`.", "holds"),
        ("['ab', 'cd']", "It is `['ab', 'cd']`, in `x`.", "holds"),
        ("['ab', 'cd']", "It is `['ab']`, with `ab` and `cd`.", "fails"),
        ("['ab', 'cd']", "It is `['ab']`, in `x`.", "fails"),
        ("['ab', 'cd']", "They are `ab` and `cd`.", "holds"),
        ("['ab', 'cd']", "They are `ab` and `ef`.", "fails"),
        ("['ab', 'cd']", "They are `ef` and `gh`, or else `ab` and `cd`.", "holds"),
        ("['ab', 'cd']", "They are `ab` and `ab`.", "fails"),
        ("['ab', 'cd', 'ef']", "They are `ab` and `cd`.", "fails"),
        ("['ab', 'cd']", "It has `ab` but lacks `cd`.", "weak"),
        ("['ab', 'cd']", "They are `ab` and `cd`, for «it».", "weak"),
        ("['ab', 'cd']", "They are ab and cd, for 5 days.", "weak"),
        ("['ab', 'cd']", "It is ab, for 5 days.", "fails"),
        ("['ab', 'cd']", "They are ab, cd and ef.", "fails"),
        ("[]", "It has 5.", "fails"),
        ("{'ab': 1, 'cd': 2}", "They are `ab` and `cd`.", "weak"),
        ("[1, 2]", "They are 1 and 2.", "holds"),
        ("[1, 2]", "They are 1 and 3.", "fails"),
        ("[1, 2]", "They are 3 and 4.", "fails"),
        ("[1]", "It is 1.", "weak"),
    ],
)
def test_a_name_alone(value, words, expected):
    assert outcome(check({"a.py": f"{ENUM}V = {value}"}, "a.py#V", words)) == expected


@pytest.mark.parametrize(
    ("code", "name", "words", "expected"),
    [
        ("V_SECONDS = [1, 2]", "V_SECONDS", "It waits 1 and 2 seconds.", "holds"),
        ("V_SECONDS = [1, 2]", "V_SECONDS", "It waits 1 and 2 minutes.", "fails"),
        ("SECONDS = {'wait': 5}", "SECONDS.wait", "It waits 5 minutes.", "fails"),
        ("T = {'mode': 'wal'}", "T.mode", "In `T`, it is `wal`.", "holds"),
        ("# seconds\nV = 5", "V", "It waits 5 minutes.", "fails"),
        ("# seconds\nV = 5  # minutes", "V", "It waits 5 seconds.", "fails"),
        ("A = 1  # seconds\nV = 300", "V", "It waits 5 minutes.", "weak"),
        ("def f(): pass", "f", "It is 5.", "weak"),
        ("# in seconds\nV = 300  # the wait", "V", "It waits 5 minutes.", "weak"),
        ("VERSION = '1.2.3'", "VERSION", "It is 1.2.", "fails"),
        ("V = f()", "V", "It is 5.", "fails"),
        ("V = 5", "W", "It is 5.", "fails"),
    ],
)
def test_what_stands_around_a_value(code, name, words, expected):
    assert outcome(check({"a.py": code}, f"a.py#{name}", words)) == expected


@pytest.mark.parametrize(
    ("value", "recorded", "words", "expected"),
    [
        ("5", "5", "It is small.", "holds"),
        ("5", "6", "It is small.", "fails"),
        ("5", "", "It is small.", "fails"),
        ("M.FAST", "FAST", "It is quick.", "holds"),
        ("M.FAST", "SLOW", "It is quick.", "fails"),
        ("5", "5", "It is 6.", "fails"),
        ("5", "5", "It is 5 of 6.", "holds"),
        ("1", "1", "It is 6, for one user.", "fails"),
        ("300", "300", "It is 5 minutes.", "holds"),
        ("'wal'", "wal", "It is so since 2019.", "holds"),
        ("'3.11'", "3.11", "It is 3.12.", "fails"),
        ("'3.11'", "3.11", "It is 3.11, as 3.12 is new.", "holds"),
        ("'sha256'", "sha256", "It has 256 bits.", "holds"),
        ("'sha256'", "sha256", "It has 512 bits.", "fails"),
    ],
)
def test_a_recorded_value(value, recorded, words, expected):
    assert outcome(check({"a.py": f"{ENUM}V = {value}"}, f"a.py#V={recorded}", words)) == expected


@pytest.mark.parametrize(
    ("cited", "other", "words", "expected"),
    [
        (source("a.py#V"), source("a.py#W"), "It is 5.", "weak"),
        (source("a.py#V"), source("b.txt", "It is so."), "It is 5.", "holds"),
        (source("a.py#V=5"), source("a.py#W"), "It is 6.", "holds"),
        (source("a.py#V=5"), source("a.py#W"), "It is 7.", "fails"),
        (source("a.py#V=5"), source("a.py#W@"), "It is 2.", "fails"),
        (source("a.py#V=5"), source("b.txt", "It is 7."), "It is 7.", "holds"),
        (source("a.py#V=5", "7 users"), source("b.txt", "It is so."), "It is 7.", "fails"),
        (source("a.py#V=..9"), source("b.txt", "It is so."), "It is 7.", "fails"),
    ],
)
def test_other_evidence_may_explain_a_figure(cited, other, words, expected):
    assert outcome(check({"a.py": "V = 5  # for 7 users\nW = 6"}, cited, words, [other])) == expected


@pytest.mark.parametrize(
    ("value", "bound", "words", "expected"),
    [
        ("5", "1..9", "It is small.", "holds"),
        ("5", "5..5", "It is small.", "holds"),
        ("5", "6..9", "It is small.", "fails"),
        ("5", "1..4", "It is small.", "fails"),
        ("5", "9..1", "It is small.", "fails"),
        ("'5'", "1..9", "It is small.", "holds"),
        ("'5e0'", "1..9", "It is small.", "fails"),
        ("'1..9'", "1..9", "It is small.", "holds"),
        ("True", "0..9", "It is small.", "fails"),
        ("[5]", "1..9", "It is small.", "fails"),
        ("5", "..9", "It is under 9.", "holds"),
        ("5", "..9", "It is under 8.", "fails"),
        ("5", "..9", "It is over 9.", "fails"),
        ("5", "..9", "It is 9 or more.", "fails"),
        ("5", "..9", "It is 9.", "holds"),
        ("5", "..9", "It is 5.", "holds"),
        ("5", "..9", "It is at least 5.", "holds"),
        ("5", "..9", "Over the whole day it is 9.", "holds"),
        ("5", "1..", "It is at least 1.", "holds"),
        ("5", "1..", "It is under 1.", "fails"),
        ("5", "1..9", "It is at least 9.", "fails"),
        ("5", "1..9", "It is at most 1.", "fails"),
        ("5", "1..9", "It is from 1 to 9.", "holds"),
        ("5", "1..9", "It is from 1 to 8.", "fails"),
        ("5", "1..9", "It is from 1 to 5.", "holds"),
        ("5", "1..9", "It is 8 ms, for 9 users.", "fails"),
        ("5", "..9", "It is 9 for over 200 users.", "holds"),
        ("5  # ms", "..9", "It is over 9 ms for 200 users.", "fails"),
        ("5  # ms", "..9", "It is under 8 ms for 9 users.", "fails"),
        ("5  # ms", "..9", "It is under 8.", "fails"),
        ("5", "..9", "It is under 8 ms, for 9 users.", "holds"),
    ],
)
def test_a_bound(value, bound, words, expected):
    assert outcome(check({"a.py": f"V = {value}"}, f"a.py#V={bound}", words)) == expected


@pytest.mark.parametrize(
    ("address", "excerpt", "expected"),
    [
        ("a.py#f", "return x + 1", "holds"),
        ("a.py#f", "return x + 2", "fails"),
        ("a.py#f", "a note on it", "weak"),
        ("a.py#f@00000000v2", "return x + 1", "fails"),
        ("a.py#V=5", "V = 5", "holds"),
        ("a.py#V=6", "V = 5", "fails"),
        ("a.py#V=6..", "V = 5", "fails"),
    ],
)
def test_a_quote_in_a_declaration(address, excerpt, expected):
    code = "V = 5\ndef f(x):\n    # a note on it\n    return x + 1\ndef g(x):\n    return x + 2\n"
    assert outcome(check({"a.py": code}, source(address, excerpt))) == expected


SECRETS = """\
V = 'hunter2'
LIST = ['ab', 'hunter2']
BYTES = [b'hunter2']
TABLE = {'ab': 1, 'key': 'hunter2'}
NESTED = ['x', {'key': 'hunter2'}]
N = 5  # hunter2
def f():
    return 'hunter2' + ' is the word'
"""


@pytest.mark.parametrize(
    ("cited", "words"),
    [
        ("a.py#LIST=['ab']", "It is so."),
        ("a.py#BYTES=[]", "It is so."),
        ("a.py#LIST", "They are `ab` and `cd`."),
        ("a.py#LIST", "It is `['ab']`."),
        ("a.py#LIST", "It has 5."),
        ("a.py#LIST", "It is so."),
        ("a.py#LIST", ""),
        ("a.py#LIST=1..2", "It is so."),
        ("a.py#TABLE", "It is `{}`."),
        ("a.py#TABLE", "It has 5."),
        ("a.py#TABLE={}", "It is so."),
        ("a.py#NESTED=[]", "It is so."),
        ("a.py#NESTED", "It is `[]`."),
        ("a.py#N", "It is 5."),
        ("a.py#f", "It is so."),
        (source("a.py#f", "return 'other' + ' is the word'"), "It is so."),
        (source("a.py", "TABLE = {'ab': 1, 'key': 'other'}"), "It is so."),
        (source("a.py", "return … ' is the word'"), "It is so."),
    ],
)
def test_only_what_is_cited_is_published(cited, words):
    assert "hunter2" not in repr(check({"a.py": SECRETS}, cited, words))
    assert "hunter2" in repr(check({"a.py": SECRETS}, cited, words, exposure=Exposure.CODE))


@pytest.mark.parametrize(
    ("text", "cited", "words"),
    [
        ("V = 7654", "a.py#V=1", "It is so."),
        ("V = 7654", "a.py#V", "It is 1."),
        ("V = 7654", "a.py#V", "It is small."),
        ("V = 7654", "a.py#V", "It is «»."),
        ("V = 7654", "a.py#V=..9", "It is so."),
        ('{"engines": {"node": "^18||^7654"}}', "package.json#engines.node", "It runs on Node 18."),
        ("V = 7654000", "a.py#V", "It is 7,654 seconds."),
        ("V_7654 = 1", "a.py#V_765", "It is 1."),
        ("It allows 7654 calls a day.", source("a.txt", "It allows 1 calls a day."), "It is so."),
        ('{"dependencies": {"vite": "^6.7654.0"}}', "package.json#dependencies.vite=5", "It is so."),
        ('{"dependencies": {"vite": "^6.7654.0"}}', "package.json#dependencies.vite", "Vite 5.1."),
        ('{"image": "node:6.7654"}', "a.json#image", "It runs on node."),
        ('{"dependencies": {"a": {"version": "7654"}}}', "package.json#dependencies.a=5", "It is so."),
    ],
)
def test_of_an_ignored_file_only_what_was_typed_is_published(text, cited, words):
    files = {(source(cited) if isinstance(cited, str) else cited).path: text}
    assert "7654" not in repr(check(files, cited, words, exposure=Exposure.TYPED))
    assert "7654" in repr(check(files, cited, words))


@pytest.mark.parametrize("cited", ["a.py#f", "a.py#f@00000000v2"])
def test_the_pin_of_an_ignored_file_is_not_published(cited):
    pin = check({"a.py": SECRETS}, "a.py#f@").seen.pin
    assert pin not in repr(check({"a.py": SECRETS}, cited, exposure=Exposure.TYPED))
    assert pin in repr(check({"a.py": SECRETS}, cited))


@pytest.mark.parametrize(
    ("address", "excerpt", "expected"),
    [
        ("a.xml#r.a", "many calls", "holds"),
        ("a.xml#r.b", "many calls", "fails"),
        ("a.xml#r", "few words", "fails"),
        ("a.xml#c=5", "few words", "fails"),
    ],
)
def test_an_excerpt_beside_a_name_in_xml_is_looked_for(address, excerpt, expected):
    text = "<r>\n<a>many calls</a>\n<b>none</b>\n</r>" if "#r" in address else "<c>5</c>"
    assert outcome(check({"a.xml": text}, source(address, excerpt))) == expected


@pytest.mark.parametrize(
    ("value", "printed"), [("5", "5"), ("'wal'", "wal"), ("' '", '" "'), (r"'a\nb'", r'"a\nb"')]
)
def test_a_printed_value(value, printed):
    files = {"a.py": f"V = {value}"}
    assert check(files, "a.py#V", "It is «».").seen.printed == printed
    assert outcome(check(files, "a.py#V", "It is «».", exposure=Exposure.TYPED)) == "fails"


def test_a_list_is_not_shown_to_a_statement_that_gives_none():
    assert "7654" not in repr(check({"a.py": "V = [7654, 1]"}, "a.py#V", "It has 5."))


@pytest.mark.parametrize(("before", "shown"), [("removed", "6 calls"), ("same", WITHHELD)])
def test_only_a_figure_in_the_place_of_a_quoted_one_is_published(before, shown):
    verdict = Verdict(Status.CHANGED, diff=((before, "5 calls"), ("added", "6 calls")))
    assert published(verdict, Exposure.CITED).diff[1] == ("added", shown)
