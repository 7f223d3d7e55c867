"""Rules about the record that ``verify`` leaves on a source. They check its form, not that it is honest."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.fields import is_address, is_digest, timestamp_day
from sphinx_evidence.maps.hints import kind_of, one_of, state_of
from sphinx_evidence.maps.javascript import to_string
from sphinx_evidence.maps.receipt import excerpt_digest
from sphinx_evidence.maps.rules.view import Item, MapView, Problem

# fmt: off
declare(
    __name__,
    Rule("verification-type", Severity.ERROR,
         "A source's `verification` is not an object.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-status", Severity.ERROR,
         "A verification's `status` is not `verified`.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-method", Severity.ERROR,
         "A verification's `method` is not `normalized-excerpt-match`.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-time", Severity.ERROR,
         "A verification's `checkedAt` is not a UTC timestamp.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-digest", Severity.ERROR,
         "A verification's `contentSha256` or `excerptSha256` is not a lower-case SHA-256 digest.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-locator", Severity.ERROR,
         "A verification's `locatorStatus` is neither `matched` nor `not-machine-checked`.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-url", Severity.ERROR,
         "A verification's `finalUrl` is neither a web address nor a path.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-retrieval-mismatch", Severity.ERROR,
         "A verified source's `retrievedAt` is not the day of its `checkedAt`.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    Rule("verification-excerpt-mismatch", Severity.ERROR,
         "An excerpt was edited after it was verified.",
         "Remove the `verification` block, and run `sphinx-evidence verify FILE --write` again."),
    in_contract=True,
)
# fmt: on

_WORDS = (
    ("verification-status", "status", ("verified",)),
    ("verification-method", "method", ("normalized-excerpt-match",)),
    ("verification-locator", "locatorStatus", ("matched", "not-machine-checked")),
)
_FORMS = (
    ("verification-time", "checkedAt", timestamp_day, "a UTC timestamp that ends in `Z`"),
    ("verification-digest", "contentSha256", is_digest, "64 lower-case hexadecimal digits"),
    ("verification-digest", "excerptSha256", is_digest, "64 lower-case hexadecimal digits"),
    ("verification-url", "finalUrl", is_address, "a web address or an explicit path"),
)


def records(view: MapView) -> Iterator[Problem]:
    for index, source in view.sources:
        path, record = ("sources", index, "verification"), source.get("verification")
        if isinstance(record, dict):
            yield from _well_formed(path, record)
            yield from _still_applies(path, record, source)
        elif record is not None:
            message = f"`verification` must be an object, not {kind_of(record)}"
            yield Problem("verification-type", path, message)


def _well_formed(path: DataPath, record: Item) -> Iterator[Problem]:
    # No "did you mean" here: the cure for a bad record is to verify again, never to type a better one.
    for rule, key, words in _WORDS:
        if record.get(key) not in words:
            yield Problem(rule, (*path, key), f"`{key}` {state_of(record, key)}, and must be {one_of(words)}")
    for rule, key, accepts, form in _FORMS:
        if not accepts(record.get(key)):
            yield Problem(rule, (*path, key), f"`{key}` {state_of(record, key)}, and must be {form}")


def _still_applies(path: DataPath, record: Item, source: Item) -> Iterator[Problem]:
    checked = timestamp_day(record.get("checkedAt"))
    if checked and source.get("retrievedAt") != checked.isoformat():
        message = f"the check was made on {checked}, but `retrievedAt` {state_of(source, 'retrievedAt')}"
        yield Problem("verification-retrieval-mismatch", (*path, "checkedAt"), message)
    recorded, excerpt = record.get("excerptSha256"), source.get("excerpt")
    if isinstance(excerpt, str) and is_digest(to_string(recorded)) and recorded != excerpt_digest(excerpt):
        message = "the excerpt was edited after it was verified"
        yield Problem("verification-excerpt-mismatch", (*path, "excerptSha256"), message)
