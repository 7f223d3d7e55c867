"""Whether the words of a statement give a value."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from sphinx_evidence.code.spelling import is_written
from sphinx_evidence.english.amounts import Amount, amounts
from sphinx_evidence.english.values import amount_of, find_text, gives_amount, text_of
from sphinx_evidence.evidence.model import Statement


class Wording:
    def __init__(
        self, statement: Statement, printed: str, values: Sequence[tuple[str, Any]], position: int
    ) -> None:
        """``values`` has the name and data of each cited value. The one at ``position`` is asked about."""
        sentence, (start, end) = statement.text, statement.marked or (0, len(statement.text))
        if statement.prints:
            sentence, end = sentence[:start] + printed + sentence[end:], start + len(printed)
        self._text, self._prints = sentence[start:end], statement.prints
        self._literals = (
            [self._text.strip()] if statement.marked else re.findall(r"`+([^`]+)`+", statement.markup)
        )
        # A unit may follow the marked words, so the whole sentence is read.
        self._amounts = [amount for amount in amounts(sentence) if start <= amount.start < end]
        known = [amount_of(data, name) for name, data in values]
        strings = (text_of(data) for (_name, data), amount in zip(values, known, strict=True) if not amount)
        spans = [span for text in strings if text and (span := find_text(text, self._text))]
        self.figures = [
            amount
            for amount in self._amounts
            if not amount.is_incidental and not any(a <= amount.start - start < b for a, b in spans)
        ]
        self.has_spare_figures = len(self.figures) > len(values)
        self.has_list = any(text[:1] in ("[", "(", "{") for text in self._literals)
        self._data, self._known = values[position][1], known[position]
        self._numbers = sum(amount is not None for amount in known)
        self._used: list[Amount] = []
        for earlier in filter(None, known[:position]):
            self._used += [said for said in self._fitting(earlier) if said not in self._used][:1]

    def has_only_other_figures(self) -> bool:
        return bool(self.figures) and not self.gives() and not self._is_literal()

    def gives_as_literal(self) -> bool:
        """A printed value can be wrong only in the unit that follows it."""
        return self._is_literal() or (self._prints and not (self._known and self.figures))

    def _is_literal(self) -> bool:
        """A number is left to ``gives``, which also reads its unit."""
        is_ambiguous = sum(text.lower() in ("true", "false") for text in self._literals) > 1
        return not (self._known or is_ambiguous) and any(
            is_written(text, self._data) for text in self._literals
        )

    def _fitting(self, known: Amount) -> list[Amount]:
        # "One" and "a minute" count only while the figures are too few for the values.
        candidates = self.figures if len(self.figures) >= self._numbers else self._amounts
        return [said for said in candidates if gives_amount(said, known)]

    def gives(self) -> bool:
        if self._known is None:
            text = text_of(self._data)
            return bool(text and find_text(text, self._text))
        fitting = self._fitting(self._known)
        # Two values cannot both rest on one figure while another figure rests on none.
        is_unused = any(said not in self._used for said in fitting)
        return is_unused or (bool(fitting) and len(self.figures) < self._numbers)

    def said_instead(self) -> str:
        text = text_of(self._data)
        if self._known or (text and text[:1].isdigit()):
            return " or ".join(amount.text for amount in self.figures if amount not in self._used)
        word = self._literals[0] if len(self._literals) == 1 else ""
        is_literal = " " not in word if text else word.lower() in ("true", "false", "none", "null")
        return word if is_literal else ""
