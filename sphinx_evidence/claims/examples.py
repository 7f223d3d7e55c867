"""A bad and a good example of the rules that authors commonly meet. The tests build each one."""

from __future__ import annotations

from typing import NamedTuple

CODE = "LIMIT = 60\nWAIT = load_wait()\n\n\ndef allows(calls):\n    return calls <= LIMIT\n"

NOTES = "Each token may make 60 calls a minute.\n\nThe trial ran for an hour, and no call was lost.\n"
TESTS = """\
import pytest


def test_limit():
    assert allows(60)


@pytest.mark.skip
def test_burst():
    assert allows(61)
"""
FILES = {"limits.py": ("python", CODE), "notes.txt": ("text", NOTES), "test_calls.py": ("python", TESTS)}
"""The language and text of each file that an example may cite."""


class Example(NamedTuple):
    bad: str
    good: str


def _claim(statement: str, *options: str) -> str:
    return "\n".join([f"```{{claim}} {statement}", *options, "```"])


_SIXTY = "It allows 60 calls."
_VALUE = _claim(_SIXTY, ":source: limits.py#LIMIT")
_QUOTE = _claim(_SIXTY, ":source: limits.py", ":excerpt: LIMIT = 60")
_HOST = _claim("It runs on one host.", ":id: host") + "\n\n"
_DISPUTE = _HOST + _claim("It runs on two hosts.", ":contradicts: host") + "\n\n"
_QUEUE = "One file holds the queue."
_TOKEN = ":excerpt: Each token may make 60 calls a minute."
_NOTED = _claim(_SIXTY, ":source: notes.txt", _TOKEN)
_MAP = """\
```{evidence-map}
title: One host
question: Is one host enough?
verdict: Yes, for now.
updatedAt: 2026-03-09
nodes:
  - {id: stay, type: position, label: Stay, text: Keep one host.}
  - {id: peak, type: unknown, label: Peak, text: The peak is not known.}
edges:
  - {from: peak, to: stay, relation: missing, note: It may be too high.}
sources: []
```"""


def _map_with(right: str, wrong: str) -> Example:
    return Example(_MAP.replace(right, wrong), _MAP)


EXAMPLES = {
    "value-changed": Example(_claim("It allows 100 calls.", ":source: limits.py#LIMIT"), _VALUE),
    "value-not-stated": Example(
        _claim("It allows one call a second.", ":source: limits.py#LIMIT"),
        _claim("It allows one call a second.", ":source: limits.py#LIMIT=60"),
    ),
    "value-unknown": Example(
        _claim("It waits 30 seconds.", ":source: limits.py#WAIT"),
        _claim("It loads the time to wait.", ":source: limits.py#WAIT@e4e7cbf5v2"),
    ),
    "name-missing": Example(_claim(_SIXTY, ":source: limits.py#LIMITS"), _VALUE),
    "code-changed": Example(
        _claim("It refuses calls past the limit.", ":source: limits.py#allows@25a93bfbv2"),
        _claim("It refuses calls past the limit.", ":source: limits.py#allows@f4ae61ffv2"),
    ),
    "quote-changed": Example(
        _claim("It allows 100 calls.", ":source: limits.py", ":excerpt: LIMIT = 100"), _QUOTE
    ),
    "unknown-id": Example(
        _HOST + _claim(_QUEUE, ":depends-on: hosts"), _HOST + _claim(_QUEUE, ":depends-on: host")
    ),
    "at-risk": Example(
        _DISPUTE + _claim(_QUEUE, ":depends-on: host"),
        _DISPUTE + _claim(_QUEUE, ":depends-on: host", ":accept-risk: host@5e8f84c2 Each host has its own."),
    ),
    "broken-fence": Example(
        _claim("`LIMIT` is 60.", ":source: limits.py#LIMIT"),
        _claim("`LIMIT` is 60.", ":source: limits.py#LIMIT").replace("```", "~~~"),
    ),
    "rating-raised": Example(_claim(_SIXTY, ":rating: verified"), _VALUE),
    "invalid-directive": Example("```{claim}\n:source: limits.py#LIMIT\n```", _VALUE),
    "invalid-option": Example(_claim(_SIXTY, ":sources: limits.py#LIMIT"), _VALUE),
    "duplicate-id": Example(_HOST + _claim(_QUEUE, ":id: host"), _HOST + _claim(_QUEUE, ":id: queue")),
    "dependency-cycle": Example(
        _claim(_QUEUE, ":id: queue", ":depends-on: queue"),
        _HOST + _claim(_QUEUE, ":id: queue", ":depends-on: host"),
    ),
    "wording-changed": Example(
        _HOST + _claim(_QUEUE, ":depends-on: host@0b1c2d3e"),
        _HOST + _claim(_QUEUE, ":depends-on: host@bcb1f492"),
    ),
    "incomplete-source": Example(_claim(_SIXTY, _TOKEN), _NOTED),
    "unknown-page": Example("```{claim-table}\n:page: indx\n```", "```{claim-table}\n:page: index\n```"),
    "unverified": Example(_claim(_SIXTY), _VALUE),
    "figure-not-quoted": Example(_claim("It allows 100 calls.", ":source: notes.txt", _TOKEN), _NOTED),
    "quote-moved": Example(
        _claim(_SIXTY, ":source: notes.txt", ":locator: L3", _TOKEN),
        _claim(_SIXTY, ":source: notes.txt", ":locator: L1", _TOKEN),
    ),
    "quote-weak": Example(_claim(_SIXTY, ":source: notes.txt", ":excerpt: token"), _NOTED),
    "not-absent": Example(
        _claim("No setting is loaded at run time.", ":absent: load_wait", ":in: limits.py"),
        _claim("No setting comes from the environment.", ":absent: environ", ":in: limits.py"),
    ),
    "test-skipped": Example(
        _claim("It allows a burst.", ":test: test_calls.py::test_burst"),
        _claim("It allows calls up to the limit.", ":test: test_calls.py::test_limit"),
    ),
    "required-field": _map_with("verdict: Yes, for now.\n", ""),
    "map-date": _map_with("2026-03-09", "9 March 2026"),
    "false-precision": _map_with("label: Stay,", "label: Stay, confidence: 0.8,"),
    "edge-relation": _map_with("relation: missing", "relation: affects"),
    "edge-note": _map_with(", note: It may be too high.", ""),
    "unknown-node": _map_with("to: stay", "to: stays"),
    "unsourced-evidence": _map_with("type: unknown", "type: evidence"),
    "disconnected-node": _map_with(
        "edges:", "  - {id: cost, type: claim, label: Cost, text: It is cheap.}\nedges:"
    ),
}


def cited_files(rule: str) -> list[str]:
    return [name for name in FILES if any(name in text for text in EXAMPLES.get(rule, ()))]


def labelled(rule: str) -> list[tuple[str, str, str]]:
    """The lead, the language and the text of each part of a rule's example."""
    if rule not in EXAMPLES:
        return []
    bad, good = EXAMPLES[rule]
    files = [
        (f"With this in `{name}`:", FILES[name][0], FILES[name][1].rstrip()) for name in cited_files(rule)
    ]
    return [*files, ("This is reported:", "markdown", bad), ("This passes:", "markdown", good)]
