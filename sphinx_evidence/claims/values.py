"""Setting a statement against the values that its sources name, so that the sentence itself is checked."""

from __future__ import annotations

import re
from dataclasses import replace

from sphinx_evidence.claims.model import Claim
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.spelling import in_address, is_written
from sphinx_evidence.english.amounts import Amount, amounts
from sphinx_evidence.english.values import amount_of, find_text, gives_amount, text_of
from sphinx_evidence.sources.code_checks import is_flat, value_text
from sphinx_evidence.sources.model import Check, CodeFact, Status, Weakness


def bind(subject: Subject, claim: Claim) -> None:
    """Judge each value among the subject's checks."""
    facts = [source.check.code for source in subject.quotes if source.check.code and source.check.code.value]
    if not facts:
        return
    if claim.prints and facts[0].is_private:
        message = f"`{facts[0].name}` is not printed, since git ignores the file that gives its value"
        fix = "Write the value in the marked words, or cite a file that git tracks."
        subject.quotes = [
            replace(s, check=_fails(s.check, "value-unknown", message, fix)) for s in subject.quotes
        ]
        return
    marked = _print(subject, claim, facts[0]) if claim.prints else claim.marked
    words = _Words(subject.wording, marked, claim.written, facts, prints=claim.prints)
    subject.quotes = [
        replace(source, check=words.judge(source))
        if source.check.code in facts and source.check.found
        else source
        for source in subject.quotes
    ]


def _print(subject: Subject, claim: Claim, fact: CodeFact) -> tuple[int, int]:
    """Put the value in the sentence, and give its place there."""
    assert claim.marked and fact.value
    start, end = claim.marked
    is_text = isinstance(fact.value.data, str) and fact.value.data.strip() and fact.value.data.isprintable()
    subject.printed = fact.value.data if is_text else value_text(fact)
    subject.wording = claim.statement[:start] + subject.printed + claim.statement[end:]
    subject.text = subject.text.replace(claim.checked_words, subject.printed, 1)
    return start, start + len(subject.printed)


class _Words:
    def __init__(
        self,
        statement: str,
        marked: tuple[int, int] | None,
        written: str,
        facts: list[CodeFact],
        *,
        prints: bool,
    ) -> None:
        start, end = marked or (0, len(statement))
        self._text = statement[start:end]
        self._literals = [self._text.strip()] if marked else re.findall(r"`+([^`]+)`+", written)
        # A unit may follow the marked words, so the whole sentence is read.
        self._amounts = [amount for amount in amounts(statement) if start <= amount.start < end]
        strings = (text_of(fact.value.data) for fact in facts if fact.value and not _amount(fact))
        spans = [span for text in strings if text and (span := find_text(text, self._text))]
        self._figures = [
            amount
            for amount in self._amounts
            if not amount.is_incidental and not any(a <= amount.start - start < b for a, b in spans)
        ]
        self._prints = prints
        self._values = len(facts)
        self._numbers = sum(_amount(fact) is not None for fact in facts)
        self._used: list[Amount] = []

    def judge(self, source: CheckedQuote) -> Check:
        check, fact, address = source.check, source.check.code, parse_address(source.quote.address)
        assert fact and fact.value and address
        if address.value is not None:  # the words are free
            disagrees = self._figures and not self._gives(fact) and not self._is_literal(fact)
            return replace(check, weakness=Weakness.FIGURES) if disagrees else check
        given = "" if fact.is_private else value_text(fact)
        holds = replace(check, weakness="", fix="", code=replace(fact, kind="value", shown=given))
        outright = f"`{address.bare}={'VALUE' if fact.is_private else in_address(fact.value.data)}`"
        # A printed value can be wrong only in the unit that follows it.
        if self._is_literal(fact) or (self._prints and not (_amount(fact) and self._figures)):
            return holds
        if not fact.value.is_single:
            is_about_it = self._figures or any(text[:1] in ("[", "(", "{") for text in self._literals)
            if not is_about_it:
                return check
            if is_flat(fact.value) and any(text[:1] in ("[", "(", "{") for text in self._literals):
                fact = replace(fact, shown=given)
            return _fails(check, "value-not-stated", f"{fact.now}, which is not one value", check.fix)
        if len(self._figures) > self._values:
            listed = ", ".join(amount.text for amount in self._figures[:5])
            message = f"the statement has more figures ({listed}) than the claim has values; {fact.now}"
            return _fails(check, "value-not-stated", message, f"Say which is meant: write {outright}.")
        if self._gives(fact):
            return holds
        if said := self._said_instead(fact):
            fix = f"Correct the statement{given and f' to say {given}'}, or correct the code."
            return _fails(check, "value-changed", f"this says {said}, but {fact.now}", fix)
        fix = f"Correct the statement; if it is right in its own words, write {outright}."
        return _fails(check, "value-not-stated", f"the statement does not give the value: {fact.now}", fix)

    def _is_literal(self, fact: CodeFact) -> bool:
        """A number is left to `_gives`, which also reads its unit."""
        assert fact.value
        is_ambiguous = sum(text.lower() in ("true", "false") for text in self._literals) > 1
        if _amount(fact) or is_ambiguous:
            return False
        return any(is_written(text, fact.value.data) for text in self._literals)

    def _gives(self, fact: CodeFact) -> bool:
        assert fact.value
        known, text = _amount(fact), text_of(fact.value.data)
        if known is None:
            return bool(text and find_text(text, self._text))
        # "One" and "a minute" count only while the figures are too few for the values.
        candidates = self._figures if len(self._figures) >= self._numbers else self._amounts
        fitting = [said for said in candidates if gives_amount(said, known)]
        # Two values cannot both rest on one figure while another figure rests on none.
        unused = [said for said in fitting if said not in self._used]
        self._used += unused[:1]
        return bool(unused or (fitting and len(self._figures) < self._numbers))

    def _said_instead(self, fact: CodeFact) -> str:
        assert fact.value
        text = text_of(fact.value.data)
        if _amount(fact) or (text and text[:1].isdigit()):
            left = [amount for amount in self._figures if amount not in self._used]
            return " or ".join(amount.text for amount in left)
        word = self._literals[0] if len(self._literals) == 1 else ""
        is_literal = " " not in word if text else word.lower() in ("true", "false", "none", "null")
        return word if is_literal else ""


def _amount(fact: CodeFact) -> Amount | None:
    return amount_of(fact.value.data, fact.name.rpartition(".")[2]) if fact.value else None


def _fails(check: Check, rule: str, message: str, fix: str) -> Check:
    assert check.code
    code = replace(check.code, kind="value", rule=rule)
    return replace(
        check, status=Status.CHANGED, reason=message, fix=fix, weakness="", last_matched=None, code=code
    )
