"""The 19 types of component, and the relations between them."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.suggest import did_you_mean

LEVELS = ("relaxed", "moderate", "strict")
STATUSES = ("active", "proposed", "resolved", "deprecated")
CONFIDENCES = ("high", "medium", "low")


class Type(NamedTuple):
    code: str
    name: str
    folder: str
    level: str
    description: str

    @property
    def plural(self) -> str:
        return self.folder.title()


TYPES = {
    kind.code: kind
    for kind in (
        Type("PR", "Problem", "problems", "moderate", "Something that is wrong"),
        Type("SO", "Solution", "solutions", "moderate", "A way to put a problem right"),
        Type("AR", "Argument", "arguments", "moderate", "A reason for or against"),
        Type("CL", "Claim", "claims", "relaxed", "A statement that evidence could bear out"),
        Type("PL", "Plan", "plans", "moderate", "What will be done, and in what order"),
        Type("ID", "Idea", "ideas", "relaxed", "A thought that is not yet a proposal"),
        Type("PE", "Person", "people", "moderate", "Someone who is concerned"),
        Type("OR", "Organization", "organizations", "moderate", "A body of people"),
        Type("PJ", "Project", "projects", "moderate", "Work that is under way"),
        Type("VA", "Value", "values", "relaxed", "What matters when choosing"),
        Type("MO", "Model", "models", "moderate", "An account of how something works"),
        Type("FR", "Frame", "frames", "relaxed", "One way to look at a matter"),
        Type("DS", "Data-Source", "data-sources", "strict", "A document or data set"),
        Type("LA", "Law", "laws", "strict", "A binding rule"),
        Type("VO", "Vote", "votes", "strict", "A recorded decision of a body"),
        Type("FU", "Funding-Source", "funding-sources", "strict", "Where money comes from"),
        Type("GO", "Goal", "goals", "moderate", "An objective, with results to measure it by"),
        Type("FA", "Fact", "facts", "strict", "What a source states"),
        Type("EV", "Event", "events", "moderate", "What happened at one time"),
    )
}
PREFIX = "|".join(TYPES)
_CODE = re.compile(rf"\[?({PREFIX})-([0-9]{{1,9}})\]?", re.IGNORECASE)


def _word(text: str) -> str:
    words = text.lower().replace("-", " ").replace("_", " ").split()
    return "_".join(words).replace("organisation", "organization")


_TYPE_NAMES = {_word(name): kind for kind in TYPES.values() for name in (kind.code, kind.name, kind.folder)}


def type_named(name: str) -> Type | None:
    """By its code, name or folder, in any letter case."""
    return _TYPE_NAMES.get(_word(name))


def require_type(name: str) -> Type:
    if kind := type_named(name):
        return kind
    names = [kind.name for kind in TYPES.values()]
    raise EvidenceError(f"`{name}` is not a type; {did_you_mean(name, names) or 'use ' + ', '.join(names)}")


def code_of(prefix: str, number: int) -> str:
    return f"{prefix}-{number:05}"


def canonical(text: str) -> str | None:
    """A code with five digits, from one with any number of them."""
    match = _CODE.fullmatch(text.strip())
    return code_of(match[1].upper(), int(match[2])) if match else None


class Relation(NamedTuple):
    name: str
    label: str
    inverse: str
    """The label on the other file."""
    pairs: str
    """Groups such as ``PL>PR,GO``."""

    def joins(self, start: str, end: str) -> bool:
        """Takes codes or type codes."""
        return (start[:2], end[:2]) in _pairs(self.pairs)


@cache
def _pairs(written: str) -> frozenset[tuple[str, str]]:
    groups = (group.split(">") for group in written.split())
    return frozenset((first, end) for first, ends in groups for end in ends.split(","))


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("addresses", "Addresses", "Addressed by", "SO>PR PL>PR,GO"),
        Relation("supported_by", "Supported by", "Supports", "CL>FA,DS"),
        Relation("argued_by", "Argued by", "Argues", "CL>AR"),
        Relation("supports", "Supports", "Supported by", "AR>CL,PR,SO"),
        Relation("contradicts", "Contradicts", "Contradicted by", "AR>CL,AR"),
        Relation("contains", "Contains", "Part of", "PL>SO,PL,AR,CL PJ>PR,SO,PL,AR"),
        Relation("defines", "Defines", "Defined by", "PL>MO,FR"),
        Relation("measured_by", "Measured by", "Measures", "PL>GO"),
        Relation("executes", "Executes", "Executed by", "PJ>PL"),
        Relation("owns", "Owns", "Owned by", "OR>PJ"),
        Relation("belongs_to", "Belongs to", "Has member", "PE>OR"),
        Relation("leads", "Leads", "Led by", "PE>OR,PJ"),
        Relation("funds", "Funds", "Funded by", "FU>OR,PJ,PE"),
        Relation("constrains", "Constrains", "Constrained by", "LA>PR,SO,PJ"),
        Relation("guides", "Guides", "Guided by", "VA>PL,GO,PJ"),
        Relation("informs", "Informs", "Informed by", "MO>FR,PL,AR"),
        Relation("reframes", "Reframes", "Reframed by", "FR>PR,CL"),
        Relation("drives", "Drives", "Driven by", "GO>PL,PJ"),
        Relation("involves", "Involves", "Involved in", "EV>PE,OR,PJ"),
        Relation("evolves_to", "Evolves to", "Evolved from", "ID>SO,PL,PJ"),
    )
}
RELATES = Relation("relates_to", "Related to", "Related to", "")
EVIDENCE = Relation("evidence", "Evidence", "Evidence for", "")
"""A line of the Evidence section, where the two types give it no relation of the table."""
_LOOSE = {
    **dict.fromkeys(("relates_to", "related_to", "related", "see_also"), RELATES),
    **dict.fromkeys(("evidence", "evidence_for"), EVIDENCE),
}
_BY_LABEL: dict[str, list[Relation]] = {}
for _relation in RELATIONS.values():
    for _label in (_relation.label, _relation.inverse):
        _BY_LABEL.setdefault(_word(_label), []).append(_relation)
_BY_LABEL["evidence"] = _BY_LABEL["evidence_for"] = [RELATIONS["supported_by"]]
LABELS = sorted({*_BY_LABEL, *_LOOSE})


class Meaning(NamedTuple):
    relation: Relation | None
    """None for a label or pairing that is the author's own."""
    way: int
    """1 if the relation starts at the file that has the label, -1 if it ends there, 0 if that is open."""


def meaning(label: str, here: str, there: str) -> Meaning:
    """People use a label in either direction, so only the two types decide."""
    word = _word(label)
    for relation in _BY_LABEL.get(word, ()):
        forward, backward = relation.joins(here, there), relation.joins(there, here)
        if forward or backward:
            return Meaning(relation, forward - backward)
    return Meaning(_LOOSE.get(word), {"evidence": 1, "evidence_for": -1}.get(word, 0))


def is_inverse(label: str, relation: Relation) -> bool:
    return _word(label) == _word(relation.inverse) != _word(relation.label)


def is_known(label: str) -> bool:
    return _word(label) in LABELS


def possible(here: str, there: str) -> list[str]:
    """The names, as seen from ``here``, of the table's relations between two types."""
    names = [r.name for r in RELATIONS.values() if r.joins(here, there)]
    names += (_word(r.inverse) for r in RELATIONS.values() if r.joins(there, here))
    return list(dict.fromkeys(names))
