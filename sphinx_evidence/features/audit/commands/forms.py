"""What an audit found, as the start of something better: claim directives, or a ledger."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sphinx_evidence.claims.cite_forms import FORMS, Citation, suggested_id
from sphinx_evidence.claims.model import Rating
from sphinx_evidence.cli.options import counted
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.english.words import any_of, content_words
from sphinx_evidence.features.audit.model import Evidence, Stance, Statement
from sphinx_evidence.features.audit.pages import format_of
from sphinx_evidence.features.audit.stored import relative
from sphinx_evidence.features.audit.wording import reason
from sphinx_evidence.sources.address import is_web

_LEDGER_CATEGORIES = {
    "legal": any_of(r"law|legal|licen[cs]ed?|regulation|GDPR|HIPAA|court|statute|liable"),
    "comparative": any_of(r"\w+er than|(?:more|less) \w+ than|the most \w+|fastest|outperforms?"),
    "api": any_of(r"API|endpoints?|requests?|parameters?|returns|RFC|PEP"),
    "project-status": any_of(r"released?|maintained|deprecated|beta|experimental|archived|latest|version"),
}


def _support(statement: Statement) -> Evidence | None:
    """A claim with a matching quote is rated verified, so a passage that only comes close is left out."""
    fits = statement.rating in (Rating.VERIFIED, Rating.PLAUSIBLE)
    return next((item for item in statement.evidence if fits and item.stance is Stance.SUPPORTS), None)


def _address(source: Evidence, folder: Path) -> str:
    path = relative(source.address, folder)
    return path if is_web(path) or path.startswith("../") or os.path.isabs(path) else f"./{path}"  # noqa: PTH117


def _is_quotable(source: Evidence) -> bool:
    """A package's passage is made from the fields of its record, and is on no page."""
    return not (source.origin == "registry" and source.address.startswith("https://pypi.org/"))


def as_claims(statements: Sequence[Statement], day: str, parser: str | None) -> str:
    """Each in the markup of its own page, under a comment that says where it belongs."""
    used, claims = Counter[str](), []
    for statement in statements:
        name = suggested_id(" ".join(content_words(statement.text)))
        used[name] += 1
        name += f"-{used[name]}" if used[name] > 1 else ""
        rst = (parser or format_of(statement.place.file)) == "rst"
        where = one_line(f"{shown_path(statement.place.file)}:{statement.place.line}")
        comment = f"{'..' if rst else '%'} {statement.id}, {where}, {statement.rating}"
        claims.append(f"{comment}\n\n{_claim(statement, name, day, rst)}")
    return "\n\n".join(claims)


def _claim(statement: Statement, name: str, day: str, rst: bool) -> str:
    special = r"[\\*_|]|^:" if rst else r"[\\*_\[\]<>{}$&~|]"
    pieces = statement.text.split("`")
    pieces[::2] = (re.sub(special, r"\\\g<0>", piece) for piece in pieces[::2])
    words, source = ("``" if rst else "`").join(pieces), _support(statement)
    indent = "   " if rst else ""
    options = f"{indent}:id: {name}\n{indent}:category: {statement.category}"
    if source is None or not _is_quotable(source):
        fence = "~~~" if "`" in words else "```"
        return f".. claim:: {words}\n{options}" if rst else f"{fence}{{claim}} {words}\n{options}\n{fence}"
    options += f"\n{indent}:kind: secondary" if source.kind == "secondary" else ""
    address = _address(source, Path(statement.place.file).absolute().parent)
    citation = Citation(
        name, words, address, source.title, "", source.locator, source.published, day, source.passage
    )
    return FORMS["rst" if rst else "myst"](citation).replace(f"\n{indent}:id: {name}", f"\n{options}", 1)


def as_ledger(statements: Sequence[Statement], file: str, day: str, root: Path) -> str:
    count = len(statements)
    activation = {
        "decision": "activate" if count else "skip",
        "reason": f"The audit of {day} found {counted(count, 'statements')} in need of a source.",
    }
    claims = [_row(statement, day, root) for statement in statements]
    ledger = {"artifact": relative(file, root), "activation": activation, "claims": claims}
    return json.dumps(ledger, indent=2, ensure_ascii=False)


def _row(statement: Statement, day: str, root: Path) -> dict[str, Any]:
    found, verified = _support(statement), statement.rating is Rating.VERIFIED
    source: dict[str, Any] = dict.fromkeys(("kind", "url", "published", "accessed", "secondary_reason"))
    source["kind"] = found.kind if found else "none"
    if found:
        source |= {
            "url": relative(found.address, root),
            "published": found.published or None,
            "accessed": day,
        }
        source["secondary_reason"] = None if verified else "The audit found no primary source."
    findings = [flag.message for flag in statement.flags if not flag.advice]
    categories = (name for name, sign in _LEDGER_CATEGORIES.items() if sign.search(statement.text))
    return {
        "id": statement.id,
        "claim": statement.text,
        "category": next(categories, "statistic" if statement.category == "statistical" else "vendor"),
        "time_sensitive": any(flag.rule == "temporal-confusion" for flag in statement.flags),
        "source": source,
        "confidence": "medium" if verified else "low" if found else "none",
        "disposition": "verified" if verified else "qualified",
        "final_wording": statement.text,
        "gap": ""
        if verified
        else f"Rated {statement.rating}: {'; '.join([reason(statement.basis), *findings])}.",
    }
