"""All that one page says of the code. No code is looked at, so this can be kept until the page changes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.core.findings import Place
from sphinx_evidence.english.words import any_of, code_in, masked
from sphinx_evidence.features.audit.in_code.in_docstrings import documented_parameters
from sphinx_evidence.features.audit.in_code.mentions import FLAG, KNOWS_IT, Mentions, is_distinct
from sphinx_evidence.features.audit.in_code.stated import Stated, stated_values
from sphinx_evidence.features.audit.in_code.subjects import DESCRIBES_A_VALUE, Outline, name_in
from sphinx_evidence.features.audit.in_code.tables import choice_cells
from sphinx_evidence.features.audit.in_code.uses import (
    FlagUse,
    NameUse,
    Parameter,
    Site,
    Use,
    WordUse,
)
from sphinx_evidence.features.audit.prose.page import EVERYTHING, Paragraph, Prose, blocks_with_leads
from sphinx_evidence.features.audit.sentences import Sentence, is_of_its_day
from sphinx_evidence.sources.address import is_web

_OBJECT = re.compile(
    r"(?:py:)?(?:auto)?(?:function|class|exception|(?:class|static|co|coroutine|decorator)?method|attribute"
    r"|property|data|decorator|co(?:routine)?function)"
)
_INNER_OBJECT = re.compile(r"(?m)^\s*(?:\.\. (?:py:)?\w*(?:method|function|class|attribute)::|[`:]{3,}\{)")
_MODULE = re.compile(r"(?:py:)?(?:auto|current)?module")
_TO_BE_WRITTEN = any_of(
    r"""your|my|implement\w*|defin(?:e|ing)|creat(?:e|ing)|add|write|custom|own|called|named
    |e\.g|such as|example|imagine|suppose"""
)
_NO_OBJECT = any_of(
    r"""loggers?|logging|entry[- ]?points?|groups?|namespaces?|events?|signals?|metrics?|keys?|codes?|files?
    |hosts?|variables?"""
)
"""Such a thing may be called `kiln.plugins` without being a module."""
_OFFERS = re.compile(
    r"(?i)(?:one of|either|(?:choices|values|options)(?: are)?:?|can be|accepts):? (?:the following: )?"
    r"((?:`[^`]+`(?: \([^()]*\))?(?:,? (?:or|and) |, )?){2,})"
)
_PAST = "the page tells of the past there"


class PageUses(NamedTuple):
    file: str
    stated: list[Stated]
    uses: list[Use]
    words: frozenset[str]
    """All those of the page, if it states a value."""
    tables: list[str]
    """The files that it gives as the home of its defaults."""
    defined: frozenset[str]
    """What its examples define."""
    declared: frozenset[str]
    """What it describes by a directive of its own, as it may an interface that readers are to implement."""


def uses_of(file: str, prose: Prose, sentences: Sequence[Sentence]) -> PageUses:
    outline = Outline(file, prose)
    stated, reader = stated_values(prose, sentences, outline), _Reader(prose, outline, sentences)
    uses = [use for use in reader.uses() if EVERYTHING not in use.site.ignored]
    # The import says whose name it is, and is checked itself.
    imported_as = reader.mentions.examples.imported_as
    uses = [use for use in uses if not (isinstance(use, WordUse) and imported_as(use.word))]
    words = frozenset(re.findall(r"\w+", "\n".join(prose.rows)) if stated else ())
    tables = [
        name for each in sentences if "efault" in each.text for name in code_in(each.text) if "." in name
    ]
    defined = frozenset(reader.mentions.examples.defined)
    return PageUses(file, stated, uses, words, tables, defined, frozenset(reader.declared))


class _Reader:
    def __init__(self, prose: Prose, outline: Outline, sentences: Sequence[Sentence]) -> None:
        self._prose, self._outline, self.mentions = prose, outline, Mentions()
        self._module: Name = ()
        self.declared: set[str] = set()
        self._sentences = defaultdict(list)
        for sentence in sentences:
            self._sentences[id(sentence.paragraph)].append(sentence)
        self._leads = {id(block): lead for block, lead in blocks_with_leads(prose)}

    def uses(self) -> Iterator[Use]:
        for part in sorted([*self._prose.paragraphs, *self._prose.others], key=lambda part: part.line):
            if part.kind == "code":
                yield from self._in_block(part)
            elif part.kind == "directive":
                yield from self._in_directive(part)
            else:
                yield from self._in_text(part)
        for cell in choice_cells(self._outline):
            near = min(self._prose.paragraphs, key=lambda part: abs(part.line - cell.line), default=None)
            if near and re.fullmatch(FLAG, flag := name_in(cell.name)):
                values = code_in(cell.text.replace("``", "`")) or re.split(r" *(?:,|/|\\\|) *", cell.text)
                yield FlagUse(self._at_line(self._site(near), cell.line, cell.text), flag, tuple(values))

    def _site(self, part: Paragraph, text: str = "") -> Site:
        excuse = _PAST if self._outline.tells_of_the_past(part) else ""
        ignored = self._prose.ignored | part.ignored
        file = self._outline.file
        return Site(Place(file, part.line), text or part.text, ignored, excuse, is_of_its_day(file))

    def _placed(self, site: Site, line: int, words: str) -> Site:
        """Docutils counts the lines of a table's cells one too far."""
        for each in (line, line - 1):
            if (column := self._outline.row(each).find(words)) >= 0:
                return site._replace(place=Place(site.place.file, each, column + 1))
        return site._replace(place=Place(site.place.file, line))

    def _at_line(self, site: Site, line: int, words: str) -> Site:
        return self._placed(site, line, words)._replace(text=self._outline.row(line).strip())

    def _enter(self, line: int) -> None:
        """Look names up as Sphinx would on this line."""
        scopes = [self._module] if self._module else []
        for owner in self._outline.owners(line):
            steps = tuple(owner.split("."))
            is_whole = steps[:1] == self._module[:1]
            scopes.append(steps if is_whole or not scopes else (*scopes[-1], *steps))
        self.mentions.scopes = tuple(reversed(scopes))

    def _in_block(self, block: Paragraph) -> Iterator[Use]:
        site, lead = self._site(block), self._leads[id(block)]
        if lead and KNOWS_IT.search(masked(lead.text.rpartition(". ")[2])):
            site = site._replace(excuse=_PAST)
        self.mentions.scopes = ()
        yield from self.mentions.in_block(
            block.text, block.info, lambda line, word: self._at_line(site, block.line + line - 1, word)
        )

    def _in_directive(self, directive: Paragraph) -> Iterator[Use]:
        name, (argument, *rows) = directive.info, directive.text.split("\n")
        at = partial(self._at_line, self._site(directive))
        site = at(directive.line, argument)
        if _MODULE.fullmatch(name):
            self._module = () if argument == "None" else tuple(argument.strip().split("."))
            yield NameUse(site, self._module or ("None",), "directive")
        elif name == "autosummary":
            self._enter(directive.line)
            for line, row in enumerate(rows, directive.line + 1):
                entry = row.strip()
                if entry.isidentifier() and self._module:
                    yield NameUse(at(line, entry), (entry,), "directive", self.mentions.scopes)
                else:
                    yield from self.mentions.in_font(entry, "obj", at(line, entry))
        elif _OBJECT.fullmatch(name):
            yield from self._in_object(directive, site)
        elif DESCRIBES_A_VALUE.fullmatch(name):
            yield from self._entry(argument, site, (directive.headings, name))

    def _in_object(self, directive: Paragraph, site: Site) -> Iterator[Use]:
        body = directive.text.partition("\n")[2]
        argument = re.split(r"(?<![\\,])\n", directive.text)[0].replace("\\\n", " ")
        self._enter(directive.line)
        # The directive's own name is among the owners of its line.
        owners = self._outline.owners(directive.line)
        if owners[-1:] == [re.split(r"[(\n]", directive.text)[0].strip()]:
            owners, self.mentions.scopes = owners[:-1], self.mentions.scopes[1:]
        site = site._replace(
            is_loose=bool(re.search(r"(?i)\b(?:implement|overrid|defin|subclass|interface)", body[:400]))
        )
        use = self.mentions.in_signature(" ".join(argument.split()), site, "directive")
        if use is None:
            return
        if "auto" not in directive.info:
            self.declared.add(use.steps[-1])
        if re.search("method|attribute", directive.info) and len(use.steps) == 1 and not owners:
            return  # the class that it belongs to is not given
        signature_rows = range(
            directive.line, directive.line + argument.count("\n") + directive.text.count("\\\n") + 1
        )
        parameters = [self._in_rows(each, signature_rows) for each in use.parameters]
        for name, line, _text in documented_parameters(_INNER_OBJECT.split(body)[0]):
            if all(name != each.name for each in use.parameters):
                parameters.append(Parameter(name, self._at_line(site, directive.line + line, name)))
        yield use._replace(parameters=tuple(parameters), group=(directive.headings, directive.info))

    def _in_rows(self, parameter: Parameter, lines: range) -> Parameter:
        word = re.compile(rf"(?<![\w.]){parameter.name}\b")
        line = next((line for line in lines if word.search(self._outline.row(line))), lines[0])
        return parameter._replace(site=self._placed(parameter.site, line, parameter.name))

    def _entry(self, written: str, site: Site, group: object) -> Iterator[Use]:
        """What a row of a table, a term or the like is about."""
        if written.startswith("-"):
            for use in self.mentions.in_font(
                written.replace(",", ", ") if "{" not in written else written, "", site
            ):
                yield use._replace(group=group) if isinstance(use, FlagUse) else use
        elif re.fullmatch(r"[A-Za-z][\w-]*", name := name_in(written)):
            yield WordUse(site, name, group)

    def _in_text(self, part: Paragraph) -> Iterator[Use]:
        is_label = part.kind in ("heading", "term", "cell")
        if not part.codes and not (
            is_label and is_distinct(name_in(part.text).lstrip("-").replace("-", "_"))
        ):
            return
        self._enter(part.line)
        whole = self._site(part)
        is_foreign = any(is_web(link.address) for link in part.links) or bool(
            KNOWS_IT.search(masked(part.text))
        )
        whole = whole._replace(is_loose=is_foreign, is_foreign=is_foreign)
        codes = list(part.codes)
        if head := self._head(part, whole):
            yield from head
            codes = codes[1:]
        for start, code, role in codes:
            sentence = next((s for s in reversed(self._sentences[id(part)]) if s.start <= start), None)
            site = self._placed(
                self._in_sentence(whole, sentence), part.line_at(start), code.lstrip("~.")[:20]
            )
            for use in self.mentions.in_font(code, role, site, code_in(site.text)):
                is_other = isinstance(use, NameUse) and not role and _NO_OBJECT.search(masked(site.text))
                yield use._replace(site=site._replace(is_loose=True)) if is_other else use
        for sentence in self._sentences[id(part)]:
            yield from self._choices(sentence, self._in_sentence(whole, sentence))

    @staticmethod
    def _in_sentence(site: Site, sentence: Sentence | None) -> Site:
        if sentence is None:
            return site
        if KNOWS_IT.search(sentence.plain):
            site = site._replace(excuse=_PAST)
        is_loose = site.is_loose or sentence.supposed or bool(_TO_BE_WRITTEN.search(sentence.plain))
        return site._replace(text=sentence.text, is_loose=is_loose)

    def _head(self, part: Paragraph, site: Site) -> list[Use]:
        """The name with which a heading, a term, an item or the first cell of a row opens."""
        first = part.codes[0] if part.codes else None
        if part.kind not in ("heading", "term", "cell", "item") or (first and (first.start or first.role)):
            return []
        written = first.text if first else part.text.strip()
        site = self._placed(site, part.line, written[:20])
        before = self._outline.row(site.place.line)[: site.place.column - 1]
        is_there = written[:20] in self._outline.row(site.place.line)
        if not (is_there and re.fullmatch(r"\s*(?:\||\* +-|[-*+]|#+)? *[*`\[]*", before)):
            return []
        if part.kind == "heading" and "(" in written:
            use = self.mentions.in_signature(written, site, "font")
            return [use] if use else []
        if "(" in written or "." in written.partition("=")[0]:
            return []
        outer = part.headings[:1] if part.kind == "heading" else part.headings
        return list(self._entry(written, site, (outer, part.kind, before.rstrip("*`["))))

    def _choices(self, sentence: Sentence, site: Site) -> Iterator[FlagUse]:
        if not (offer := _OFFERS.search(sentence.text)):
            return
        flags = re.findall(rf"`({FLAG})[ =`]", sentence.text[: offer.start()])
        if not flags and (entry := self._outline.entry_of(sentence.paragraph, sentence.start)):
            flags = re.findall(f"^{FLAG}$", entry.name)
        for value in code_in(re.sub(r" \([^()]*\)", "", offer[1])) if flags else ():
            line = sentence.paragraph.line_at(
                sentence.start + sentence.text.find(f"`{value}`", offer.start())
            )
            yield FlagUse(self._placed(site, line, value), flags[-1], (value.strip("\"'"),))
