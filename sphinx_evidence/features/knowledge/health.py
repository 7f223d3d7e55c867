"""What is wrong with a base."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sphinx_evidence.core.dates import parse_date, today
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.features.knowledge.change import Files
from sphinx_evidence.features.knowledge.derived import Metadata, derived_files
from sphinx_evidence.features.knowledge.graph import Base
from sphinx_evidence.features.knowledge.model import BLANK, Component
from sphinx_evidence.features.knowledge.settings import Settings
from sphinx_evidence.features.knowledge.text import Row, body_rows, references

_Problem = tuple[str, int, str]
"""A rule, a line and a message."""
SOURCE_RULES = {"strict": "kb-source-required", "moderate": "kb-source-missing", "relaxed": "kb-unsourced"}
_MOST_FAULTS = 4


def findings(
    base: Base, texts: Mapping[str, str], settings: Settings, files: Files | None = None
) -> Iterator[Finding]:
    """``texts`` has each component's text, by file."""
    files = files or Files(base.root)
    metadata = Metadata(base, files.text, settings)
    for derived in derived_files(base, metadata, files.text):
        if derived.faults:
            more = len(derived.faults) - _MOST_FAULTS
            message = "; ".join([*derived.faults[:_MOST_FAULTS], *([f"and {more} more"] if more > 0 else [])])
            yield finding(derived.rule, Place(str(base.root / derived.file)), message)
    for first, *others in twins(base):
        for other in others:
            yield finding(
                "kb-duplicate-code",
                Place(str(base.root / other.file), 2),
                f"`{first.file}` has the code `{other.code}` too",
            )
    for component in base.files.values():
        file = str(base.root / component.file)
        yield from (finding(p.rule, Place(file, p.line), p.message, fix=p.fix) for p in component.problems)
        if not component.broken:
            for rule, line, message in _problems(component, texts[component.file], base, metadata, settings):
                yield finding(rule, Place(file, line), message)


def twins(base: Base) -> list[list[Component]]:
    groups = defaultdict(list)
    for component in base.files.values():
        groups[component.code].append(component)
    return [group for code, group in groups.items() if code and len(group) > 1]


def _problems(
    component: Component, text: str, base: Base, metadata: Metadata, settings: Settings
) -> Iterator[_Problem]:
    code, wanted = component.code, settings.substrate.maintain
    if not component.sources and component.status != "deprecated":
        level = metadata.level(code[:2])
        message = f"`{code}` has no source, and the level for {component.type.folder} is {level}"
        yield SOURCE_RULES[level], 1, message
    for row in body_rows(text):
        if row.is_code:
            continue
        if wanted.check_broken_references:
            yield from _broken_references(row, component, base)
        if BLANK in row.text:
            yield "kb-blank", row.number, f"`{code}` has a blank to fill in"
    yield from _link_problems(component, base, orphans=wanted.check_orphans)
    updated = parse_date(component.updated or component.created)
    is_current = component.status in ("active", "proposed")
    if updated and is_current and (today() - updated).days > wanted.stale_threshold_days:
        yield "kb-stale", 1, f"`{code}` was last updated on {updated}"


def _broken_references(row: Row, component: Component, base: Base) -> Iterator[_Problem]:
    for reference in references(row.text):
        if reference.code in base.by_code:
            continue
        is_link = any((link.line, link.code) == (row.number, reference.code) for link in component.links)
        if reference.bracketed or is_link:
            yield "kb-broken-reference", row.number, f"no component has the code `{reference.code}`"


def _link_problems(component: Component, base: Base, *, orphans: bool) -> Iterator[_Problem]:
    code, ties = component.code, base.ties(component)
    answered = {other for other, _link in base.pointing_at(code)}
    for tie in ties:
        # A label of the author's own has no known inverse, and an Evidence line needs none.
        is_owed = tie.relation and tie.line and not tie.written.lower().startswith("evidence")
        if is_owed and tie.code not in answered and not base.by_code[tie.code].broken:
            yield "kb-one-sided", tie.line, f"`{tie.code}` has no link back to `{code}`"
    if orphans and not ties:
        yield "kb-orphan", 1, f"`{code}` has no link"
