"""Small edits to one claim in its page: an option or its statement. Everything else stays byte for byte."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from sphinx_evidence.claims.model import Claim
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import read_text, replace_unless_edited, shown_path
from sphinx_evidence.sources.relocate import words_at

_MAX_BYTES = 100 * 2**20
_LEAD = r"^(?P<lead>[ \t>]*(?:#:[ \t]*)?:?)"


def set_review_date(claim: Claim, day: str) -> None:
    def edit(text: str) -> str | None:
        new, count = re.subn(r"(review-by: *[\"']?)\d{4}-\d\d-\d\d", rf"\g<1>{day}", text, count=1)
        return new if count else _with_option(text, "review-by", day)

    _edit(claim, edit)


def accept_risk(claim: Claim, cause: str, pin: str, reason: str) -> None:
    """An earlier acceptance of this cause, which has lapsed, makes way."""

    def edit(text: str) -> str | None:
        for earlier in (each for each in claim.acceptances if each.target == cause):
            named = re.search(rf"{_LEAD}accept-risk: *{re.escape(cause)}(?:@\w+)?", text, re.MULTILINE)
            said = words_at(text, named.end(), earlier.reason, 20) if named else None
            if not (named and said):
                return None
            option = f"{named['lead']}accept-risk: {cause}@{pin} {reason}"
            return text[: named.start()] + option + text[said.end() :]
        return _with_option(text, "accept-risk", f"{cause}@{pin} {reason}")

    _edit(claim, edit)


def replace_words(claim: Claim, old: str, new: str) -> None:
    def edit(text: str) -> str | None:
        found = words_at(text, 0, old, len(text))
        return text[: found.start()] + new + text[found.end() :] if found else None

    _edit(claim, edit)


def _with_option(text: str, name: str, value: str) -> str | None:
    """Above another option, in its manner. Below one, it could cut a value that goes on over lines."""
    other = re.search(rf"{_LEAD}(?:depends-on|id|source):", text, re.MULTILINE)
    if other is None:
        return None
    other = re.compile(rf"{_LEAD}depends-on:", re.MULTILINE).search(text) or other
    newline = "\r\n" if "\r\n" in text else "\n"
    return f"{text[: other.start()]}{other['lead']}{name}: {value}{newline}{text[other.start() :]}"


def _edit(claim: Claim, edit: Callable[[str], str | None]) -> None:
    path = Path(claim.place.file)
    saved = read_text(path, _MAX_BYTES)
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", saved.text)
    first, last = claim.place.line - 1, claim.last_line or claim.place.line + 1
    column = claim.place.column - 1 if claim.marked else 0
    own = "".join(lines[first:last])
    before, own, after = "".join(lines[:first]) + own[:column], own[column:], "".join(lines[last:])
    is_there = not claim.written or words_at(own, 0, claim.written, len(own))
    # A notebook's strings and an rST table's columns do not take plain edits.
    is_plain = path.suffix.lower() != ".ipynb" and not (path.suffix == ".rst" and own.rstrip().endswith("|"))
    new = edit(own) if is_there and is_plain else None
    if new is None:
        raise EvidenceError(f"cannot edit {shown_path(path)}:{claim.place.line}; make this change by hand")
    replace_unless_edited(path, saved.encode(saved.text), saved.encode(before + new + after))
