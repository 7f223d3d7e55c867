"""One build, from the moment that all pages are read."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from sphinx_evidence.graph import engine
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.outcome import Outcome, OutcomeInputs

if TYPE_CHECKING:
    from sphinx_evidence.sphinxext.analysis import Analysis


class Build:
    def __init__(self, context: BuildContext) -> None:
        self.context = context

    @cached_property
    def outcome(self) -> Outcome:
        """The last build's, if nothing that it rests on has changed."""
        earlier: tuple[OutcomeInputs, Outcome] | None = self.context.cache.load(
            "outcome", self.context.pages_digest
        )
        return earlier[1] if earlier and self._unchanged(earlier[0]) else self.analysis.conclude()

    @cached_property
    def analysis(self) -> Analysis:
        from sphinx_evidence.sphinxext.analysis import Analysis

        return Analysis(self.context)

    def _unchanged(self, inputs: OutcomeInputs) -> bool:
        app = self.context.app
        return (
            all(settings.holds(app, it) == was for it, was in inputs.conditions.items())
            and all(settings.is_external(app, it) == was for it, was in inputs.external.items())
            and (inputs.can_draw is None or inputs.can_draw == engine.available())
            and inputs.files.unchanged()
            and (
                inputs.checkout is None
                or inputs.checkout == self.context.checkout(authors=inputs.names_authors)
            )
            and not any(self.context.found_files.values())
        )
