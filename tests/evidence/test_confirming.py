"""A reviewer cannot confirm new evidence under a statement that still gives the old."""

import pytest

from sphinx_evidence.evidence.old_values import text_given, value_given
from tests.evidence.support import case_of, check, confirmed, source


@pytest.mark.parametrize(
    ("statement", "old", "new", "given"),
    [
        ("It is 5.", 5, 6, "5"),
        ("It is 5.", 5, 5, None),
        ("It is 5, of 9.", 5, 6, "5"),
        ("It went from 5 to 6.", 5, 6, None),
        ("It is 5 for one user.", 5, 1, "5"),
        ("It is 5.", 5, None, "5"),
        ("It is 1.", 1, True, "1"),
        ("It is 5 minutes.", 300, 600, "5 minutes"),
        ("It is small.", 5, 6, None),
        ("It is enabled.", True, False, "enabled"),
        ("It was enabled, and is disabled.", True, False, None),
        ("It is null.", None, 5, "null"),
        ("It is wal.", "wal", "delete", "wal"),
        ("It is wal.", "wal", "wal mode", None),
        ("It is the one.", "the log", "a file", None),
        ("It has ab.", ["ab", "cd"], ["cd"], "ab"),
        ("It has cd.", ["ab", "cd"], ["cd"], None),
        ("It has cd.", ["ab", "cd"], "cd", None),
        ("It has 5.", {"a": 5, "b": 1}, {"a": 6, "b": 1}, "5"),
        ("It has 1.", {"a": 5, "b": 1}, {"a": 6, "b": 1}, None),
        ("It has 5.", 5, {"a": 6}, "5"),
    ],
)
def test_an_old_value_in_a_statement(statement, old, new, given):
    assert value_given(statement, "V", old, new) == given


@pytest.mark.parametrize(
    ("statement", "before", "after", "is_code", "given"),
    [
        ("It is 5.", "up to 5", "up to 6", False, "5"),
        ("It is slow.", "a slow call", "a quick call", False, "slow"),
        ("It is slow.", "slow(5)", "quick(5)", True, None),
        ("It is slow.", "f('slow')", "f('quick')", True, "slow"),
        ("It uses SHA-256.", "sha256(x)", "blake(x)", True, "SHA256"),
        ("It is 5.", "f(a=5, b=6)", "f(a=6, b=5)", True, "5"),
        ("It is 5.", "f(5, 5)", "f(5, 6)", True, "5"),
        ("It is 5.", "f(5)", "f(a=5)", True, None),
        ("It is 5 minutes.", "f(300)", "f(600)", True, "5 minutes"),
    ],
)
def test_old_words_in_a_statement(statement, before, after, is_code, given):
    assert text_given(statement, before, after, is_code=is_code) == given


@pytest.mark.parametrize(
    ("code", "cited", "words", "expected"),
    [
        ("V = 6", "a.py#V=5", "It is 6.", "a.py#V=6"),
        ("V = 6", "a.py#V=5", "It is small.", "a.py#V=6"),
        ("V = 6", "a.py#V=5", "It is 5.", "refused"),
        ("V = 6", "a.py#V=5", "It is 7.", "refused"),
        ("V = 'delete'", "a.py#V=wal", "It is wal.", "refused"),
        ("V = 6", "a.py#V", "It is 6, not 5.", "a.py#V=6"),
        ("V = 6", "a.py#V", "It is small.", "refused"),
        ("V = 'delete'", "a.py#V", "It is `wal`.", "refused"),
        ("V = 6", "a.py#V=6", "It is 6.", "refused"),
        ("W = 6", "a.py#V=5", "It is small.", "refused"),
        ("V = 6", "a.py#V=..5", "It is small.", "refused"),
        ("V = 6", "a.py#V=..9", "It is small.", "refused"),
        ("V = 6", "a.py#V@00000000v99", "It is small.", "refused"),
        (
            "from enum import Enum\nclass M(Enum):\n    A = 'new'\nV = M.A",
            "a.py#V=old",
            "It is so.",
            "a.py#V=new",
        ),
        (
            "V = 6  # for all the users",
            source("a.py#V=6", "for all our users"),
            "It is 6.",
            "a.py#V=6 | for all the users",
        ),
        ("V = 6", source("a.py#V=5", "V ="), "It is 5.", "refused"),
        ("V = 6", source("a.py#V=5", "V ="), "It is 6.", "a.py#V=6 | V ="),
    ],
)
def test_a_value(code, cited, words, expected):
    assert confirmed(None, {"a.py": code}, cited, words) == expected


