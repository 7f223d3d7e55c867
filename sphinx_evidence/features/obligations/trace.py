"""From the settings to every obligation, with its answers and findings."""

from __future__ import annotations

import pkgutil
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import finding
from sphinx_evidence.features.obligations.answers import TagMatcher
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import Tag, Unit
from sphinx_evidence.features.obligations.references.base import Population
from sphinx_evidence.features.obligations.results import Obligation, Trace
from sphinx_evidence.features.obligations.reviews import check_reviews
from sphinx_evidence.features.obligations.rules import RULES
from sphinx_evidence.features.obligations.settings import Declaration, Selection

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.claims.subjects import Subject

_POPULATIONS = {
    "markdown": "documents:Documents",
    "rst": "documents:Documents",
    "swagger": "schemas:Operations",
    "prisma": "schemas:Models",
    "typescript": "typescript:Exports",
    "python": "python:Modules",
}


def needs_claims(entries: Sequence[Declaration]) -> bool:
    return any("claims" in entry.types for entry in entries if not entry.disabled)


def trace_obligations(
    config: Config, entries: Sequence[Declaration], project: Project | None = None
) -> Trace:
    """``project`` is needed only if ``needs_claims``."""
    trace = Trace(Library(config))
    populations = _Populations(trace.library, project)
    for entry in (entry for entry in entries if not entry.disabled):
        for reference in entry.references:
            hosts, units = populations.of(entry.hosts), populations.of(reference.selection)
            trace.obligations.append(Obligation(entry, reference, hosts, units))

    matcher = TagMatcher(trace)
    for obligation in trace.obligations:
        matcher.take(obligation)
        trace.findings += (item for rule in RULES for item in rule(obligation, trace))
    trace.findings += check_reviews(trace)
    for side in dict.fromkeys(side for o in trace.obligations for side in (o.hosts, o.units)):
        trace.findings += (
            *side.problems,
            *(item for source in side.files.values() for item in source.findings),
        )

    def is_dormant(host: Unit, tag: Tag) -> bool:
        """Whether it belongs to an entry that is disabled."""
        for entry in (entry for entry in entries if entry.disabled):
            for reference in entry.references:
                if reference.selection.type == "claims" and project is None:
                    if tag.target.startswith("claim:") or "#" in tag.target.partition(".")[0]:
                        return True
                elif populations.of(reference.selection).find(tag.target, host.source.file):
                    return True
        return False

    trace.findings += matcher.leftovers(is_dormant)
    trace.findings = list(dict.fromkeys(trace.findings))
    return trace


class _Populations:
    def __init__(self, library: Library, project: Project | None) -> None:
        self._library, self._project = library, project
        self._known: dict[tuple[Selection, object], Population] = {}

    def of(self, selection: Selection) -> Population:
        key = (selection, selection.place)
        if key not in self._known:
            self._known[key] = self._load(selection)
        return self._known[key]

    @cached_property
    def _claims(self) -> dict[Subject, Unit]:
        from sphinx_evidence.features.obligations.references.claims import project_units

        assert self._project
        return project_units(self._project)

    def _load(self, selection: Selection) -> Population:
        if selection.type == "claims":
            from sphinx_evidence.features.obligations.references.claims import Claims

            assert self._project
            return Claims(selection, self._library, self._project, self._claims)
        kind = pkgutil.resolve_name(f"{__package__}.references.{_POPULATIONS[selection.type]}")
        population: Population = kind(selection, self._library)
        try:
            population.load()
        except ImportError as error:
            message = f"`{selection.label}` cannot be read without the `obligations` extra ({error})"
            population.problems.append(finding("missing-parser", selection.place, message))
        except OSError as error:
            message = (
                f"the folder `{self._library.shown(str(error.filename))}` cannot be listed: {error.strerror}"
            )
            population.problems.append(
                finding("unparsed-file", selection.place, message, fix="Allow reading it.")
            )
        return population
