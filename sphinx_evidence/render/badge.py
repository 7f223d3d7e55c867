"""The badge: the state of the whole project in a few words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from html import escape

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.graph.text import measure
from sphinx_evidence.render.words import PALETTE


def counts(claims: Sequence[Subject], maps: Sequence[ProjectMap]) -> dict[str, int]:
    live = [claim for claim in claims if claim.live]
    subjects = [*live, *(node for shown in maps for node in shown.nodes.values() if node.live)]
    found = {
        "claims": len(claims),
        "maps": len(maps),
        "live": len(live),
        "verified": sum(claim.rating is Rating.VERIFIED for claim in live),
        "fallen": sum(bool(subject.falls) for subject in subjects),
        "at risk": sum(bool(s.risks) for s in subjects if s.claim or s.is_position),
        "urgent": sum(s.open_risk or any(source.verdict.lost for source in s.sources) for s in subjects),
    }
    return {name: count for name, count in found.items() if count}


def badge(counts: Counter[str]) -> bytes:
    """From the sum of every page's ``counts``, and the number of ``errors``."""
    label, (message, tone) = _("evidence"), _headline(counts)
    left, right = (round(measure(words, 11) * 1.05) + 14 for words in (label, message))
    title = escape(f"{label}: {message}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{title}"><title>{title}</title>'
        f'<rect width="{left + right}" height="20" rx="3" fill="#{PALETTE[tone]}"/>'
        f'<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#3a3f45"/>'
        '<g fill="#fff" font-family="Arial,Helvetica,sans-serif" font-size="11" text-anchor="middle">'
        f'<text x="{left / 2}" y="14">{escape(label)}</text>'
        f'<text x="{left + right / 2}" y="14">{escape(message)}</text></g></svg>\n'
    ).encode()


def _headline(counts: Counter[str]) -> tuple[str, str]:
    """The worst news first."""
    if counts["errors"]:
        return ngettext("{n} error", "{n} errors", counts["errors"]), "bad"
    trouble = [_("{n} fallen", n=counts["fallen"])] if counts["fallen"] else []
    trouble += [_("{n} at risk", n=counts["at risk"])] if counts["at risk"] else []
    if trouble:
        return ", ".join(trouble), "bad" if counts["urgent"] else "warn"
    if not counts["live"]:
        return _("no claims"), "plain"
    tone = "good" if counts["verified"] == counts["live"] else "info"
    return _("{n} of {total} verified", n=counts["verified"], total=counts["live"]), tone
