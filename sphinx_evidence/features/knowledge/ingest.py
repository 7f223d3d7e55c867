"""From a document to proposed components. Each is a passage of the document, never a paraphrase."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.english.amounts import has_figures, not_quoted
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.statements import categorise
from sphinx_evidence.english.words import any_of
from sphinx_evidence.features.knowledge.model import CitedSource
from sphinx_evidence.features.knowledge.passages import statements
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.taxonomy import RELATES, TYPES, type_named
from sphinx_evidence.features.knowledge.terms import conflict, terms, title_key
from sphinx_evidence.features.knowledge.text import capitalised, clean, escaped, shortened
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.matching import Haystack
from sphinx_evidence.sources.model import MAX_EXCERPT
from sphinx_evidence.sources.normalise import BARRIER, BLOCK
from sphinx_evidence.sources.passage import Passage, find_passages, passage_at

if TYPE_CHECKING:
    from sphinx_evidence.features.knowledge.model import LanguageModel

_LONGEST_TITLE, _FEWEST_WORDS, _CHUNK = 100, 5, 6000
_CUES = {
    "VO": r"voted|ballot|roll[- ]call|votes? (?:to|against|in favou?r)",
    "FU": r"funded by|grants? from|sponsored by|financed by|donated|funding from",
    "AR": r"""(?:critics|opponents|supporters|proponents|advocates|s[ck]eptics|others|some|we)
        [ ](?:\w+ )?(?:argued?|contend(?:ed)?|object(?:ed)?|counter(?:ed)?) that
        |(?:one|an|another|the) (?:\w+ )?(?:objection|counter-?argument) is""",
    "SO": r"""we (?:propose|recommend)|(?:the|one|a|our) (?:\w+ )?(?:solution|fix|remedy|proposal) (?:is|was)
        |we (?:(?:have )?decided to|chose|have chosen|will (?:implement|adopt|use|move|replace|introduce))
        |chosen option
        |(?:could|can|would) be (?:solved|fixed|avoided|prevented) by
        |(?:would|could|will) (?:solve|fix|reduce|cut|prevent)
        |\w+ should (?:\w+ly )?(?:adopt|add|replace|use|introduce|move|install|build)""",
    "GO": r"(?:our|the|its) (?:\w+ )?(?:goal|objective|aim|target) (?:is|was)|aims? to|we (?:intend|want) to",
    "LA": r"""(?:law|regulation|directive|statute|ordinance|(?-i:Act))\b[^.]{0,80}
        \b(?:requires?|prohibits?|forbids?|mandates?|bans?)""",
    "ID": r"what if|(?:one|an|another) idea|worth (?:exploring|trying)|we (?:might|could) (?:try|explore)",
    "VA": r"we (?:value|believe in)|(?:our|a) (?:core |guiding )?(?:value|principle) is",
    "PL": r"we (?:plan|are planning) to|(?:the|our) (?:plan|roadmap) is",
    "PR": r"""(?<!these )(?<!this )(?<!no )problems?|bottlenecks?|shortages?|outages? (?:are|is|keeps?)
        |too (?:slow|high|low|expensive|long|many|few)
        |suffers? from|struggl\w+|lacks?|fails? to|unable to|unreliable|overcrowded|backlog
        |keeps? (?:failing|crashing)""",
    "EV": r"took place|was held|occurred|was (?:launched|founded|opened|announced)",
    "PJ": r"(?-i:[A-Z]\w+)(?<!the)(?<!this) (?:project|programme|initiative) (?:is|was|will)",
    "OR": r"""(?-i:[A-Z]\w+) is an? (?:\w+ ){0,3}
        (?:company|charity|agency|organi[sz]ation|non-?profit|foundation|association)""",
    "PE": r"""(?-i:[A-Z][a-z]+ [A-Z][a-z]+)(?: is|,) (?:the|an?) (?:\w+ )?
        (?:director|founder|president|chair|mayor|head|author|CEO|CTO|professor)""",
}
_PATTERNS = {prefix: any_of(pattern) for prefix, pattern in _CUES.items()}
_LEAD_IN = re.compile(
    r"(?:(?:the|one|a|our|another) (?:\w+ )?(?:problem is that|(?:goal|objective|aim|plan|solution) is to)"
    r"|we (?:propose|recommend)(?: that| to)?|we (?:plan|intend) to) (?!not\b|against\b)(?=(?:\S+ ){2})",
    re.IGNORECASE,
)
"""Words that only tell the type, which a title need not repeat."""
_BY_CATEGORY = {
    "statistical": "FA",
    "entity": "FA",
    "temporal": "FA",
    "causal": "AR",
    "citation": "CL",
    "factual": "CL",
}
_INSTRUCTION = (
    "List the statements of this document that belong in a knowledge base. Answer as "
    '{"components": [{"type": "…", "title": "…", "quote": "…"}]}. `quote` is one sentence copied exactly; '
    "`title` has at most twelve words and adds nothing; `type` is one of: "
    + "; ".join(f"{kind.name} ({kind.description.lower()})" for kind in TYPES.values())
)


class Item(NamedTuple):
    prefix: str
    title: str
    passage: Passage
    is_specific: bool = True


def by_rules(document: Document) -> Iterator[Item]:
    view = document.views[0]
    for match in statements(document):
        text = clean(view.text[match.start : match.end])
        if len(text.split()) < _FEWEST_WORDS or len(text) > MAX_EXCERPT:
            continue
        text = _first_sentence(text)
        category = categorise(text)
        cued = next((prefix for prefix, pattern in _PATTERNS.items() if pattern.search(text)), None)
        if prefix := (cued if cued == "ID" or not text.endswith("?") else None) or _BY_CATEGORY.get(
            category or ""
        ):
            passage = passage_at(document, view, match)
            if Haystack(view.text[match.start : match.end], typeset=bool(view.pages)).holds(passage.excerpt):
                yield Item(prefix, _title(passage.excerpt), passage, bool(cued) or category != "factual")


def _first_sentence(text: str) -> str:
    return next((text[start:end] for start, end in split_sentences(text)), text)


def _title(excerpt: str) -> str:
    excerpt = _first_sentence(excerpt)
    if lead := _LEAD_IN.match(excerpt):
        excerpt = excerpt[lead.end() :]
    return shortened(capitalised(excerpt).rstrip("."), _LONGEST_TITLE)


def by_model(document: Document, endpoint: LanguageModel, notes: list[str]) -> Iterator[Item]:
    """A model chooses, types and titles passages. One that the document does not hold is dropped."""
    text, dropped = document.views[0].text.replace(BLOCK, "\n\n").replace(BARRIER, ""), 0
    for chunk in re.findall(rf"(?s).{{1,{_CHUNK}}}(?:\Z|(?<=[.\n])\s)|.{{1,{_CHUNK}}}", text):
        answer = endpoint.ask(_INSTRUCTION, chunk)
        listed = answer.get("components") if isinstance(answer, dict) else answer
        if isinstance(listed, list):
            for entry in listed:
                kind, title, quote = (
                    clean(str(entry.get(key) or "")) if isinstance(entry, dict) else ""
                    for key in ("type", "title", "quote")
                )
                found, typed = (
                    find_passages(document, quote, "") if len(quote) >= 20 else [],
                    type_named(kind),
                )
                if not (found and typed):
                    dropped += 1
                    continue
                excerpt = found[0].excerpt
                adds = not_quoted(title, excerpt) if has_figures(title) else conflict(title, excerpt)
                is_faithful = title and not adds and {*terms(title)} & {*terms(excerpt)}
                yield Item(
                    typed.code, shortened(title, _LONGEST_TITLE) if is_faithful else _title(excerpt), found[0]
                )
    if dropped:
        notes.append(
            f"{dropped} of the model's entries were dropped for a quote that is not there, or a bad type."
        )


def ingest(
    proposal: Proposal, items: Sequence[Item], source: CitedSource, limit: int, tags: Sequence[str]
) -> None:
    """Beyond ``limit`` items, plain statements go first, then the last ones. 0 is no limit."""
    unique: dict[str, Item] = {}
    for item in items:
        unique.setdefault(title_key(item.passage.excerpt), item)
    chosen = list(unique.values())
    if limit and len(chosen) > limit:
        proposal.notes.append(f"{len(chosen) - limit} more statements were left out; see --limit.")
        best = set(sorted(chosen, key=lambda item: not item.is_specific)[:limit])
        chosen = [item for item in chosen if item in best]
    if not chosen:
        proposal.notes.append("The document has no statement to propose.")
        return

    def cited(item: Item) -> list[CitedSource]:
        return [source._replace(locator=item.passage.locator, excerpt=item.passage.excerpt)]

    origin = proposal.add(
        "DS",
        source.title,
        escaped(f"The document “{source.title}”."),
        sources=cited(chosen[0]),
        tags=list(tags),
    )
    problems: deque[tuple[str, set[str]]] = deque(maxlen=20)
    for item in chosen:
        key = proposal.add(
            item.prefix, item.title, escaped(item.passage.excerpt), sources=cited(item), tags=list(tags)
        )
        proposal.link(key, "supported_by" if item.prefix == "CL" else RELATES.name, origin)
        words = {*terms(item.passage.excerpt)}
        nearest, shared = max(
            reversed(problems), key=lambda problem: len(problem[1] & words), default=("", set())
        )
        if len(shared & words) >= 2 and item.prefix in ("SO", "PL", "FA"):
            proposal.link(key, RELATES.name if item.prefix == "FA" else "addresses", nearest)
        if item.prefix == "PR":
            problems.append((key, words))
