"""Each rule by which a statement verifies a dependency, an image or a version, tried alone."""

import pytest

from tests.evidence.support import check, confirmed, outcome, source
from tests.evidence.test_versions import PLACES


def place(name, value, ending=""):
    file, text, key = PLACES[name]
    return {file: text % value}, f"{file}#{key}{ending}"


@pytest.mark.parametrize(
    ("name", "value", "ending", "words", "expected"),
    [
        ("npm", "^6.4.1", "", "", "weak"),
        ("npm", "^6.4.1", "", "We use Vite.", "holds"),
        ("npm", "^6.4.1", "", "We no longer use Vite.", "fails"),
        ("npm", "^6.4.1", "", "We never use Vite 6.", "fails"),
        ("npm", "^6.4.1", "", "We use Vite «».", "holds"),
        ("npm", "^6.4.1", "", "We had Vite 6, and have Vite «7».", "fails"),
        ("npm", "^6.4.1", "", "We use Vite «^6.4.0».", "fails"),
        ("npm", "^6.4.1", "", "We use Vite «latest».", "fails"),
        ("npm", "^6.4.1", "", "We use Vite 5 or 6.", "weak"),
        ("npm", "^6.4.1", "", "We use Vite 7, as it is at 6.", "fails"),
        ("npm", "^6.4.1", "", "We use Vite 6.5.", "fails"),
        ("npm", "^6.4.1", "", "We use Vite `a:6`.", "fails"),
        ("npm", "6.4.1", "", "We use Vite `6.4.1` or 7.", "weak"),
        ("npm", "6", "", "We use Vite 6 or 7.", "weak"),
        ("npm", "github:a/b", "", "We use Vite 6.", "fails"),
        ("npm", "^6.4.1", "=*", "We use Vite.", "holds"),
        ("npm", "^6.4.1", "=*", "We use Vite 7.", "fails"),
        ("npm", "^6.4.1", "=6", "We use it.", "holds"),
        ("npm", "^6.4.1", "=7", "We use it.", "fails"),
        ("npm", "^6.4.1", "=6", "It is at 7.", "fails"),
        ("npm", "^6.4.1", "=6", "We use Vite 6.5.", "holds"),
        ("npm", "^6.4.1", "=~6.4.1", "We use it.", "fails"),
        ("npm", "^6.4.1", "=>=6", "We use it.", "fails"),
        ("npm", "^6.4.1", "=vite", "We use it.", "fails"),
        ("engine", "^18||^20", "", "It runs on Node 18.", "weak"),
        ("engine", "^18||^20", "", "It runs on Node 20.1.", "fails"),
        ("engine", "^18||^20", "", "It runs on Node 18 or later.", "fails"),
        ("engine", "^18||^20", "", "It runs on Node 18 or 19.", "weak"),
        ("engine", ">=18", "", "It runs on Node before 18.", "fails"),
        ("engine", ">=18", "", "It runs on Node before 18 or 19.", "fails"),
        ("go", "18", "", "Go 19 is `18`.", "fails"),
        ("go", "18", "", "We use Go.", "fails"),
        ("go", "18", "=18", "We use Go 18-rc1.", "fails"),
        ("engine", ">=18", "", "It runs on Node 18 or earlier.", "fails"),
        ("image", "node:20.1", "=*", "It runs.", "fails"),
        ("python", ">=3.9,<3.13", "", "It runs on Python 3.9 to 3.13.", "fails"),
        ("python", ">=3.9,<3.13", "", "It runs on Python 3.9 to 3.12.", "weak"),
        ("cargo", '{ version = "1.2" }', "", "We use serde 1.2.", "holds"),
        ("cargo", '{ version = "1.2" }', "", "We use serde 2.", "fails"),
        ("cargo", '{ path = "../serde" }', "", "We use serde.", "holds"),
        ("cargo", '{ path = "../serde" }', "", "We use serde v2.", "fails"),
        ("cargo", "false", "", "We use serde.", "fails"),
        ("module", "v5.1.0 // indirect", "", "We use pgx.", "fails"),
        ("module", "v5.1.0 // indirect", "=*", "We use pgx.", "holds"),
        ("version", "'15'", "", "It is 15 or later.", "holds"),
        ("version", "'15'", "", "It is 14 or later.", "fails"),
        ("version", "{version: '15.1'}", "", "It is 15.1.", "fails"),
        ("version", "'15.1'", "", "It is `15.1`.", "holds"),
        ("version", "stable", "", "It is `beta`.", "fails"),
        ("image", "node:20.1", "", "It runs on Node 20.", "holds"),
        ("image", "node:20.1", "", "It runs on Deno 20.", "fails"),
        ("image", "node:20.1", "", "Node runs it, at 20.", "weak"),
        ("image", "node:20.1", "", "It runs on Node.", "weak"),
        ("image", "node:20.1", "", "It runs on Deno.", "fails"),
        ("image", "node:20.1", "", "It runs on `node:20`.", "holds"),
        ("image", "node:20.1", "", "It runs on `node:18`.", "fails"),
        ("image", "node:20.1", "", "It runs on `node:20` or `node:18`.", "fails"),
        ("image", "node:20.1", "", "It runs on `latest`.", "fails"),
        ("image", "latest:20.1", "", "It runs on `latest`.", "fails"),
        ("image", "node:20.1", "=node:20", "It runs.", "holds"),
        ("image", "node:20.1", "=20", "It runs.", "holds"),
        ("image", "node:20.1", "=deno:20", "It runs.", "fails"),
        ("image", "node:20.1", "=node:slim", "It runs.", "fails"),
        ("image", "node:20.1@sha256:bb", "=node:20.1@sha256:aa", "It runs.", "fails"),
        ("image", "node:slim", "=node", "It runs on Node 20.", "fails"),
    ],
)
def test_a_version(name, value, ending, words, expected):
    assert outcome(check(*place(name, value, ending), words)) == expected


@pytest.mark.parametrize(("words", "expected"), [("We use Vite 6.", "holds"), ("It is at 6.", "weak")])
def test_beside_other_evidence_a_version_needs_its_name(words, expected):
    assert outcome(check(*place("npm", "^6.4.1"), words, [source("b.txt", "It is so.")])) == expected


@pytest.mark.parametrize(
    ("name", "value", "ending", "words", "recorded"),
    [
        ("npm", "^6.4.1", "=5.1", "We use it.", "6.4"),
        ("npm", "^6.4.1", "=^5.1.0", "We use Vite 6.", "^6.4.1"),
        ("engine", "^18||^20", "=16", "It runs.", "^18||^20"),
        ("engine", "^18||^20", "", "It runs on Node 18.", "^18||^20"),
        ("image", "node:slim", "=node:18", "It runs.", "node:slim"),
        ("image", "node:slim", "=deno", "It is at 19.", "node:slim"),
        ("version", "'15.1'", "=stable", "It is 15.", "15.1"),
    ],
)
def test_as_much_is_recorded_as_was_before(name, value, ending, words, recorded):
    files, address = place(name, value, ending)
    assert confirmed(None, files, address, words).partition("=")[2].strip('"') == recorded


def test_a_printed_version_is_the_whole_value():
    assert check(*place("npm", "^6.4.1"), "We use Vite «».").seen.printed == "^6.4.1"


def test_a_denial_cannot_be_confirmed_away():
    assert confirmed(None, *place("npm", "^6.4.1"), "We no longer use Vite.") == "refused"


def test_a_dependency_with_no_version_cannot_be_confirmed_under_the_old_one():
    assert confirmed(None, *place("npm", "github:a/b", "=6"), "We use Vite 6.") == "refused"
