"""What one match is worth. The words may be there and still not say what the quote says."""

from __future__ import annotations

import re
from typing import NamedTuple

from sphinx_evidence.code.lexing import COMMENT, DOCSTRING, KEYWORD, kinds_of
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.sources.document import DEAD, HIDDEN, RAISED, REMARK, View
from sphinx_evidence.sources.matching import Match
from sphinx_evidence.sources.model import Weakness

LONGER_VALUE = "the words are only the start of a longer value"
LONGER_NUMBER = "the words are only the end of a longer number"
NEGATED = "the words now follow a negation"

_NUMBER_GOES_ON = re.compile(
    r"""—\d | [ ]to[ ]\d                                          # a range
      | [ ]000(?!\d) | [ ]\d{3}(?=[ ][^\W\d]|\.(?!\d))           # thousands, and not a table's next cell
      | [ ](?:thousand|million|billion|trillion)\b | [ ][%‰]
      | [ ]?[*×^+][ ]?\d | [ ]/[ ]\d""",
    re.VERBOSE,
)
_NAME_GOES_ON = re.compile(r"\.[a-z]|:\d|@\w")
_NUMBER_BEGAN = re.compile(r"(?:\d—|(?<![^\s(])—)\Z")
_NO = r"(?:no|not|never|none|neither|nor|nothing|nobody|cannot|without|\w+n't)"
_NEGATION = re.compile(rf"(?<![\w-]){_NO}(?![\w-])(?! (?:only|just|matter)\b)", re.IGNORECASE)
_JUST_NEGATED = re.compile(
    rf"(?<![\w-])(?P<word>{_NO})(?: (?:all|every|longer|of|of the|more))?[*_]*(?P<space>\s)[*_]*\Z",
    re.IGNORECASE,
)
_NEGATED_CODE = re.compile(r"(?:\bnot |(?<![\w#])!)\(?\Z")
_CLAUSE_END = re.compile(r"[.!?;:,|—()]|\f|\b(?:but|and|so|because|while|unless|if|when)\b")

_STRINGS = re.compile(r"""(?<!\w)(?:"[^"]*"|'[^']*')|`[^`]*`""")
_CODE_SIGN = re.compile(
    r"""\w[\w\]'"]*[ ]?(?:[-+|:?<>!=]?=|\{$) | [;{]$              # an assignment, a comparison or a block
      | \w\((?!s\)) | ^[\[@]\w | ^</?\w         # a call, a table's name or a tag
      | ^\#[a-z]+[ ] | (?:^|^\w+[ ])-{1,2}[a-z]                    # a preprocessor's line or a flag
      | ^(?:\w+_\w+|[A-Z][a-z]+[A-Z]\w+)[ ]\S+$                    # a setting with no `=`
      | ^(?:if|elif|for|while|with)[ ].*[._].*:$""",
    re.VERBOSE,
)
_SETTING = re.compile(r"""(?:- )?(?:[a-z][\w.-]*|""): \S+$|- [\w./:@-]+$""")
_NAMES_A_FUNCTION = re.compile(r"(?:[^\W_]+ ){2,}[\w.]+\(\)")
_WORDS = re.compile(r"(?<!\S)(?:[^\W_]+[,:]? ){2,}[^\W_]+(?![^\s,:])")


class Worth(NamedTuple):
    flaw: str = ""
    """Why the match does not count at all."""
    weakness: Weakness | None = None


def worth(view: View, match: Match, quote: str, *, is_open: bool = False) -> Worth:
    """``quote`` is in comparable form. It ``is_open`` when an ellipsis at its end admits to more."""
    standing = _standing(view, match)
    if standing.flaw:
        return standing
    if not is_open and _goes_on(view, match, quote):
        return Worth(LONGER_VALUE)
    text = view.haystack.text
    if quote[:1].isdigit() and _number_began(text[max(match.start - 2, 0) : match.start], quote):
        return Worth(LONGER_NUMBER)
    negation = _negation(view, match, quote)
    return negation if negation.flaw else Worth("", standing.weakness or negation.weakness)


def is_dead(view: View, match: Match) -> bool:
    return bool(_standing(view, match).flaw) and not view.is_code and not view.is_all_comment


