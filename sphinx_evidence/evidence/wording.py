"""How the words of a statement stand to a value. They verify it only if they could not verify another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from sphinx_evidence.code.definitions import Value
from sphinx_evidence.code.spelling import is_written
from sphinx_evidence.english.amounts import Amount, amounts, not_quoted
from sphinx_evidence.english.units import NO_UNIT, unit_in
from sphinx_evidence.english.values import (
    DENIES,
    amount_of,
    directions_in,
    find_text,
    fits_constraint,
    gives_amount,
    gives_in_another_unit,
    text_of,
)
from sphinx_evidence.evidence.model import Statement

_LITERAL = re.compile(r"`+([^`]+)`+")
_KEYWORDS = ("true", "false", "none", "null", "nil")
_JOINS_ITEMS = re.compile(r" ?(?:,|/|,? (?:and|or)) ?")
_OFFERS_ANOTHER = re.compile(r",|\b(?:or|and|not|never|instead)\b")
_ENDS_A_NAME = re.compile(r"[A-Za-z]/$")
"""Before a number, as in "HTTP/2"."""


class Fit(Enum):
    ONLY = auto()
    """The words give the value, and no other."""
    AMONG_RIVALS = auto()
    IN_OTHER_UNIT = auto()
    """They give it if the code counts in one of the usual units."""
    NONE = auto()


class Wording:
    def __init__(
        self, statement: Statement, value: Value, names: Sequence[str], line: str, printed: str
    ) -> None:
        """``names`` are the steps of the value's name, and ``line`` is the last line of its declaration."""
        sentence, (start, end) = statement.text, statement.marked or (0, len(statement.text))
        if statement.prints:
            sentence, end = sentence[:start] + printed + sentence[end:], start + len(printed)
        self._statement, self._value, self._sentence, self._text = (
            statement,
            value,
            sentence,
            sentence[start:end],
        )
        # The unit may be in the name of the table around it.
        self._name = next((name for name in reversed(names) if unit_in(name).dimension), names[-1])
        self.known = amount_of(value.data, self._name, line)
        written = [self._text.strip()] if statement.marked else _LITERAL.findall(statement.markup)
        self._literals = [text for text in written if self._is_value(text) or not _is_name(text, names)]
        # A unit may follow the marked words, so the whole sentence is read.
        self._amounts = [amount for amount in amounts(sentence) if start <= amount.start < end]
        own = None if self.known else find_text(text_of(value.data) or "", sentence)
        self.figures = [
            amount
            for amount in self._amounts
            if not (amount.is_incidental or _ENDS_A_NAME.search(sentence, 0, amount.start))
            and not (own and own[0] <= amount.start < own[1])
        ]

    def fit(self) -> Fit:
        if self._statement.prints and not (self.known and self.figures):
            return Fit.ONLY  # a printed value can be wrong only in the unit that follows it
        if self.known:
            return self._fit_of_number(self.known)
        return self._fit_of_text() if self._value.is_single else self._fit_of_list()

    def _is_value(self, literal: str) -> bool:
        member = self._value.member
        return is_written(literal, self._value.data) or bool(
            member and re.split(r"\.|::", literal)[-1] == member
        )

    def _fit_of_number(self, known: Amount) -> Fit:
        said = self.figures or self._amounts  # "one" and "a minute" count only where there is no figure
        fitting = [amount for amount in said if gives_amount(amount, known)]
        if fitting:
            has_keyword = any(text.lower() in _KEYWORDS for text in self._literals)
            return Fit.AMONG_RIVALS if has_keyword or len(fitting) < len(self.figures) else Fit.ONLY
        if self._value.member and (fit := self._fit_of_text()) is not Fit.NONE:
            return fit
        return Fit.IN_OTHER_UNIT if any(gives_in_another_unit(each, known) for each in said) else Fit.NONE

    def _fit_of_text(self) -> Fit:
        data, is_marked = self._value.data, bool(self._statement.marked)
        denied = DENIES + re.escape(text_of(data) or "\0")
        if re.search(denied, self._sentence) and self._sentence.count(text_of(data) or "") == 1:
            return Fit.NONE
        rivals = [text for text in self._literals if not self._is_value(text)]
        if len(rivals) < len(self._literals):
            return Fit.AMONG_RIVALS if rivals or self.figures else Fit.ONLY
        text = self._value.member if self.known else text_of(data) or ""
        if not (find_text(text, self._text) and fits_constraint(str(data), self._sentence)):
            return Fit.NONE
        if is_marked:
            is_alone = len(self._text.split()) <= len(text.split()) + 2 and not _OFFERS_ANOTHER.search(
                self._text
            )
        else:  # a version or a date is a figure, and any other text is one word among many
            is_alone = text[0].isdigit() and not rivals
        return Fit.ONLY if is_alone and not self.figures else Fit.AMONG_RIVALS

    def _fit_of_list(self) -> Fit:
        if any(map(self._is_value, self._literals)):
            return Fit.ONLY
        if self.has_list:
            return Fit.NONE
        items = self._items
        listed, matched = self._listed()
        if listed and not (all(matched) and len(set(listed)) == len(set(map(str, items)))):
            return Fit.NONE
        if listed:  # one item alone may as well be an example from a longer list
            return Fit.ONLY if len(listed) > 1 else Fit.AMONG_RIVALS
        is_each_named = all(find_text(text_of(item) or "", self._text) for item in items)
        return Fit.AMONG_RIVALS if items and is_each_named and not self._one_more() else Fit.NONE

    def _one_more(self) -> str:
        """In plain words, what ends a row of the items and is not one of them, as in "png, jpg and gif"."""
        texts = [text for item in self._items if (text := text_of(item))]
        ending = rf"\b(?:{'|'.join(map(re.escape, texts))}),? (?:and|or) (\w+)(?=[.,;]|$)"
        return next((word for word in re.findall(ending, self._text) if texts and word not in texts), "")

    @property
    def _items(self) -> list[Any]:
        data = self._value.data
        return [] if isinstance(data, dict) or self._value.is_single else list(data)

    def _listed(self) -> tuple[list[str], list[bool]]:
        """The run of literals or figures that has some of the items, and which of them are items."""
        markup, items = self._statement.markup, self._items
        unit = self.figures[-1].unit if self.figures else NO_UNIT  # as in "1, 2 and 4 seconds"
        known = [amount for item in items if (amount := amount_of(item, self._name))]
        literals = [
            (*found.span(), found[1], any(is_written(found[1], item) for item in items))
            for found in _LITERAL.finditer("" if self._statement.marked else markup)
        ]
        figures = [
            (
                said.start,
                said.start + len(said.text),
                said.text,
                any(gives_amount(replace(said, unit=unit), each) for each in known),
            )
            for said in self.figures
        ]
        for text, candidates in ((markup, literals), (self._sentence, figures)):
            runs = [candidates[:1]]
            for before, each in pairwise(candidates):
                runs += [] if _JOINS_ITEMS.fullmatch(text, before[1], each[0]) else [[]]
                runs[-1].append(each)
            for run in runs:
                if len(run) > (len(items) > 1) and any(is_item for *_rest, is_item in run):
                    return [each[2] for each in run], [each[3] for each in run]
        return [], []

    @property
    def has_list(self) -> bool:
        return any(text[:1] in ("[", "(", "{") for text in self._literals)

    def said_instead(self) -> str:
        """What the words give in the value's place, if that is plain."""
        if not self._value.is_single:
            return ", ".join(self._listed()[0]) or self._one_more()
        text = text_of(self._value.data)
        if self.known or (text and text[:1].isdigit()):
            return " or ".join(amount.text for amount in self.figures)
        word = self._literals[0] if len(self._literals) == 1 else ""
        is_literal = " " not in word if text else word.lower() in _KEYWORDS
        return word if is_literal else ""

    def keep_like_figures(self) -> None:
        """Where some figures measure what the value does, leave out the others, such as "200 users"."""
        dimension = self.known.unit.dimension if self.known else ""
        alike = [each for each in self.figures if dimension and each.unit.dimension == dimension]
        self.figures = alike or self.figures

    def directions_of(self, figure: Amount) -> set[str]:
        """The operators that the words next to a figure stand for."""
        before, after = self._sentence[: figure.start], self._sentence[figure.start + len(figure.text) :]
        near = len(re.sub(r"(?:[\w$€]+ ){1,2}[$€]?$", "", before))
        ending = re.match(r"\+| or \w+", after)
        return directions_in(f"0{ending[0]}" if ending else "") or directions_in(before, near)

    def contradictions(self, others: Sequence[str]) -> list[Amount]:
        """Against a recorded value: the figures, if none can be its own. ``others`` is the other evidence."""
        text = text_of(self._value.data) or ""
        if known := self.known:
            is_given = any(
                gives_amount(said, known) or gives_in_another_unit(said, known, in_any=True)
                for said in self.figures or self._amounts
            )
        else:
            is_date = isinstance(self._value.data, date)  # which has many spellings
            is_given = is_date or not re.search(r"\d", text) or bool(find_text(text, self._text))
            is_given = is_given or len(not_quoted(self._text, text)) < len(self.figures)
        unexplained = not_quoted(self._sentence, " ; ".join(others))
        return [] if is_given else [said for said in self.figures if said in unexplained]


def _is_name(literal: str, names: Sequence[str]) -> bool:
    """Whether some code font names the setting, a flag or a function, and so is no value."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text).lower()

    is_own = letters(literal).endswith(letters(names[-1])) or literal in names
    return is_own or literal.startswith("--") or literal.endswith("()")
