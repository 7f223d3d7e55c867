"""A knowledge base as pages: one for each component, an index for each type, and three maps."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.features.knowledge.connections import MAPS
from sphinx_evidence.features.knowledge.graph import Base, Tie
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import RELATES, TYPES
from sphinx_evidence.features.knowledge.text import body_rows, references, shortened
from sphinx_evidence.features.knowledge.view_graph import look, neighbourhood
from sphinx_evidence.features.knowledge.view_words import label_word, map_titles, status_word, type_words
from sphinx_evidence.render import quotes, words
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Figure,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
    cell,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.claim_view import link_lines, state_tags
from sphinx_evidence.render.figure import drawable
from sphinx_evidence.render.links import file_link
from sphinx_evidence.render.markdown import MarkdownBlocks
from sphinx_evidence.render.notice import component_notice
from sphinx_evidence.render.trouble import trouble
from sphinx_evidence.sources.address import is_web

_MOST_NEIGHBOURS, _SEARCH_FROM = 12, 9


@dataclass
class KnowledgePages:
    base: Base
    texts: Mapping[str, str]
    subjects: Mapping[str, Subject]
    """By code."""
    prefix: str
    """Of the pages' names."""
    config: Config

    def page(self, key: str) -> Group:
        """``key`` is a code, a type's folder, a map's name or ``index``."""
        if key in self.subjects:
            return self._component(self.base.by_code[key])
        if key in MAPS:
            return self._map(key)
        prefix = next((code for code, kind in TYPES.items() if kind.folder == key), None)
        return self._type_index(prefix) if prefix else self._overview()

    def _name(self, component: Component) -> list[Span | str]:
        if component.code not in self.subjects:
            return [Span(component.code, "code"), " ", tag(_("unreadable"), "bad")]
        subject = self.subjects[component.code]
        states = joined(state_tags(subject)[1:], " ")
        link = Span(component.title, link=Target(subject.page))
        return [link, " ", Span(component.code, "muted"), *((" ", *states) if states else ())]

    def _component(self, component: Component) -> Group:
        subject, ties = self.subjects[component.code], self.base.ties(component)
        facts: list[Span | str | None] = [
            Span(component.code, "code"),
            status_word(component.status),
            component.confidence
            and _("the author’s confidence: {level}", level=words.level_word(component.confidence)),
            component.updated and _("updated {date}", date=component.updated),
            _("tags: {tags}", tags=", ".join(component.tags)) if component.tags else None,
        ]
        kind = Span(
            type_words(component.code[:2])[0], "tag", Target(f"{self.prefix}/{component.type.folder}"), "info"
        )
        fallen = (
            para(Span(_("Whatever rests on this is at risk:"), "strong"), " ", *trouble(subject))
            if subject.falls
            else None
        )
        sources: list[Block] = [quotes.source_card(source, self.config) for source in subject.sources]
        cited = link_lines(subject)
        return group(
            para(kind, " ", *joined(facts), role="check"),
            group(fallen, role="alert", tone="bad") if fallen else None,
            *self._text(component),
            *((Heading(_("Links")), self._links(ties), self._neighbourhood(subject, ties)) if ties else ()),
            *((Heading(_("In these pages")), *cited) if cited else ()),
            Heading(_("Sources")),
            *(sources or [para(_("No source is given."), role="note")]),
            para(
                _("Kept in:"),
                " ",
                Span(component.file, "code", file_link(self.config, self.base.root / component.file, 1)),
                role="small",
            ),
            component_notice([subject], self.config),
            role="prose",
            anchor=subject.anchor,
        )

    def _text(self, component: Component) -> list[Block]:
        """The file's own words, less its title, its link lines and any heading with nothing under it."""
        linked = {link.line for link in component.links if link.code in self.base.by_code}
        sections: dict[str, list[str]] = defaultdict(list)
        for row in body_rows(self.texts[component.file]):
            if row.number not in linked and (row.section or not row.text.startswith("# ")):
                sections[row.section].append("" if row.is_heading and row.section == "summary" else row.text)
        kept = (rows for name, rows in sections.items() if any(row.strip() for row in rows[bool(name) :]))

        def address(written: str) -> Target | str:
            file = posixpath.normpath(
                posixpath.join(posixpath.dirname(component.file), unquote(written).partition("#")[0])
            )
            other = self.base.files.get(file)
            if other and other.code in self.subjects:
                return Target(self.subjects[other.code].page)
            return written if is_web(written) else ""

        return MarkdownBlocks(self._with_links, address).of("\n".join(row for rows in kept for row in rows))

    def _with_links(self, text: str) -> Iterator[Span]:
        done = 0
        for reference in (r for r in references(text) if r.code in self.subjects):
            alone = (
                text[reference.start - 1 : reference.start] + text[reference.end : reference.end + 1] == "[]"
            )
            yield Span(text[done : reference.start - alone])
            yield Span(text[reference.start : reference.end], link=Target(self.subjects[reference.code].page))
            done = reference.end + alone
        yield Span(text[done:])

    def _links(self, ties: Sequence[Tie]) -> Bullets:
        def item(tie: Tie) -> Group:
            is_theirs = not (tie.line or tie.way or tie.relation is RELATES)
            remarks = [_("written on the other page") if is_theirs else "", tie.note]
            label = tag(label_word(tie.label), look(tie)[2])
            return group(
                para(label, " ", *self._name(self.base.by_code[tie.code])),
                para(*joined(remarks), role="small") if any(remarks) else None,
            )

        return Bullets(tuple(map(item, ties)), "links")

    def _neighbourhood(self, centre: Subject, ties: Sequence[Tie]) -> Group | None:
        others = [
            self.subjects[code] for code in dict.fromkeys(t.code for t in ties) if code in self.subjects
        ]
        diagram = neighbourhood(centre, others[:_MOST_NEIGHBOURS], ties)
        if not others or not drawable(len(diagram.boxes), len(diagram.arrows), self.config):
            return None
        shown = [self.base.by_code[box.key] for box in diagram.boxes]
        targets = tuple(Target(self.subjects[c.code].page) for c in shown)
        details = tuple(
            group(para(*self._name(c)), para(shortened(c.summary, 300), role="small")) for c in shown
        )
        more = len(others) - _MOST_NEIGHBOURS
        note = (
            para(_("The graph leaves out {n} of the links above.", n=more), role="note") if more > 0 else None
        )
        return group(Figure(diagram, targets, details), note)

    def _checks(self, component: Component) -> Para:
        statuses = dict.fromkeys(source.verdict.status for source in self.subjects[component.code].sources)
        return para(*joined(map(words.status_tag, statuses), " ") or [Span(_("none"), "muted")], role="check")

    def _shown(self, *types: str) -> list[Component]:
        return [component for component in self.base.sound(*types) if component.code in self.subjects]

    def _type_index(self, prefix: str) -> Group:
        members = self._shown(prefix)
        rows = tuple(
            (
                cell(
                    para(*self._name(c)),
                    para(shortened(c.summary, 200), role="small")
                    if c.summary.rstrip(".") != c.title
                    else None,
                ),
                cell(para(status_word(c.status))),
                cell(self._checks(c)),
            )
            for c in members
        )
        table = Table(
            type_words(prefix)[1],
            ((_("Title"), 62), (_("Status"), 18), (_("Sources"), 20)),
            rows,
            searchable=len(rows) >= _SEARCH_FROM,
        )
        return group(table, component_notice([self.subjects[c.code] for c in members], self.config))

    def _map(self, name: str) -> Group:
        gaps = {"PR": _("Nothing addresses this yet."), "CL": _("No evidence or argument is linked to this.")}
        items, shown = [], dict[str, None]()
        for component, links in MAPS[name].entries(self.base):
            shown |= dict.fromkeys((component.code, *(other.code for _label, other in links)))
            lines = [
                para(Span(f"{label_word(label)}:", "strong"), " ", *self._name(other), role="check")
                for label, other in links
            ]
            gap = (
                para(gaps[component.code[:2]], role="note")
                if not lines and component.code[:2] in gaps
                else None
            )
            items.append(
                group(
                    para(*self._name(component)), *lines, gap, role="reason", tone="open" if gap else "plain"
                )
            )
        if not items:
            return group(para(_("There is nothing to show yet."), role="note"))
        subjects = [self.subjects[code] for code in shown if code in self.subjects]
        return group(Bullets(tuple(items), "reasons"), component_notice(subjects, self.config))

    def _overview(self) -> Group:
        rows = []
        for prefix, kind in TYPES.items():
            if members := self._shown(prefix):
                counts = (len(members), sum(bool(component.sources) for component in members))
                name = Span(type_words(prefix)[1], link=Target(f"{self.prefix}/{kind.folder}"))
                rows.append((cell(para(name)), *(cell(para(str(n)), sort_key=f"{n:09}") for n in counts)))
        broken = sum(component.broken for component in self.base.files.values())
        trouble = ngettext(
            "{n} file cannot be read, and is not shown.",
            "{n} files cannot be read, and are not shown.",
            broken,
        )
        return group(
            group(para(trouble), role="alert", tone="bad") if broken else None,
            Table(_("Types"), ((_("Type"), 50), (_("Entries"), 22), (_("Sourced"), 28)), tuple(rows))
            if rows
            else para(_("There is nothing to show yet."), role="note"),
            Heading(_("Maps")),
            Bullets(
                tuple(
                    group(para(Span(title, link=Target(f"{self.prefix}/{name}"))))
                    for name, title in map_titles().items()
                )
            ),
            component_notice(list(self.subjects.values()), self.config),
        )
