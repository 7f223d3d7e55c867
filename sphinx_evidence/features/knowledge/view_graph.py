"""The boxes and arrows around one component."""

from __future__ import annotations

from collections.abc import Sequence

from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.knowledge.graph import Tie
from sphinx_evidence.features.knowledge.taxonomy import TYPES
from sphinx_evidence.features.knowledge.text import shortened
from sphinx_evidence.features.knowledge.view_words import label_word
from sphinx_evidence.graph.model import Arrow, Box, Diagram, Head, Line, Shape
from sphinx_evidence.render.claim_view import state_tags
from sphinx_evidence.render.words import RELATION_LOOKS

_LOOKS = {
    **dict.fromkeys(("supports", "supported_by", "argued_by"), "supports"),
    "evidence": "evidence",
    "contradicts": "contradicts",
}
_TOWARD_THE_REASON = ("supported_by", "argued_by", "evidence")
"""These are drawn backward, so that every arrow runs from a reason to what it bears on, as in a map."""


def look(tie: Tie) -> tuple[Line, Head, str]:
    """A link whose direction is open has no arrowhead, and no colour that would take a side."""
    return RELATION_LOOKS[_LOOKS.get(tie.name, "depends-on")] if tie.way else ("dashed", "circle", "plain")


def neighbourhood(centre: Subject, others: Sequence[Subject], ties: Sequence[Tie]) -> Diagram:
    """With one arrow for each of ``others``."""
    first = {tie.code: tie for tie in reversed(ties)}
    boxes = (_box(centre, central=True), *(_box(other, central=False) for other in others))
    return Diagram(
        _("Graph of linked components"), boxes, tuple(_arrow(centre.name, first[o.name]) for o in others)
    )


def _arrow(here: str, tie: Tie) -> Arrow:
    outward, label = bool(tie.line), tie.written
    if tie.relation and tie.way:
        backward = tie.name in _TOWARD_THE_REASON
        outward, label = (tie.way > 0) != backward, tie.relation.inverse if backward else tie.relation.label
    start, end = (here, tie.code) if outward else (tie.code, here)
    return Arrow(start, end, shortened(label_word(label), 24), *look(tie))


def _box(subject: Subject, *, central: bool) -> Box:
    tags = state_tags(subject)[:2]
    tone = tags[1].tone if tags[1:] else "info" if central else "plain"
    shape: Shape = "sheet" if TYPES[subject.name[:2]].level == "strict" else "rounded"
    caption = ", ".join(tag.text for tag in tags)
    return Box(subject.name, caption, shortened(subject.text, 70), shape, tone, strong=central)
