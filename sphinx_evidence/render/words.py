"""The reader's word and the look for each rating, check, node type and relation."""

from __future__ import annotations

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.problems import FileMissing
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.graph.model import Arrow, Head, Line, Shape
from sphinx_evidence.render.blocks import Span, tag
from sphinx_evidence.sources.model import Status

PALETTE = {
    "good": "17692F",
    "info": "1D5BB5",
    "warn": "855400",
    "bad": "B3261E",
    "open": "6F3FB5",
    "plain": "555D66",
}
"""Each tone on white, for outputs without our stylesheet."""


RATING_TONES = {
    Rating.VERIFIED: "good",
    Rating.PLAUSIBLE: "info",
    Rating.UNVERIFIED: "plain",
    Rating.DISPUTED: "bad",
    Rating.FABRICATION_RISK: "bad",
}
NODE_LOOKS: dict[str, tuple[Shape, str]] = {
    "position": ("pill", "info"),
    "claim": ("rounded", "plain"),
    "evidence": ("sheet", "good"),
    "unknown": ("hexagon", "open"),
}
RELATION_LOOKS: dict[str, tuple[Line, Head, str]] = {
    "supports": ("solid", "arrow", "good"),
    "contradicts": ("heavy", "bar", "bad"),
    "qualifies": ("dashed", "diamond", "warn"),
    "missing": ("dotted", "circle", "open"),
    "depends-on": ("solid", "open", "info"),
    "supersedes": ("dash-dot", "arrow", "plain"),
    "evidence": ("dotted", "open", "open"),
}


def rating_word(rating: Rating) -> str:
    return {
        Rating.VERIFIED: _("verified"),
        Rating.PLAUSIBLE: _("plausible"),
        Rating.UNVERIFIED: _("unverified"),
        Rating.DISPUTED: _("disputed"),
        Rating.FABRICATION_RISK: _("fabrication risk"),
    }[rating]


def rating_tag(rating: Rating) -> Span:
    return tag(rating_word(rating), RATING_TONES[rating])


def status_tag(status: Status) -> Span:
    word, tone = {
        Status.MATCHED: (_("matched"), "good"),
        Status.MOVED: (_("moved"), "warn"),
        Status.CHANGED: (_("changed"), "bad"),
        Status.NOT_FOUND: (_("not found"), "bad"),
        Status.UNREACHABLE: (_("unreachable"), "plain"),
        Status.UNCHECKED: (_("not checked"), "plain"),
    }[status]
    return tag(word, tone)


def is_missing(check: Verdict) -> bool:
    return isinstance(check.problem, FileMissing)


def check_tag(check: Verdict) -> Span:
    return tag(_("file missing"), "bad") if is_missing(check) else status_tag(check.status)


def level_word(level: str) -> str:
    """For the confidence that an author records."""
    return {"high": _("high"), "medium": _("medium"), "low": _("low"), "none": _("none")}.get(level, level)


def type_word(node_type: str) -> str:
    return {
        "position": _("position"),
        "claim": _("claim"),
        "evidence": _("evidence"),
        "unknown": _("unknown"),
    }[node_type]


def relation_word(relation: str) -> str:
    return {
        "supports": _("supports"),
        "contradicts": _("contradicts"),
        "qualifies": _("qualifies"),
        "missing": _("missing"),
        "depends-on": _("depends on"),
        "supersedes": _("supersedes"),
        "evidence": _("draws on"),
    }[relation]


def inverse_word(relation: str) -> str:
    return {
        "supports": _("supported by"),
        "contradicts": _("contradicted by"),
        "qualifies": _("qualified by"),
        "depends-on": _("needed by"),
        "supersedes": _("superseded by"),
        "evidence": _("evidence for"),
    }[relation]


def relation_tag(relation: str, *, inverse: bool = False) -> Span:
    return tag((inverse_word if inverse else relation_word)(relation), RELATION_LOOKS[relation][2])


def arrow(start: str, end: str, relation: str) -> Arrow:
    return Arrow(start, end, relation_word(relation), *RELATION_LOOKS[relation])
