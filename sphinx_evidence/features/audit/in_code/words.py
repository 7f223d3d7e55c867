"""Settings, keys and environment variables, which have no package before them, in any language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.audit.in_code.defaults import key_of
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.mentions import is_distinct
from sphinx_evidence.features.audit.in_code.uses import Outcome, WordUse

_SIBLINGS = 3


def most_resolve(resolved: int, total: int) -> bool:
    """Whether so many entries of a table are the code's that the table must be about it."""
    return resolved >= _SIBLINGS and resolved >= 0.75 * total


def check_words(uses: Sequence[WordUse], code: CodeIndex) -> Iterator[Outcome]:
    """The words of one page or file."""
    entries = {(use.group, use.word) for use in uses if use.group}
    sizes = Counter(group for group, _word in entries)
    resolved = Counter(group for group, word in entries if _has(word, code))
    for use in uses:
        word = use.word
        is_in_table = bool(use.group) and most_resolve(resolved[use.group], sizes[use.group])
        if _has(word, code):
            if is_in_table or is_distinct(key_of(word)):
                yield Outcome(use.site, "name", word, "holds")
        elif other := _built_from(word, code):
            yield Outcome(use.site, "name", word, "unsettled", f"the code may make it from `{other}`")
        elif is_in_table and not use.site.is_loose and not _tail_of(word, code):
            sibling = min(each for group, each in entries if group == use.group and _has(each, code))
            file = next((file for file, facts in code.facts.items() if key_of(sibling) in facts.given), None)
            message = f"no code has `{word}`, though it has its neighbours" + (
                f" ({code.shown(file)})" if file else ""
            )
            names = (code.facts[file].given if file else frozenset()) - {each for _group, each in entries}
            yield Outcome(use.site, "name", word, "wrong", message, did_you_mean(word, sorted(names)))
        elif is_in_table or is_distinct(key_of(word)):
            yield Outcome(
                use.site, "name", word, "absent", "" if use.is_in_block else "no code has that word"
            )


def _has(word: str, code: CodeIndex) -> bool:
    return (
        word in code.words or word in code.quoted or key_of(word) in code.words or f"--{word}" in code.quoted
    )


def _tail_of(word: str, code: CodeIndex) -> bool:
    tail = key_of(word).partition("_")[2]
    return not code.words.isdisjoint((tail, tail.lower())) and word.isupper()


def _built_from(word: str, code: CodeIndex) -> str:
    """Another spelling that the code has: in the other case, or less a prefix that it has by itself."""
    key = key_of(word)
    for other in (key.lower(), key.upper(), key.replace("_", "-"), f"--{key.replace('_', '-')}"):
        if other in code.words or other in code.quoted:
            return other
    for gap in re.finditer("_", key):
        prefix, tail = key[: gap.start()], key[gap.end() :]
        spellings = (
            f"{prefix}_",
            f"{prefix}__",
            f"{prefix}_%s",
            f"{prefix}_{{}}",
            f"{prefix.lower()}_",
            prefix,
            prefix.lower(),
        )
        is_prefix = not code.quoted.isdisjoint(spellings) or any(
            each.startswith(f"{prefix}_{{") for each in code.templates
        )
        tail = tail.rpartition("__")[2]
        if is_prefix and (tail in code.words or tail.lower() in code.words):
            return tail if tail in code.words else tail.lower()
    return ""
