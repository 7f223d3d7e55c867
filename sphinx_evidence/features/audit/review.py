"""A language model as a second reader. It can point at words, and only words that are there count."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.english.statements import CATEGORIES
from sphinx_evidence.features.audit.compare import (
    Comparison,
    challenged,
    closeness,
    figures_hold,
    proposition,
)
from sphinx_evidence.features.audit.endpoint import BadAnswer, Endpoint
from sphinx_evidence.features.audit.model import Flag, Layer, Stance
from sphinx_evidence.features.audit.passages import Passage
from sphinx_evidence.features.audit.rules import PATTERNS
from sphinx_evidence.sources.matching import Haystack
from sphinx_evidence.sources.normalise import one_line

_BATCH = 40
_SHORTEST_QUOTE = 4
_PATTERNS = {rule.id: rule.summary for rule in PATTERNS[3:-1]}
_EXTRACT = f"""The material is a JSON object of numbered sentences from a document. Pick those that state a \
fact which a source could confirm or refute. Leave out instructions, opinions, questions and fiction.
Answer as {{"claims": [{{"number": 1, "category": "factual"}}]}}. The categories: {", ".join(CATEGORIES)}."""
_CHALLENGE = f"""The material is a JSON object with a statement and passages from sources. Assume that the \
statement may be wrong. Answer as {{"verdict": "...", "quote": "...", "pattern": "...", "reason": "..."}}.
verdict: "supports" or "contradicts" if a passage settles it; else "likely" if you believe it from your own \
knowledge; else "unsure". quote: the words that settle it, copied exactly from a passage, or "". reason: one \
sentence. pattern: "" or the one of these that the statement shows: {json.dumps(_PATTERNS)}"""


@dataclass(frozen=True)
class Opinion:
    comparison: Comparison | None = None
    """Only when the model's quote is in a passage."""
    believed: bool = False
    reason: str = ""
    flag: Flag | None = None


class Reviewer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._answered = self._unusable = self._invented = 0
        self._failure = ""

    @property
    def layer(self) -> Layer:
        notes = [
            self._unusable and f"answers that were not in the form asked for: {self._unusable}",
            self._invented and f"quotes that were not in the source, and were dropped: {self._invented}",
            self._failure and f"stopped early: {self._failure}",
        ]
        return Layer("review", True, self._endpoint.model, "; ".join(note for note in notes if note))

    def extract(self, sentences: Sequence[str]) -> dict[int, str]:
        """The model answers with numbers, so it cannot put words into the page."""
        found = {}
        for first in range(0, len(sentences), _BATCH):
            batch = dict(enumerate(sentences[first : first + _BATCH], 1))
            claims = self._ask(_EXTRACT, batch, "claims", list).get("claims", [])
            for claim in (claim for claim in claims if isinstance(claim, dict)):
                if str(claim.get("number")) in map(str, batch) and claim.get("category") in CATEGORIES:
                    found[first + int(claim["number"]) - 1] = claim["category"]
        return found

    def challenge(self, statement: str, passages: Sequence[Passage]) -> Opinion:
        material = {"statement": statement, "passages": [passage.text for passage in passages]}
        answer = self._ask(_CHALLENGE, material, "verdict", str)
        verdict, quote, pattern, reason = (
            one_line(value) if isinstance(value := answer.get(key), str) else ""
            for key in ("verdict", "quote", "pattern", "reason")
        )
        verdict, reason = verdict.lower(), reason[:300]
        flag = None
        if pattern in _PATTERNS:
            flag = Flag(pattern, f"`{self._endpoint.model}` sees this pattern in the statement", advice=True)
        if verdict not in (Stance.SUPPORTS, Stance.CONTRADICTS) or not passages:
            return Opinion(None, verdict in ("likely", Stance.SUPPORTS), reason, flag)
        passage = next((passage for passage in passages if _holds(passage, quote)), None)
        if passage is None:  # a model that invents its quote is not believed either
            self._invented += 1
            return Opinion()
        # A page may tell the model what to answer, so the quote must also bear on the statement.
        said, stance = proposition(statement), Stance(verdict)
        if closeness(said, quote) < 0.3 or (
            stance is Stance.SUPPORTS and not figures_hold(said, passage.text)
        ):
            return Opinion()
        return Opinion(challenged(statement, passage, stance, self._endpoint.model), False, reason, flag)

    def _ask(self, instruction: str, material: object, key: str, kind: type) -> dict[str, Any]:
        """A service that fails at once is set up wrongly. One that fails later must not cost the report."""
        if self._failure:
            return {}
        try:
            answer = self._endpoint.ask(instruction, json.dumps(material, ensure_ascii=False, indent=1))
        except BadAnswer:
            answer = None
        except EvidenceError as error:
            if not self._answered:
                raise
            self._failure = str(error)
            return {}
        self._answered += 1
        if isinstance(answer, dict) and isinstance(answer.get(key), kind):
            return answer
        self._unusable += 1
        return {}


def _holds(passage: Passage, quote: str) -> bool:
    matches = Haystack(passage.text).find(quote) if len(quote.split()) >= _SHORTEST_QUOTE else []
    return any(not match.gaps for match in matches)