@pytest.mark.parametrize(
    ("image", "recorded", "words", "expected"),
    [
        ("node:20.1", "=node:18", "It runs on Node 20.", "a.yaml#image=node:20"),
        ("node:20.1", "=node:18", "It runs on Node.", "a.yaml#image=node:20"),
        ("node:20.1", "=node:18", "It runs on Node 18.", "refused"),
        ("deno:20.1", "=node:18", "It runs on Node.", "refused"),
        ("deno:20.1", "=node:18", "It runs in an image.", "a.yaml#image=deno:20"),
        ("deno:20.1", "", "It runs on Node 20.", "refused"),
        ("node:20.1", "", "It runs on Node.", "a.yaml#image=node"),
        ("node:20.1-slim", "=node:18-slim", "It runs on Node 20-slim.", "a.yaml#image=node:20.1-slim"),
        ("node:slim", "=node:alpine", "It runs on Node.", "a.yaml#image=node:slim"),
    ],
)
def test_an_image(image, recorded, words, expected):
    assert confirmed(None, {"a.yaml": f"image: {image}"}, f"a.yaml#image{recorded}", words) == expected


CODE = "WAIT = 5 * 60\ndef f(x):\n    return g(x, WAIT, 'slow')\n"


@pytest.mark.parametrize(
    ("after", "words", "is_renewed"),
    [
        (CODE.replace("slow", "quick"), "It calls g.", True),
        (CODE.replace("slow", "quick"), "It is slow.", False),
        (CODE.replace("5 *", "6 *"), "It waits 300 seconds.", False),
        (CODE.replace("5 *", "6 *"), "It waits 360 seconds.", True),
        (CODE.replace("f(x)", "h(x)"), "It calls g.", False),
    ],
)
def test_a_pin(after, words, is_renewed):
    old = check({"a.py": CODE}, "a.py#f@").seen.pin
    new = check({"a.py": after}, "a.py#f@").seen.pin
    expected = f"a.py#f@{new}" if is_renewed else "refused"
    assert confirmed({"a.py": CODE}, {"a.py": after}, f"a.py#f@{old}", words) == expected


@pytest.mark.parametrize(
    ("text", "words", "is_taken"),
    [
        ("The API allows 60 calls a minute for each token.", "It has a limit.", True),
        ("The API allows 60 calls a minute for each token.", "It allows 100 calls.", False),
        ("The API allows 60 calls a minute for each token.", "It has «a limit».", False),
        ("Nothing here is like it.", "It has a limit.", False),
    ],
)
def test_a_quote(text, words, is_taken):
    cited = source("a.txt", "The API allows 100 calls a minute for each token.")
    assert confirmed(None, {"a.txt": text}, cited, words) == (f"a.txt | {text}" if is_taken else "refused")


@pytest.mark.parametrize(
    ("cited", "before", "expected"),
    [
        (source("a.py#V"), 5, False),
        (source("a.py#V"), 6, True),
        (source("a.py#V"), 7, False),
        (source("a.py#V", "V = 5"), 6, False),
        (source("a.py#V@00000000", "V = 5"), 6, True),
        (source("a.py#V@00000000", "V = 5"), 5, False),
    ],
)
def test_whether_the_code_has_changed_since_the_statement_was_written(cited, before, expected):
    case = case_of({"a.py": f"V = {before}"}, {"a.py": "V = 5"}, cited, "It is 5, and not 6.")
    assert cited.has_changed_since_written(case) == expected


def test_a_quote_means_its_words():
    assert source("a.txt", "It is so.").meaning(None) == "It is so."
