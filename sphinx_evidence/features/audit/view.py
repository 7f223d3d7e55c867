"""The report of an audit as readers see it: in full, or as a short list under a page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.features.audit.model import RISKS, Evidence, Flag, Report, Stance, Statement
from sphinx_evidence.features.audit.stored import relative
from sphinx_evidence.features.audit.wording import layer_name, limits, next_step, reason
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Excerpt,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
    cell,
    coded,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.notice import notice
from sphinx_evidence.render.words import RATING_TONES, rating_tag, rating_word
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.links import link
from sphinx_evidence.sources.model import WrittenSource

_GRAVEST_FIRST = sorted(Rating, key=lambda rating: rating.height)
_ALARMING = (Rating.FABRICATION_RISK, Rating.DISPUTED)


@dataclass(frozen=True)
class AuditView:
    report: Report
    root: Path
    place: Callable[[Place], Span]
    anchor: str = "audit"
    changed: Collection[Statement] = frozenset()
    """Those whose sentence is no longer on its page. Their rating is not the new sentence's."""
    added: int = 0
    """The statements that the pages have now, and the report lacks."""

    def full(self, title: Heading | None = None) -> Group:
        current = [statement for statement in self.report.statements if statement not in self.changed]
        changed = [statement for statement in self.report.statements if statement in self.changed]
        blocks: list[Block | None] = [
            title,
            *self._counts(current),
            self._heads_up(current),
            self._staleness(),
        ]
        for rating in _GRAVEST_FIRST:
            members = [statement for statement in current if statement.rating is rating]
            section = list(self._section(_capital(rating_word(rating)), members))
            is_sound = rating in (Rating.VERIFIED, Rating.PLAUSIBLE)
            blocks += _folded(section) if is_sound else section
        blocks += self._section(_("Changed since the audit"), changed)
        if vague := self.report.unfalsifiable:
            items = (group(para(*coded(s.text)), para(self.place(s.place), role="small")) for s in vague)
            label = _("Cannot be falsified")
            blocks += Heading(f"{label} ({len(vague)})"), Bullets(tuple(items))
        return group(*blocks, self._notice(), role="audit")

    def short(self) -> Group:
        statements = self.report.statements
        title = ngettext(
            "Verification ({n} claim checked)", "Verification ({n} claims checked)", len(statements)
        )
        ordered = sorted(
            statements, key=lambda s: (s.rating not in _ALARMING, s.rating.height * (s.rating in _ALARMING))
        )
        items = tuple(self._line(statement) for statement in ordered)
        listed = Bullets(items) if items else None
        return group(Heading(title, depth=0), self._staleness(), listed, self._notice(), role="audit")

    def _counts(self, statements: Sequence[Statement]) -> Iterator[Para]:
        count = Counter(statement.rating for statement in statements)
        facts = [
            ngettext("{n} claim", "{n} claims", len(self.report.statements)),
            ngettext("{n} page", "{n} pages", len(self.report.files)),
            _("audited {date}", date=self.report.date),
        ]
        if tags := [tag(f"{count[r]} {rating_word(r)}", RATING_TONES[r]) for r in _GRAVEST_FIRST if count[r]]:
            yield para(*joined(tags, " "), role="check")
        yield para(*joined(facts), role="small")

    def _heads_up(self, statements: Sequence[Statement]) -> Group | None:
        items = tuple(
            group(
                para(
                    Span(s.id, "code", Target("", self._anchor(s))),
                    " ",
                    rating_tag(rating),
                    " ",
                    *coded(s.text),
                )
            )
            for rating in _ALARMING
            for s in statements
            if s.rating is rating
        )
        heading = para(Span(_("Look at these first"), "strong"))
        return group(heading, Bullets(items), role="alert", tone="bad") if items else None

    def _staleness(self) -> Group | None:
        facts = []
        if count := sum(statement in self.changed for statement in self.report.statements):
            facts.append(
                ngettext(
                    "{n} sentence has changed since the audit.",
                    "{n} sentences have changed since the audit.",
                    count,
                )
            )
        if self.added:
            facts.append(
                ngettext(
                    "{n} newer statement was not audited.",
                    "{n} newer statements were not audited.",
                    self.added,
                )
            )
        return group(para(" ".join(facts)), role="alert", tone="warn") if facts else None

    def _section(self, title: str, statements: Sequence[Statement]) -> Iterator[Block]:
        """A large site has thousands of statements with nothing to tell, and those share one table."""
        if not statements:
            return
        yield Heading(f"{title} ({len(statements)})")
        ordered = sorted(statements, key=lambda statement: RISKS.index(statement.risk))
        told = [s for s in ordered if s.flags or s.evidence or s.rivals or s.opinion or s in self.changed]
        if told:
            yield Bullets(tuple(map(self._entry, told)), role="reasons")
        if rest := [
            s for s in ordered if not (s.flags or s.evidence or s.rivals or s.opinion or s in self.changed)
        ]:
            why = "; ".join(dict.fromkeys(reason(statement.basis) for statement in rest))
            summary = _("These show no warning sign, and {reason}.", reason=why)
            yield group(
                para(summary, " ", next_step(rest[0]), role="small"), self._table(title, rest), role="reason"
            )

    def _table(self, title: str, statements: Sequence[Statement]) -> Table:
        rows = tuple(
            (
                cell(para(*coded(s.text)), para(s.id, " · ", self.place(s.place), role="small")),
                cell(para(_category(s.category))),
                cell(para(_risk(s.risk)), sort_key=str(RISKS.index(s.risk))),
            )
            for s in statements
        )
        columns = ((_("Statement"), 68), (_("Category"), 17), (_("Risk"), 15))
        return Table(title, columns, rows, "statements", searchable=len(rows) > 20)

    def _anchor(self, statement: Statement) -> str:
        return f"{self.anchor}-{statement.id.lower()}"

    def _verdict(self, statement: Statement) -> list[Span | str]:
        if statement in self.changed:
            was = _("its earlier wording was rated {rating}", rating=rating_word(statement.rating))
            return [tag(_("changed"), "warn"), " ", Span(was, "muted")]
        return [rating_tag(statement.rating), " ", Span(reason(statement.basis), "muted")]

    def _entry(self, statement: Statement) -> Group:
        risk = _("risk: {level}", level=_risk(statement.risk))
        facts = joined([statement.id, self.place(statement.place), _category(statement.category), risk])
        rivals = (
            group(
                Excerpt(rival.text),
                para(*joined([rival.id, self.place(rival.place)]), role="small"),
                role="source",
            )
            for rival in statement.rivals
        )
        reviewer = self.report.layers["review"].model
        remark = _("{model} remarks: “{words}”", model=reviewer, words=statement.opinion)
        step = _("Run the audit again.") if statement in self.changed else next_step(statement)
        return group(
            para(*coded(statement.text, "strong")),
            para(*facts, role="small"),
            para(*self._verdict(statement), role="check"),
            *map(_pattern, statement.flags),
            *rivals,
            *map(self._source, statement.evidence),
            para(remark, role="small") if statement.opinion else None,
            para(Span(_("Next:"), "strong"), " ", *coded(step), role="check"),
            role="reason",
            tone="warn" if statement in self.changed else RATING_TONES[statement.rating],
            anchor=self._anchor(statement),
        )

    def _line(self, statement: Statement) -> Group:
        """A verified or disputed entry shows its passage even here: the rating rests on it."""
        live = statement not in self.changed
        decisive = [
            e for e in statement.evidence if live and e.stance in (Stance.SUPPORTS, Stance.CONTRADICTS)
        ]
        links = [self._name(item) for item in statement.evidence if live and item not in decisive]
        rivals = (
            para("“", *coded(r.text), "” ", self.place(r.place), role="quoted") for r in statement.rivals
        )
        return group(
            para(*coded(statement.text)),
            para(
                *self._verdict(statement), *(part for name in links for part in (" · ", name)), role="check"
            ),
            *(rivals if live else ()),
            *map(self._source, decisive),
        )

    def _name(self, item: Evidence) -> Span:
        if not is_web(item.address):
            return Span(relative(item.address, self.root), "code")
        shown = item.title or re.sub(r"^https?://", "", without_credentials(item.address))
        return Span(shown, link=link(WrittenSource(item.address, item.locator, item.passage, Place(""))))

    def _source(self, item: Evidence) -> Group:
        facts: list[Span | str | None] = [
            self._name(item),
            item.locator,
            _("secondary source") if item.kind == "secondary" else None,
            item.judge and _("judged by {model}", model=item.judge),
        ]
        return group(
            Excerpt(item.passage) if item.passage else None,
            para(_stance(item.stance), " ", *joined(facts), role="small"),
            para(*coded(item.note), role="small") if item.note and item.stance is Stance.UNREAD else None,
            role="source",
        )

    def _notice(self) -> Group:
        report = self.report
        ran = [
            f"{layer_name(layer.name)} ({layer.model})" if layer.model else layer_name(layer.name)
            for layer in report.layers.values()
            if layer.ran
        ]
        facts = [_("Run on {date}: {layers}.", date=report.date, layers=", ".join(ran))]
        if skipped := [layer_name(layer.name) for layer in report.layers.values() if not layer.ran]:
            facts.append(_("Not run: {layers}.", layers=", ".join(skipped)))
        facts += (f"{_capital(layer_name(x.name))}: {x.note}." for x in report.layers.values() if x.note)
        if report.profiles:
            facts.append(_("Profiles: {names}.", names=", ".join(report.profiles)))
        if count := len(report.not_english):
            facts.append(
                ngettext(
                    "{n} page is not in English, so the rules found only its references.",
                    "{n} pages are not in English, so the rules found only their references.",
                    count,
                )
            )
        return notice(facts, " ".join(limits()))


def _folded(section: Sequence[Block]) -> Sequence[Block]:
    match section:
        case [Heading(text=title), *rest]:
            return [Fold((Span(title),), tuple(rest), is_heading=True)]
    return section


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _pattern(flag: Flag) -> Para:
    label = Span(flag.rule, "code")
    return para(label, ": ", *coded(flag.message), role="small" if flag.advice else "check")


def _stance(stance: Stance) -> Span:
    return {
        Stance.SUPPORTS: tag(_("supports"), "good"),
        Stance.CONTRADICTS: tag(_("contradicts"), "bad"),
        Stance.LEANS: tag(_("comes close"), "info"),
        Stance.UNDECIDED: tag(_("undecided"), "plain"),
        Stance.UNREAD: tag(_("no passage"), "plain"),
    }[stance]


def _category(category: str) -> str:
    return {
        "factual": _("factual"),
        "statistical": _("statistical"),
        "citation": _("citation"),
        "entity": _("entity"),
        "causal": _("causal"),
        "temporal": _("temporal"),
    }[category]


def _risk(risk: str) -> str:
    return {"high": _("high"), "medium": _("medium"), "low": _("low")}[risk]
