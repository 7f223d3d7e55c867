"""A bad and a good example of the rules that authors commonly meet. The tests build each one."""

from __future__ import annotations

from typing import NamedTuple

CODE = "LIMIT = 60\nWAIT = load_wait()\n\n\ndef allows(calls):\n    return calls <= LIMIT\n"
"""The text of `limits.py`, which the examples cite."""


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

EXAMPLES = {
    "value-changed": Example(_claim("It allows 100 calls.", ":source: limits.py#LIMIT"), _VALUE),
    "value-not-stated": Example(
        _claim("After 60 calls it answers 429.", ":source: limits.py#LIMIT"),
        _claim("After 60 calls it answers 429.", ":source: limits.py#LIMIT=60"),
    ),
    "value-unknown": Example(
        _claim("It waits 30 seconds.", ":source: limits.py#WAIT"),
        _claim("It loads the time to wait.", ":source: limits.py#WAIT@d51aedb7"),
    ),
    "name-missing": Example(_claim(_SIXTY, ":source: limits.py#LIMITS"), _VALUE),
    "code-changed": Example(
        _claim("It refuses calls past the limit.", ":source: limits.py#allows@25a93bfb"),
        _claim("It refuses calls past the limit.", ":source: limits.py#allows@6aff8124"),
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
}


def labelled(rule: str) -> list[tuple[str, str, str]]:
    """The lead, the language and the text of each part of a rule's example."""
    if rule not in EXAMPLES:
        return []
    bad, good = EXAMPLES[rule]
    code = [("With this in `limits.py`:", "python", CODE.rstrip())] if "limits.py" in bad + good else []
    return [*code, ("This is reported:", "markdown", bad), ("This passes:", "markdown", good)]
