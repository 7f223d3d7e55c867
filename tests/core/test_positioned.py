import json

import pytest
import yaml

from sphinx_evidence.core.positioned import Lines, ParseError, from_yaml, path_text
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.from_yaml import parse_yaml

CONFLICT = "<<<<<<< HEAD\n{0}\n=======\n{0}\n>>>>>>> topic\n"


@pytest.fixture(params=["CBaseLoader", "BaseLoader"])
def either_parser(request, monkeypatch):
    """PyYAML may be installed without its C library."""
    if not hasattr(yaml, request.param):
        pytest.skip("PyYAML has no C parser here")
    monkeypatch.setattr(from_yaml, "_LOADER", getattr(yaml, request.param))


def failure(parse, text):
    with pytest.raises(ParseError) as caught:
        parse(text, 10)
    return str(caught.value), Lines(text).position(caught.value.offset)


def written(tree, text, *path):
    member, found = tree.find(path)
    return text[member[2] : member[3]] if found else None


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        (" \n", "empty", (1, 1)),
        ('{\n"a": 1,\n}', "trailing comma", (2, 7)),
        ("[1, ]", "trailing comma", (1, 3)),
        ("],", "unexpected `]`", (1, 1)),
        ("[1,, 2]", "comma has no value", (1, 4)),
        ('{\n// note\n"a": 1}', "comment", (2, 1)),
        ('{"a": 1 /* note */}', "comment", (1, 9)),
        ("{}\n# note", "comment", (2, 1)),
        ("{\n“a”: 1}", "curly quote", (2, 1)),
        ('{"a": "b”,\n"c": 1}', "curly quote", (1, 9)),
        ('{"a": "b”, "c": 1}', "curly quote", (1, 9)),
        ('{"a”: "b"}', "curly quote", (1, 4)),
        ('{"a": "b”}', "curly quote", (1, 9)),
        ("{'a': 1}", "single quote", (1, 2)),
        ('{"a": "b\nc"}', "line break", (1, 9)),
        ('{"a": "b\tc"}', "tab", (1, 9)),
        ('{"a": "C:\\docs"}', "`\\d` is not a valid escape", (1, 10)),
        ('{"a": "C:\\users\\me"}', "`\\u` is not a valid escape", (1, 10)),
        ('{"a": "say "no" now"}', "unescaped double quote", (1, 12)),
        ("{\n" + CONFLICT.format('"a": 1') + "}", "merge conflict", (2, 1)),
        ('{"NaN": "I",\n"b": NaN}', "`NaN`", (2, 6)),
        ("[-Infinity]", "`Infinity`", (1, 3)),
        ("[True]", "`True` is not a JSON value", (1, 2)),
        ("{a: 1}", "key `a` has no quotes", (1, 2)),
        ('{"a": claim}', "text `claim` has no quotes", (1, 7)),
        ('{"a": 2026-03-01}', "not a JSON number", (1, 11)),
        ('{"a": 1\n"b": 2}', "comma is missing", (1, 8)),
        ('{"a" 1}', "colon is missing", (1, 5)),
        ('{"a": [1}', "does not match", (1, 9)),
        ('{"a":\xa01}', "no-break space", (1, 6)),
        ('{"a": [1,\n', "ends before", (1, 10)),
        ('{"a": "b', "never closed", (1, 7)),
        ("{}\n{}", "more text follows", (2, 1)),
        ("```json\n{}\n```", "code fence", (1, 1)),
        ("title: x", "looks like YAML", (1, 1)),
        ("[" * 11 + "]" * 11, "nested", (1, 11)),
    ],
)
def test_json_errors_name_their_cause(text, cause, position):
    message, found = failure(parse_json, text)
    assert cause in message
    assert found == position


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("# nothing\n", "empty", 1),
        ("a: 1\nlocator: Section: Limits\n", "colon", 2),
        ("a:\n\tb: 1\n", "tab", 2),
        ("a: 1\nb:\xa02\n", "no-break space", 2),
        ('a: 1\nb: "open\nc: 2\n', "never closed", 2),
        ('a: 1\nb: "quoted" and more\n', "closing quote", 2),
        ("a: 1\nb: `code`\n", "cannot start", 2),
        ('a: "C:\\docs"\n', "escape", 1),
        ("a: 1\n" + CONFLICT.format("b: 2"), "merge conflict", 2),
        ("```yaml\na: 1\n```\n", "code fence", 1),
        ("a: 1\nb: !!python/name:os.getcwd\n", "tags", 2),
        ("a: !!set {x}\n", "tags", 1),
        ("a: &x [*x]\n", "alias", 1),
        ("? [a]\n: 1\n", "key must be text", 1),
        ("a: 1\n---\nb: 2\n", "second YAML document", 3),
        ("a: {note: fast, and cheap}\n", "cuts unquoted text short", 1),
        ("a: 1\nb: \x07\n", "U+0007", 2),
        ("<<: 1\n", "merge only objects", 1),
    ],
)
def test_yaml_errors_name_their_cause(either_parser, text, cause, line):
    message, position = failure(parse_yaml, text)
    assert cause in message
    assert position[0] == line


@pytest.mark.parametrize(
    "text", ["no", "on", "Yes", "04:10", "2026-03-01", "2026-03-01T10:00:00Z", "010", "1_000", ".nan", "="]
)
def test_yaml_keeps_as_text_what_json_has_no_word_for(either_parser, text):
    assert parse_yaml(f"{text}: {text}", 10).data == {text: text}


def test_yaml_has_jsons_types(either_parser):
    data = parse_yaml("1: [1, -2.5, 1e3, true, False, null, ~, '7', \"true\"]\nb:\n---\n", 10).data
    assert json.dumps(data) == '{"1": [1, -2.5, 1000.0, true, false, null, null, "7", "true"], "b": null}'


def test_yaml_aliases_and_merges(either_parser):
    text = "a: &a {x: 1, y: 2}\nb:\n  y: 3\n  <<: *a\nc:\n  <<: [*a]\n  x: 4\nd: *a\n"
    tree = parse_yaml(text, 10)
    assert tree.data == yaml.safe_load(text)
    assert not tree.repeats
    assert (written(tree, text, "d"), written(tree, text, "d", "x")) == ("*a", None)


def test_yaml_spans(either_parser):
    text = "é😀: 1\r\nlist:\r\n  - a: 'x'\r\n    b: [1, two]  # note\r\n\r\nend: 0\r\n"
    tree = parse_yaml(text, 10)
    assert written(tree, text, "list", 0) == "a: 'x'\r\n    b: [1, two]"
    assert written(tree, text, "list", 0, "b", 1) == "two"


def test_json_spans():
    text = ' {"é😀" : "]}\\"[[[[" , "\\u0061":[ 1.50 ,{ } ]}\n'
    tree = parse_json(text, 3)
    assert written(tree, text) == text.strip()
    assert [written(tree, text, "a", n) for n in range(3)] == ["1.50", "{ }", None]


@pytest.mark.parametrize("parse", [parse_json, parse_yaml])
def test_repeated_keys(parse):
    text = '{"a": [{"k": 1, "k": 2}]}'
    tree = parse(text, 10)
    assert (tree.data, written(tree, text, "a", 0, "k")) == ({"a": [{"k": 2}]}, "2")
    assert list(tree.repeats) == [(("a", 0, "k"), 8, 16)]


def test_integer_too_long_for_python():
    assert parse_json("9" * 5000, 1).data == float("inf")


def test_path_text():
    assert path_text(("nodes", 2, "$ref", "a b")) == '$.nodes[2].$ref["a b"]'
