"""A review for people: as text for a terminal, and as Markdown for a pull request."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import click

from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.history.base import Base
from sphinx_evidence.history.causes import Cause
from sphinx_evidence.history.changes import Change, changed_words
from sphinx_evidence.history.review import LEADING, Entry
from sphinx_evidence.history.snapshot import OPEN

MOST_MARKDOWN_BYTES = 60_000
"""GitHub refuses a comment of over 65,536 characters, and people put a few of their own around ours."""
MARKER = "<!-- sphinx-evidence diff -->"
_LONGEST_VALUE = 600
_MOST_ROWS = 12
_COLOURS = {"-": "red", "+": "green"}
_QUOTED = (
    *("claim", "wording", "acknowledgement", "source"),
    *("map", "question", "title", "verdict", "counterevidence", "unknown", "node", "note"),
)
"""Aspects whose values are sentences, which get lines of their own."""
_SILENCED = {
    "superseded": "is superseded",
    "retired": "stands in a retired decision record",
    "quote-lost": "has lost its own quote",
}
_NOUNS = {
    "check": "check of source",
    "node-source": "source of node",
    "node-id": "node id",
    "note": "note on",
    "acknowledgement": "accepted risk from",
    "lowered-rating": "lowered rating",
    "review-date": "review date",
}


@dataclass(frozen=True)
class Style:
    """How to write what authors wrote: their names and paths, and their sentences."""

    name: Callable[[str], str]
    words: Callable[[str], str]


PLAIN = Style(one_line, one_line)


def headline(entry: Entry, style: Style) -> str:
    """The subject and what happened to it. Sentences that changed are left to ``quoted``."""
    subject, change = entry.subject, entry.change
    if subject.kind == "settings":
        return f"severity of {style.name(change.part)}: {change.before} → {change.after}"
    kind = "decision" if ("status", "") in subject.facts else subject.kind
    name = style.name(subject.name) if subject.name else f"“{style.words(_cut(subject.wording, 60))}”"
    remark = f" ({style.words(_cut(entry.remark, _LONGEST_VALUE))})" if entry.remark else ""
    if change.aspect == subject.kind:
        return f"{kind} {name} {change.action}" if subject.name else f"{kind} {change.action}"
    return f"{kind} {name}: {_happened(entry, style)}{remark}"


def _happened(entry: Entry, style: Style) -> str:
    change, part = entry.change, style.name(entry.change.part) if entry.change.part else ""
    if change.aspect == "risk":
        return _risk(change, part)
    if change.aspect == "counterevidence" and entry.subject.kind == "claim":
        return _dispute(entry, part)
    if change.aspect == "body":
        return f"body {change.action}"
    if change.aspect == "validity":
        return f"now {change.after}" if change.before else change.after
    if change.aspect == "receipt":
        return f"changed in other fields, such as dates (receipt {change.before[:12]} → {change.after[:12]})"
    if change.aspect == "standing":
        return "is live again" if change.after == "live" else _SILENCED[change.after]
    if change.now and change.aspect == "counterevidence":
        return f"edge {part} turned from contradicts to {style.words(_cut(change.now, 60))}"
    if change.now:
        return f"node {part} is no longer an unknown"
    return _values(change, part, style)


def _risk(change: Change, part: str) -> str:
    if not change.after:
        return f"no longer at risk from {part}" if part else "no longer at risk"
    if change.before:
        return "at risk, and the risk is no longer accepted" if change.after == OPEN else "risk now accepted"
    return "at risk" if change.after == OPEN else "at risk, accepted"


def _dispute(entry: Entry, part: str) -> str:
    change = entry.change
    if change.now in _SILENCED:
        return f"{_SILENCED[change.now]}, so it no longer disputes {part}"
    if entry.in_base:
        return f"removed, and it contradicted {part}"
    now = f", and now {change.now} it" if change.now else ""
    return f"contradicts {part}" if change.after else f"no longer contradicts {part}{now}"


def _values(change: Change, part: str, style: Style) -> str:
    what = _NOUNS.get(change.aspect, change.aspect)
    if part and change.aspect != "node-id":
        what += f" {part}"
    if change.aspect in _QUOTED:
        return f"{what} {change.action}"
    write = style.name if change.aspect in ("id", "node-id", "file", "node-source") else style.words
    values = " → ".join(
        write(_cut(value, _LONGEST_VALUE)) for value in (change.before, change.after) if value
    )
    return f"{what} {values}" if change.action == "changed" else f"{what} {change.action} ({values})"


def quoted(change: Change) -> list[tuple[str, str]]:
    """The sentences that went and came, each with its sign."""
    signed = (("-", change.before), ("+", change.after))
    return [(sign, text) for sign, text in signed if text and change.aspect in _QUOTED]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _sections(entries: Sequence[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    unexplained = (entry for entry in entries if entry.cause is None)
    return ((title, list(members)) for title, members in groupby(unexplained, lambda entry: entry.section))


def cause_lines(cause: Cause, style: Style) -> list[str]:
    """Each statement that cites it, then what rests on those."""
    lines = []
    for version, reason in cause.claims.items():
        verdict = style.words(_cut(reason, _LONGEST_VALUE)) if reason else "still holds"
        where = style.name(f"{version.file}:{version.line}")
        lines.append(f"“{style.words(_cut(version.wording, _LONGEST_VALUE))}” ({where}): {verdict}")
    if resting := [*map(style.name, list(cause.dependants)[:10]), *map(style.words, cause.decisions)]:
        more = f" and {len(cause.dependants) - 10} more" if len(cause.dependants) > 10 else ""
        lines.append(f"{'At risk' if cause.breaks else 'Resting on it'}: {', '.join(resting)}{more}")
    return lines


def evidence_lines(cause: Cause) -> list[str]:
    """As in a patch."""
    rows = list(difflib.unified_diff(cause.before.splitlines(), cause.after.splitlines(), lineterm="", n=1))[
        3:
    ]
    rows = ["…" if row.startswith("@@") else f"{row[0]} {row[1:].expandtabs(4)}" for row in rows]
    return [one_line(_cut(row, 200)) for row in rows[:_MOST_ROWS]] + (["…"] if len(rows) > _MOST_ROWS else [])


def _cause_sections(causes: Sequence[Cause]) -> Iterator[tuple[str, bool, list[Cause]]]:
    for breaks, members in groupby(causes, lambda cause: cause.breaks):
        yield (
            "Changes that break a claim" if breaks else "Changes under claims that still hold",
            breaks,
            list(members),
        )


def _summary(entries: Sequence[Entry], causes: Sequence[Cause], base: Base, style: Style) -> str:
    entries = [entry for entry in entries if entry.cause is None]
    total = len(entries) + len(causes)
    ref = style.name(_cut(base.ref, 200))
    since = f"since {ref}" if base.commit.startswith(base.ref) else f"since {ref} ({base.commit[:8]})"
    if base.diverged:
        since = f"since this branch left {ref} ({base.commit[:8]})"
    if not total:
        return f"No change to the evidence {since}."
    leading = sum(entry.leading for entry in entries) + sum(cause.breaks for cause in causes)
    close = f"{leading} {'needs' if leading == 1 else 'need'} a close look"
    if not leading:
        close = "none needs a close look"
    return f"{total} change{'' if total == 1 else 's'} to the evidence {since}; {close}."


def as_text(entries: Sequence[Entry], causes: Sequence[Cause], base: Base, path: Callable[[str], str]) -> str:
    lines = []
    for title, breaks, found in _cause_sections(causes):
        lines.append(click.style(f"{title} ({len(found)})", fg="red" if breaks else None, bold=True))
        for cause in found:
            where = f"{path(cause.file)}:{cause.line}" if cause.line else cause.file
            lines.append(one_line(f"  {where}: {cause.reach}"))
            lines += (f"      {click.style(row, fg=_COLOURS.get(row[0]))}" for row in evidence_lines(cause))
            lines += (f"    {line}" for line in cause_lines(cause, PLAIN))
        lines.append("")
    for title, members in _sections(entries):
        lines.append(
            click.style(f"{title} ({len(members)})", fg="red" if title in LEADING else None, bold=True)
        )
        for entry in members:
            where = one_line(f"{path(entry.subject.file)}:{entry.line}") + (
                " (base)" if entry.in_base else ""
            )
            lines.append(f"  {where}: {headline(entry, PLAIN)}")
            for sign, text in _emphasised(entry.change, one_line, lambda text: click.style(text, bold=True)):
                lines.append(f"      {click.style(sign, fg='red' if sign == '-' else 'green')} {text}")
        lines.append("")
    return "\n".join([*lines, _summary(entries, causes, base, PLAIN)])


def _emphasised(
    change: Change, write: Callable[[str], str], stress: Callable[[str], str]
) -> list[tuple[str, str]]:
    lines = quoted(change)
    if len(lines) < 2:
        return [(sign, write(text)) for sign, text in lines]
    return [
        (sign, " ".join(stress(write(text)) if differs else write(text) for text, differs in runs))
        for sign, runs in zip("-+", changed_words(change.before, change.after), strict=True)
    ]


def _code(text: str) -> str:
    text = one_line(_cut(text, 200))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


_LINKABLE = re.compile(
    r"[@#]|://|www\.|:[\w+-]+:|\bGH-\d|[!&%~$^]\w|\b(?=\w*\d)[0-9a-f]{7,40}\b", re.IGNORECASE
)


def _escaped(text: str) -> str:
    """Forges link mentions, issues, commits and addresses even when escaped, but never inside code."""
    return " ".join(
        _code(word) if _LINKABLE.search(word) else re.sub(r"([\\`*_\[\]<>|&~$!{}])", r"\\\1", one_line(word))
        for word in text.split(" ")
    )


MARKDOWN = Style(_code, _escaped)


def as_markdown(entries: Sequence[Entry], causes: Sequence[Cause], base: Base) -> str:
    """What does not fit is counted. The leading sections come first, so they are the last to be cut."""
    lines = [MARKER, "## Evidence changes", "", _summary(entries, causes, base, MARKDOWN)]
    room = MOST_MARKDOWN_BYTES - 4000  # for the summary, and each section's heading and count
    sections = [
        (title, breaks, list(map(_cause_item, found))) for title, breaks, found in _cause_sections(causes)
    ]
    sections += ((title, title in LEADING, list(map(_item, found))) for title, found in _sections(entries))
    for title, is_leading, members in sorted(sections, key=lambda section: not section[1]):
        lines += ["", f"### {'⚠️ ' if is_leading else ''}{title} ({len(members)})", ""]
        for number, item in enumerate(members):
            room -= len(item.encode()) + 1
            if room < 0:
                lines.append(
                    f"- … {len(members) - number} not shown. Run `sphinx-evidence diff` to see them all."
                )
                break
            lines.append(item)
    return "\n".join(lines)


def _cause_item(cause: Cause) -> str:
    where = _code(f"{cause.file}:{cause.line}" if cause.line else cause.file)
    rows = evidence_lines(cause)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", " ".join(rows))), default=0))
    patch = [f"  {row}" for row in (f"{fence}diff", *rows, fence)] if rows else []
    statements = [f"  - {line}" for line in cause_lines(cause, MARKDOWN)]
    return "\n".join([f"- {where}: {_escaped(cause.reach)}", *patch, *statements])


def _item(entry: Entry) -> str:
    change = entry.change
    where = _code(f"{entry.subject.file}:{entry.line}") + (" in the base" if entry.in_base else "")
    words = headline(entry, MARKDOWN)
    lines = [f"- {words[0].upper()}{words[1:]} · {where}"]
    for sign, text in _emphasised(_shortened(change), _escaped, lambda text: f"<b>{text}</b>"):
        lines.append(f"  - {'Was' if sign == '-' else 'Now'}: {text}")
    return "\n".join(lines)


def _shortened(change: Change) -> Change:
    """Long texts are cut from just before where they start to differ, so that the difference shows."""
    before, after = change.before, change.after
    if max(len(before), len(after)) > _LONGEST_VALUE:
        same = next(
            (i for i, (a, b) in enumerate(zip(before, after + "\0", strict=False)) if a != b), len(before)
        )
        if same > _LONGEST_VALUE // 2:
            before, after = (f"…{text[same - 80 :]}" for text in (before, after))
    return Change(change.aspect, change.part, _cut(before, _LONGEST_VALUE), _cut(after, _LONGEST_VALUE))
