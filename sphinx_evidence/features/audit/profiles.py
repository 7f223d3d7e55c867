"""Domain profiles: the statements that hurt most when they are wrong."""

from __future__ import annotations

import re
from collections.abc import Iterable

from sphinx_evidence.english.words import any_of
from sphinx_evidence.features.audit.sentences import Sentence

_WATCHED: dict[str, dict[str, re.Pattern[str]]] = {
    "legal": {
        "a legal citation": any_of(
            r"""(?-i:[A-Z][\w.]+ v\.? [A-Z]\w+|\d+ (?:U\.S\.C|C\.F\.R|U\.S|F\.\dd)|[A-Z]\w+ Act(?: of \d{4})?
            |GDPR|HIPAA|CCPA|COPPA|FERPA|SOX)|§+ ?\d+|art(?:icle|\.) \d+|(?:regulation|directive) \(?E[UC]"""
        ),
        "a statement of law or jurisdiction": any_of(
            r"""(?:il)?legal (?:in|to|under)|(?:un)?lawful|(?:required|prohibited|permitted) by law|liable
            |under [\w ]{1,20} law|the law (?:requires|allows|forbids)|jurisdictions?|courts? (?:ruled|held)
            |statute of limitations"""
        ),
    },
    "medical": {
        "a dose": any_of(r"\d[\d.,]* ?(?:mg|mcg|[µμ]g|g|ml|IU|mmol)(?:/\w+)?|dos(?:e|es|age)|overdose"),
        "a medical finding": any_of(
            r"""(?:clinical|randomi[sz]ed|controlled) (?:trials?|stud(?:y|ies))|meta-analys[ie]s|cohort|cures?
            |side effects?|contraindicated|mortality|survival rate|efficacy|FDA[ -]approved
            |(?:reduces|increases|lowers|raises) the risk of|safe (?:during|in) pregnancy"""
        ),
    },
    "financial": {
        "an amount": re.compile(
            r"(?:[$€£¥]|\b(?:USD|EUR|GBP) )\d"
            r"|\b\d[\d,.]* (?:\w+illion )?(?:dollars|euros|USD|EUR)\b"
        ),
        "a rate or threshold": any_of(
            r"""(?:tax|interest|VAT|APR|yield|fees?|returns?|inflation|threshold|allowance|deduction|margin)
            \b[^.]{0,40}\d[\d.,]*%?|\d[\d.]*% (?:\w+ )?(?:tax|interest|VAT|APR|yield|fees?|returns?)"""
        ),
    },
    "technical": {
        "a vulnerability": any_of(r"CVE-\d{4}-\d+|GHSA(?:-\w{4}){3}|CVSS"),
        "the history of an API": re.compile(
            r"\ufffd[^.]{0,60}\b(?:was|were|is|has been) (?:added|removed|deprecated|renamed|introduced)\b"
        ),
        "a version": any_of(
            r"""(?:since|requires|needs|(?:added|removed|fixed|introduced|deprecated|available) in|as of
            |starting (?:with|from|in)) (?:[\w.+#]+ )?v?\d+\.\d[\d.]*(?<!\.)"""
        ),
    },
}


def watched(sentence: Sentence, profiles: Iterable[str]) -> str | None:
    """What the sentence holds that one of the profiles watches, as a phrase."""
    for profile in profiles:
        for what, sign in _WATCHED[profile].items():
            if sign.search(sentence.plain):
                return f"{what} ({profile} profile)"
    return None