def _standing(view: View, match: Match) -> Worth:
    """Whether the words are live text, a comment, or something that no reader sees."""
    kinds = view.kinds[match.start : match.end]
    if HIDDEN in kinds:
        return Worth("the words are only in struck-out or hidden text")
    kind = kinds[:1]
    if kind not in (COMMENT, DOCSTRING, DEAD, REMARK):
        return Worth()
    # A quote that starts with the marker means to quote the comment.
    has_marker = not view.is_all_comment and view.kinds[max(match.start - 1, 0) : match.start] != kind
    if kind == DEAD:
        return Worth() if has_marker else Worth("the words are only in a comment or struck-out text")
    inside = view.text[match.start : match.start + len(kinds) - len(kinds.lstrip(kind))]
    is_code = looks_like_code(inside.lstrip("#/;*-% ") if has_marker else inside, view.language)
    if is_code and not has_marker and not _is_example(view, match):
        return Worth(f"the words are only in a {'docstring' if kind == DOCSTRING else 'comment'}")
    letters = zip(view.text[match.start : match.end], kinds, strict=True)
    runs_into_code = any(other != kind and not letter.isspace() for letter, other in letters)
    if kind == REMARK or runs_into_code or (is_code and has_marker):
        return Worth()
    return Worth("", Weakness.COMMENT)


def _is_example(view: View, match: Match) -> bool:
    line = view.text[max(match.start - 200, 0) : match.start + 4].replace("\f", "\n")
    return ">>> " in line.rpartition("\n")[2]


def looks_like_code(words: str, language: str) -> bool:
    """In doubt it is prose, which only costs a quote its rating."""
    bare = _STRINGS.sub(lambda found: "word" if found[0][0] == "`" else '""', words.strip())
    if bare.endswith((".", "?", "!")) or (" " not in bare.strip() and not _CODE_SIGN.search(bare)):
        return False
    kinds = kinds_of(bare, language)
    # No language has a row of words with "the" or "each" in it, unless that is one of its keywords.
    for row in _WORDS.finditer(bare):
        found = re.compile(r"\w+").finditer(bare, *row.span())
        names = [word[0] for word in found if kinds[word.start()] != KEYWORD]
        if len(names) > 4 or any(len(name) > 1 and name.lower() in STOP_WORDS for name in names):
            return False
    if _NAMES_A_FUNCTION.fullmatch(bare) and not bare.startswith(("return", "await", "def ", "yield")):
        return False
    if _CODE_SIGN.search(bare) or _SETTING.match(bare):
        return True
    first = bare.split()[0]
    return kinds[:1] == KEYWORD and not first.istitle() and first not in STOP_WORDS - {"from"}


def _goes_on(view: View, match: Match, quote: str) -> bool:
    span = view.code.span_of(match) if view.code else None
    if view.code and span:
        if not view.code.value_goes_on(*span):
            return False
        # A sentence in a settings file is prose.
        if looks_like_code(quote, view.language) or len(quote.split()) < 6:
            return True
    text, end = view.haystack.text, match.end
    if view.kinds[end : end + 1] == RAISED:
        return False
    if re.search(r"\d[.,]\Z", quote):
        # In a PDF, that digit may be a footnote's mark.
        return text[end : end + 1].isdigit() and not view.pages
    if quote[-1].isdigit() and _NUMBER_GOES_ON.match(text, end):
        return True
    if re.search(r"\w\.\w+\.\Z", quote):
        return text[end : end + 1].islower()
    return quote[-1].isalnum() and quote[-1].isascii() and bool(_NAME_GOES_ON.match(text, end))


def _number_began(before: str, quote: str) -> bool:
    return bool(
        _NUMBER_BEGAN.search(before) or (re.fullmatch(r"\d ", before) and re.match(r"0\d\d\b", quote))
    )


def _negation(view: View, match: Match, quote: str) -> Worth:
    text = view.haystack.text
    before = text[max(match.start - 80, 0) : match.start]
    if view.is_code and view.kinds[match.start : match.start + 1] not in (COMMENT, DOCSTRING):
        before = before.rpartition("\n")[2]
        if _NEGATED_CODE.search(before):
            return Worth("", Weakness.NEGATED)
    just = _JUST_NEGATED.search(before)
    is_capital = quote[0].isupper()
    if just and just["space"] != "\f" and is_capital:
        starts_sentence = just["word"].istitle() and just["space"] == " " and not view.pages
        if text[match.start].islower() or starts_sentence:
            return Worth(NEGATED)
    if text[match.start].isupper() and before.endswith("\n") and not view.pages:
        return Worth()  # a new line of a list or table
    clause = _CLAUSE_END.split(before)[-1]
    return Worth("", Weakness.NEGATED if _NEGATION.search(clause) else None)
