"""The reader's words for a knowledge base's types, statuses and relations."""

from __future__ import annotations

from sphinx_evidence.core.i18n import _


def type_words(prefix: str) -> tuple[str, str]:
    """For one, and for a page of them."""
    return {
        "PR": (_("problem"), _("Problems")),
        "SO": (_("solution"), _("Solutions")),
        "AR": (_("argument"), _("Arguments")),
        "CL": (_("claim"), _("Claims")),
        "PL": (_("plan"), _("Plans")),
        "ID": (_("idea"), _("Ideas")),
        "PE": (_("person"), _("People")),
        "OR": (_("organization"), _("Organizations")),
        "PJ": (_("project"), _("Projects")),
        "VA": (_("value"), _("Values")),
        "MO": (_("model"), _("Models")),
        "FR": (_("frame"), _("Frames")),
        "DS": (_("data source"), _("Data sources")),
        "LA": (_("law"), _("Laws")),
        "VO": (_("vote"), _("Votes")),
        "FU": (_("funding source"), _("Funding sources")),
        "GO": (_("goal"), _("Goals")),
        "FA": (_("fact"), _("Facts")),
        "EV": (_("event"), _("Events")),
    }[prefix]


def status_word(status: str) -> str:
    known = {
        "active": _("active"),
        "proposed": _("proposed"),
        "resolved": _("resolved"),
        "deprecated": _("deprecated"),
    }
    return known.get(status, status)


def label_word(label: str) -> str:
    """A label of the author's own stays as it is."""
    return {
        "Addressed by": _("addressed by"),
        "Addresses": _("addresses"),
        "Against": _("against"),
        "Argued by": _("argued by"),
        "Argues": _("argues"),
        "Belongs to": _("belongs to"),
        "Constrained by": _("constrained by"),
        "Constrains": _("constrains"),
        "Contains": _("contains"),
        "Contradicted by": _("contradicted by"),
        "Contradicts": _("contradicts"),
        "Defined by": _("defined by"),
        "Defines": _("defines"),
        "Driven by": _("driven by"),
        "Drives": _("drives"),
        "Evidence": _("evidence"),
        "Evidence for": _("evidence for"),
        "Evolved from": _("evolved from"),
        "Evolves to": _("evolves to"),
        "Executed by": _("executed by"),
        "Executes": _("executes"),
        "For": _("for"),
        "Funded by": _("funded by"),
        "Funds": _("funds"),
        "Guided by": _("guided by"),
        "Guides": _("guides"),
        "Has member": _("has member"),
        "Informed by": _("informed by"),
        "Informs": _("informs"),
        "Involved in": _("involved in"),
        "Involves": _("involves"),
        "Leads": _("leads"),
        "Led by": _("led by"),
        "Measured by": _("measured by"),
        "Measures": _("measures"),
        "Owned by": _("owned by"),
        "Owns": _("owns"),
        "Part of": _("part of"),
        "Reframed by": _("reframed by"),
        "Reframes": _("reframes"),
        "Related to": _("related to"),
        "Supported by": _("supported by"),
        "Supports": _("supports"),
    }.get(label, label)


def map_titles() -> dict[str, str]:
    return {
        "problem-solution-map": _("Problems and solutions"),
        "claim-evidence-trails": _("Claims and evidence"),
        "people-organization-map": _("People and organizations"),
    }
