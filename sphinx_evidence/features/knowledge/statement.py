"""A letter, testimony, op-ed or post, composed from a base. Only sourced components speak in it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import read_text, shown_path
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.words import is_negated
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.features.knowledge.graph import Graph
from sphinx_evidence.features.knowledge.model import BLANK, CitedSource, Component
from sphinx_evidence.features.knowledge.passages import has_verb
from sphinx_evidence.features.knowledge.query import trail
from sphinx_evidence.features.knowledge.quotes import sources_of
from sphinx_evidence.features.knowledge.taxonomy import PREFIX
from sphinx_evidence.features.knowledge.terms import stem, terms
from sphinx_evidence.features.knowledge.text import capitalised
from sphinx_evidence.sources.address import is_web, without_credentials

CHANNELS = {
    "letter": (400, "words"),
    "testimony": (700, "words"),
    "op-ed": (750, "words"),
    "post": (280, "characters"),
}
_TEMPLATES = Path(__file__).parent / "templates"
_CODE = re.compile(rf" ?\(?\[(?:{PREFIX})-\d+\]\)?")
_ROLES = {"PR": "problems", "SO": "solutions", "PL": "solutions", "AR": "arguments", "CL": "arguments"}


class Point(NamedTuple):
    component: Component
    sentences: list[str]
    source: CitedSource


def as_subject(component: Component) -> str:
    """Its title, if that can stand with no citation: it names a matter, is whole, and states no figure."""
    is_matter = component.code[:2] in ("PR", "SO", "PL", "GO", "PJ", "ID", "VA") and component.is_live
    return component.title.rstrip(".") if is_matter and not re.search(r"\d|…$", component.title) else ""


def _repeats(sentence: str, said: Sequence[str]) -> bool:
    """Whether one of ``said`` has its figures, its names, and nearly all of its other words."""
    words = set(terms(sentence))
    telling = set(terms(" ".join(re.findall(r"(?<= )[A-Z]\w*|\d[\d.,]*", sentence))))
    for other in said:
        new = words.difference(terms(other))
        if (
            words
            and len(new) <= len(words) // 8
            and not new & telling
            and is_negated(sentence) == is_negated(other)
        ):
            return True
    return False


def _in_a_sentence(title: str, said: Sequence[str]) -> str:
    """A first word may be a name, so it keeps its capital unless seen without. Title Case is kept whole."""
    first, *rest = title.split() or [""]
    common = {stem(word) for word in re.findall(r"\b[a-z]+\b", " ".join([*said, "a an the"]))}
    if any(word.istitle() for word in rest) and not any(word.islower() and len(word) > 4 for word in rest):
        return f"“{title}”"
    return " ".join([first.lower() if first.istitle() and stem(first.lower()) in common else first, *rest])


def _opening(subject: str, hits: Sequence[Component], points: Sequence[Point]) -> str:
    """What follows "I am writing"."""
    titles = (title for hit in hits if hit.code[:2] == "PR" and (title := as_subject(hit)))
    said = [sentence for point in points for sentence in point.sentences]
    matter = next((title for title in titles if not (has_verb(title) and _repeats(title, said))), subject)
    matter = _in_a_sentence(matter, [*said, subject])
    if any(f"the {matter.lower()}" in sentence.lower() for sentence in said) and not has_verb(matter):
        matter = f"the {matter}"
    return f"{'because' if has_verb(matter) and matter[0] != '“' else 'about'} {matter}"


@dataclass
class Composer:
    graph: Graph
    root: Path
    checker: Checker
    template: Path | None
    """A file, or a folder whose templates replace ours by name."""
    omitted: dict[str, dict[str, str]] = field(default_factory=dict)

    def compose(
        self, hits: Sequence[Component], channel: str, limit: int | None, given: Mapping[str, str]
    ) -> dict[str, Any]:
        near = trail(self.graph, hits, other_problems=not any(hit.code[:2] == "PR" for hit in hits))
        against = [argument for argument in near.pop("arguments_against") if argument.is_live]
        ours = [*hits, *near["problems"], *near["solutions"], *near["claims"], *near["arguments_for"]]
        ours = [c for c in ours if c not in against]
        points = self._points(ours, against)
        asks = [title for c in ours if c.code[:2] in ("SO", "PL") and (title := as_subject(c))]
        limit, unit = limit or CHANNELS[channel][0], CHANNELS[channel][1]
        opening = _opening(given["subject"], hits, points)
        while True:
            said = [sentence for point in points for sentence in point.sentences]
            context = self._context(points, against) | {
                "asks": [ask for ask in dict.fromkeys(asks) if not _repeats(ask, said)][:3],
                "opening": opening,
                "date": str(today()),
                **given,
            }
            body = self._render(channel, context, self.template)
            length = len(body) if unit == "characters" else len(body.split())
            if length <= limit:
                break
            if len(points) > 1:
                self._omit(points.pop().component, "there is no room for it")
            elif len(points[0].sentences) > 1 or asks:
                points, asks = [points[0]._replace(sentences=points[0].sentences[:1])], []
            else:
                raise EvidenceError(
                    f"even one sourced sentence takes {length} {unit}, and the limit is {limit}; see --limit"
                )
        self._note_named_titles(context["asks"], body)
        lists = {
            "sources": context["sources"],
            "counterarguments": context["counterarguments"],
            "omitted": list(self.omitted.values()),
        }
        notes = self._render(
            "notes", context | lists, self.template if self.template and self.template.is_dir() else None
        )
        return {
            "channel": channel,
            "text": body,
            "length": length,
            "limit": limit,
            "unit": unit,
            "notes": notes,
            **lists,
        }

    def _points(self, ours: Sequence[Component], against: Sequence[Component]) -> list[Point]:
        # What bears out only an objection is not our evidence.
        theirs = {fact.code for argument in against for fact in self.graph.evidence_for(argument)}
        facts = [fact for c in ours for fact in self.graph.evidence_for(c)]
        wanted = {c.code: c for c in (*ours[:1], *facts, *ours) if c in facts or c.code not in theirs}
        points, said = [], list[str]()
        for point in filter(None, map(self._point, wanted.values())):
            if new := [sentence for sentence in point.sentences if not _repeats(sentence, said)]:
                points.append(point._replace(sentences=new))
                said += new
            else:
                self._omit(point.component, "it repeats what is already said")
        if not points:
            reasons = "; ".join(f"{code}: {entry['reason']}" for code, entry in self.omitted.items())
            raise EvidenceError(
                f"nothing on this subject has a source to cite{f' ({reasons})' if reasons else ''}"
            )
        return points

    def _note_named_titles(self, asks: Sequence[str], body: str) -> None:
        for entry in self.omitted.values():
            if (title := entry["title"].rstrip(".")) in asks and title in body:
                entry["reason"] += ", so only its title is named"

    def _omit(self, component: Component, reason: str) -> None:
        self.omitted[component.code] = {"code": component.code, "title": component.title, "reason": reason}

    def _standing(self, component: Component) -> CitedSource | None:
        """The source to cite: one whose quote was found, else any whose quote is not known to be missing."""
        checks = [self.checker.check(source.evidence) for source in sources_of(component, self.root)]
        usable = [(not check.found, at) for at, check in enumerate(checks) if not check.lost]
        return component.sources[min(usable)[1]] if usable else None

    def _point(self, component: Component) -> Point | None:
        if component.code[:2] == "DS" or component.is_stub:
            return None
        text, source = _CODE.sub("", component.summary or component.title), self._standing(component)
        reasons = {
            "it describes a person or an organization": component.code[:2] in ("PE", "OR"),
            "it is deprecated": component.status == "deprecated",
            "it has no source": not component.sources,
            "its quote is not in its source": source is None,
            "it has a blank to fill in": BLANK in text,
        }
        if reason := next((reason for reason, applies in reasons.items() if applies), None):
            self._omit(component, reason)
            return None
        assert source
        return Point(
            component, [capitalised(text[start:end]) for start, end in split_sentences(text)[:2]], source
        )

    def _context(self, points: Sequence[Point], against: Sequence[Component]) -> dict[str, Any]:
        sources: dict[tuple[str, str], dict[str, Any]] = {}

        def number(component: Component, source: CitedSource) -> int:
            inside = os.path.normpath(component.folder(self.root) / source.url)
            url = (
                without_credentials(source.url)
                if is_web(source.url)
                else shown_path(inside, self.root.parent)
            )
            entry = {
                "number": len(sources) + 1,
                "url": url,
                "components": [],
                **{k: getattr(source, k) for k in ("title", "locator", "accessed")},
            }
            sources.setdefault((url, source.locator), entry)["components"].append(component.code)
            return int(sources[url, source.locator]["number"])

        roles: dict[str, list[str]] = {role: [] for role in ("problems", "facts", "arguments", "solutions")}
        for point in sorted(
            points, key=lambda point: list(roles).index(_ROLES.get(point.component.code[:2], "facts"))
        ):
            mark = number(point.component, point.source)
            cited = (
                re.sub(r"([.!?]?)$", rf" [{mark}]\1", s if s[-1] in ".!?" else f"{s}.", count=1)
                for s in point.sentences
            )
            roles[_ROLES.get(point.component.code[:2], "facts")].append(" ".join(cited))
        counters = [
            {
                "code": c.code,
                "title": c.title,
                "source": number(c, source) if (source := self._standing(c)) else None,
            }
            for c in against
        ]
        return {**roles, "counterarguments": counters, "sources": list(sources.values())}

    def _render(self, name: str, context: Mapping[str, Any], own: Path | None) -> str:
        from jinja2 import StrictUndefined
        from jinja2.sandbox import SandboxedEnvironment

        path = (
            own
            if own and not own.is_dir()
            else next(p for f in (own or _TEMPLATES, _TEMPLATES) if (p := f / f"{name}.txt").exists())
        )
        text = read_text(path, 2**20).text
        try:
            environment = SandboxedEnvironment(
                undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
            )
            return re.sub(r" *\n{2,}", "\n\n", environment.from_string(text).render(context)).strip()
        except Exception as error:  # a template can raise anything
            line = f":{error.lineno}" if hasattr(error, "lineno") else ""
            raise EvidenceError(f"cannot use the template {shown_path(path)}{line}: {error}") from None
