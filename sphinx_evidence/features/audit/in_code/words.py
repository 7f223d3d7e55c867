"""Settings, keys and environment variables, which have no package before them, in any language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sphinx_evidence.core.suggest import CLOSE, did_you_mean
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
            if (is_in_table or is_distinct(key_of(word))) and not use.is_member:
                yield Outcome(use.site, "name", word, "holds")
        elif slip := _misspelling(use, code):
            yield slip
        elif use.is_member:
            continue
        elif other := _built_from(word, code):
            yield Outcome(use.site, "name", word, "unsettled", f"the code may make it from `{other}`")
        elif is_in_table and _stands_out(use, sizes[use.group] - resolved[use.group], code):
            sibling = min(each for group, each in entries if group == use.group and _has(each, code))
            file = next((file for file, facts in code.facts.items() if key_of(sibling) in facts.given), None)
            message = f"no code has `{word}`, though it has its neighbours" + (
                f" ({code.shown(file)})" if file else ""
            )
            names = (code.facts[file].given if file else frozenset()) - {each for _group, each in entries}
            yield Outcome(use.site, "name", word, "wrong", message, did_you_mean(word, sorted(names), CLOSE))
        elif is_in_table or is_distinct(key_of(word)):
            yield Outcome(
                use.site, "name", word, "absent", "" if use.is_in_block else "no code has that word"
            )


def _misspelling(use: WordUse, code: CodeIndex) -> Outcome | None:
    """A finding if no code has the word, and it is one letter from a name that the project declares."""
    meant = None if use.site.is_loose or use.is_in_block else code.misspelt(use.word)
    if meant is None:
        return None
    message = f"no code has `{use.word}` ({code.shown(meant.file, meant.line)})"
    return Outcome(use.site, "name", use.word, "wrong", message, f"did you mean `{meant.name[-1]}`?")


def _has(word: str, code: CodeIndex) -> bool:
    return (
        word in code.words or word in code.quoted or key_of(word) in code.words or f"--{word}" in code.quoted
    )


def _stands_out(use: WordUse, unknown: int, code: CodeIndex) -> bool:
    """Where several entries are unknown, another package may read them. A plain word may be a title."""
    word, tail = use.word, key_of(use.word).partition("_")[2]
    has_tail = word.isupper() and not code.words.isdisjoint((tail, tail.lower()))
    is_title = "-" in word and not word.islower()
    return unknown == 1 and is_distinct(key_of(word)) and not (use.site.is_loose or has_tail or is_title)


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
