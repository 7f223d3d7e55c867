"""A citation as a claim in MyST or rST, or as a map's source."""

from __future__ import annotations

import json
import re
import unicodedata
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.maps.fields import with_note

_ID_WORDS = 5


@dataclass(frozen=True)
class Citation:
    id: str
    statement: str
    """Markup, as the author gave it. Without one the excerpt stands in."""
    address: str
    title: str = ""
    publisher: str = ""
    locator: str = ""
    published: str = ""
    accessed: str = ""
    excerpt: str = ""
    """Empty when the address names a value or a pin."""
    is_outside: bool = False
    weakness: str = ""
    file: Path | None = None
    """For a quote from a file of the project."""
    option: str = "source"
    """The option of a claim that takes the address."""

    def options(self) -> dict[str, str]:
        """An empty date is printed, for the author to fill in."""
        names = ("title", "publisher", "locator", "published", "accessed")
        return {name: getattr(self, name) for name in names if getattr(self, name) or name == "published"}

    @property
    def body(self) -> str:
        """An ellipsis, which leaves nothing out at the start, keeps it from being taken for an option."""
        return f"… {self.excerpt}" if re.match(r":[\w-]+:", self.excerpt) else self.excerpt


def suggested_id(words: str) -> str:
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall(r"[a-z0-9]+", plain.replace("'", ""))[:_ID_WORDS])
    return name if name[:1].isalpha() else f"quote-{name or format(zlib.crc32(ascii(words).encode()), '08x')}"


def _myst(citation: Citation) -> str:
    statement = citation.statement or re.sub(r"[\\`*_\[\]<>{}$&~|]", r"\\\g<0>", citation.excerpt)
    mark = "~" if "`" in statement + citation.address else "`"
    if not citation.excerpt:
        options = [f":id: {citation.id}", f":{citation.option}: {citation.address}"]
        return "\n".join([f"{mark * 3}{{claim}} {statement}", *options, mark * 3])
    longest = max(map(len, re.findall(f"{mark}+", citation.excerpt)), default=0)
    inner = mark * max(longest + 1, 3)
    options = [f":{name}: {_myst_value(value)}".rstrip() for name, value in citation.options().items()]
    source = [f"{inner}{{claim-source}} {citation.address}", *options, "", citation.body, inner]
    return "\n".join(
        [f"{inner}{mark}{{claim}} {statement}", f":id: {citation.id}", "", *source, inner + mark]
    )


def _myst_value(value: str) -> str:
    """Quotes around a whole value would be taken off, so such a value gets another pair."""
    return "'" + value.replace("'", "''") + "'" if value.startswith(("'", '"')) else value


def _rst(citation: Citation) -> str:
    statement = citation.statement or re.sub(r"[\\`*_|]|^:", r"\\\g<0>", citation.excerpt)
    if not citation.excerpt:
        statement = re.sub(r"(?<!`)`([^`]+)`(?!`)", r"``\1``", statement)
        return f".. claim:: {statement}\n   :id: {citation.id}\n   :{citation.option}: {citation.address}"
    options = [f"      :{name}: {value}".rstrip() for name, value in citation.options().items()]
    source = [f"   .. claim-source:: {citation.address}", *options, "", f"      {citation.body}"]
    return "\n".join([f".. claim:: {statement}", f"   :id: {citation.id}", "", *source])


def map_source(citation: Citation) -> dict[str, str]:
    return {
        "id": citation.id,
        "title": citation.title,
        "publisher": citation.publisher,
        "date": citation.published,
        "retrievedAt": citation.accessed,
        "url": citation.address,
        # A map needs a locator even where the source has no landmark.
        "locator": citation.locator or f"Section: {citation.title}",
        "excerpt": with_note(citation.excerpt),
    }


def _map(citation: Citation) -> str:
    return json.dumps(map_source(citation), indent=2, ensure_ascii=False)


FORMS: dict[str, Callable[[Citation], str]] = {"myst": _myst, "rst": _rst, "map": _map}
