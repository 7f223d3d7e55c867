"""A map's node as a box. Its words and its border say how it stands, so colour is never the only sign."""

from __future__ import annotations

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.i18n import _
from sphinx_evidence.graph.model import Box, Line
from sphinx_evidence.render import words


def troubled_nodes(shown: ProjectMap) -> dict[str, str]:
    """Return the tone of each node that has fallen or is at risk, by its id. History is in no trouble."""
    return {
        name: "bad" if node.falls or node.open_risk else "warn"
        for name, node in shown.nodes.items()
        if node.risks or any(fall.kind != "retired" for fall in node.falls)
    }


def node_box(subject: Subject, trouble: str) -> Box:
    """``trouble`` is the node's tone in ``troubled_nodes``, if it has one."""
    node = subject.node
    assert node
    shape, tone = words.NODE_LOOKS[node.type]
    state, line = _state(subject, trouble)
    if trouble or line == "dashed":
        tone = trouble or "plain"
    elif subject.sources and subject.rating is not Rating.VERIFIED:
        tone = words.RATING_TONES[Rating.PLAUSIBLE]
    # Most boxes are evidence, which its shape tells. With both words, a wide graph would not fit a page.
    kind = "" if node.type == "evidence" and state else words.type_word(node.type)
    caption = ": ".join(filter(None, (kind, state)))
    return Box(node.id, caption, node.label, shape, tone, strong=node.type == "position", line=line)


def _state(subject: Subject, trouble: str) -> tuple[str, Line]:
    verdicts, claim = [source.verdict for source in subject.sources], subject.same_as
    if lost := [verdict for verdict in verdicts if verdict.lost]:
        return words.check_tag(lost[0]).text, "heavy"
    if trouble and (subject.falls or (claim and claim.falls)):
        return _("fallen"), "heavy"
    if trouble:
        return _("at risk") if subject.open_risk else _("accepted risk"), "solid"
    if claim:
        return words.rating_word(claim.rating), "dashed" if claim.rating is Rating.UNVERIFIED else "solid"
    if subject.links or not all(verdict.found for verdict in verdicts):
        return _("unchecked"), "dashed"
    if not verdicts:
        return "", "solid"
    return _("matched") if subject.rating is Rating.VERIFIED else _("weak"), "solid"
