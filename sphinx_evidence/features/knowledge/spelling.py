"""One spelling for a word that Britain and America spell differently. It is compared, and never shown."""

from __future__ import annotations

import re

_RULES = tuple(
    (re.compile(pattern, re.VERBOSE), replacement)
    for pattern, replacement in (
        (
            r"""(?<=\w\w[^aeiouvw])(?<!prec)(?<!conc)(?<!exerc)(?<!prom)(?<!prem)(?<!pr)(?<!pract)(?<!ert)(?<!anch)
            is(?=(?:e[drs]?|ers|ing|able|ation(?:s|al)?)$)""",
            "iz",
        ),
        (r"(?<=[al]l)ys(?=(?:e[drs]?|ers|ing)$)", "yz"),
        (
            r"""(arm|behavi|cand|clam|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|parl|rig|rum|sav|savi|splend
            |tum|vap|vig)our""",
            r"\1or",
        ),
        (r"(calib|cent|fib|lit|meag|met|somb|spect|theat)re(s?)$", r"\1er\2"),
        (r"centr(ed|ing)$", r"center\1"),
        (r"(defen|licen|offen|preten)c(?=e|ing)", r"\1s"),
        (r"(anal|catal|dial)ogu(?:e(s?)|(ed|ing))$", r"\1og\2\3"),
        (
            r"(cancel|counsel|dial|fuel|jewel|label|level|model|signal|total|travel|tunnel)l(?=ed|er|ing|or)",
            r"\1",
        ),
        (r"^(enrol|fulfil|instal|skil|wil)(?=ment|ful)", r"\1l"),
        (r"(?<=[hnkp])ae(?=m|di|sth)|(?<=gyn)ae|(?<=arch)ae|(?<=^f)oe(?=t)|^oe(?=[ds])|(?<=rrh)oe", "e"),
        (r"^practis", "practic"),
        (r"^manoeuvr(?:e(?!d))?", "maneuver"),
        (r"(judg|acknowledg)ement", r"\1ment"),
    )
)
_PAIRS = """aeroplane:airplane ageing:aging aluminium:aluminum artefact:artifact cheque:check cosy:cozy
    draught:draft grey:gray jewelery:jewelry kerb:curb mould:mold plough:plow
    programme:program pyjama:pajama sceptic:skeptic sceptical:skeptical scepticism:skepticism
    speciality:specialty sulphur:sulfur tyre:tire"""
_WORDS = {british: american for british, _, american in (pair.partition(":") for pair in _PAIRS.split())}
_WORD = re.compile(rf"^({'|'.join(_WORDS)})(?=(?:s|ed|ing)?$)")


def american(word: str) -> str:
    """``word`` is in lower case."""
    for pattern, replacement in _RULES:
        word = pattern.sub(replacement, word)
    return _WORD.sub(lambda found: _WORDS[found[1]], word)
