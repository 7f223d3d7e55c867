"""How the words of a statement stand to a dependency, an image or a version."""

from __future__ import annotations

import contextlib
import re
from typing import Any

from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.code.dependencies import Versioned
from sphinx_evidence.code.versions import Versions, read_versions
from sphinx_evidence.english.values import DENIES
from sphinx_evidence.english.versions import StatedVersion, mentions, stated_versions
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.evidence.wording import Fit

_OUTRIGHT = re.compile(r"`(?:latest|next|\*|[\^~=][^`]*|[\w./-]+:[^`\s]+)`")
"""Code font that gives a whole value, and not only a version."""


class VersionWording:
    def __init__(self, definition: Definition, kind: Versioned, statement: Statement) -> None:
        data: Any = ""
        with contextlib.suppress(Unknown):  # a dependency is declared all the same
            data = definition.value().data
        self.is_dependency = kind.is_dependency and isinstance(data, str | dict)
        data = data.get("version", "") if self.is_dependency and isinstance(data, dict) else data
        self.text = data if isinstance(data, str) else ""
        self._scheme, self._statement = kind.scheme, statement
        self.versions = read_versions(self.text, kind.scheme) if self.text else None
        # A whole number under some other name is compared as any number is.
        is_number = self.text.isdecimal() and kind.scheme == "exact" and not self.is_dependency
        self.applies = self.is_dependency or (bool(self.versions) and not is_number)
        self._image = self.versions.image if self.versions else ""
        step = next((each for each in reversed(definition.name) if each != "version"), "")
        self._names = [self._image.rpartition("/")[2]] if self._image else [step, *re.split(r"[\W_]+", step)]
        self._span = statement.marked or (0, len(statement.text))
        self._is_named = mentions(statement.text, self._names)
        every = list(stated_versions(statement.text, self._span, self._names))
        unclaimed = [each for each in every if not (each.is_of_another and self._is_named)]
        self.stated = [each for each in every if each.is_own] or unclaimed
        self.fitting = [each for each in self.stated if self._gives(each)]

    def _gives(self, stated: StatedVersion) -> bool:
        return bool(self.versions and self.versions.gives(stated.release, stated.suffix, stated.direction))

    @property
    def _outright(self) -> list[str]:
        marked = self._statement.marked
        text = f"`{self._statement.text[slice(*marked)]}`" if marked else self._statement.markup
        is_whole = self._image and f"`{self.text}`" in text
        return [literal.strip("`") for literal in _OUTRIGHT.findall(text)] or (
            [self.text] if is_whole else []
        )

    @property
    def gives_nothing(self) -> bool:
        return not (self.stated or self._outright)

    @property
    def is_denied(self) -> bool:
        """Whether the statement names it only to rule it out, as "We no longer use X" does."""
        rest = re.sub(DENIES + r"[^\s,;]+(?: v?\d[\w.]*)?(?=[,;]|$| any)", "", self._statement.text)
        return self._is_named and bool(self.fitting or not self.stated) and not mentions(rest, self._names)

    @property
    def is_in_range(self) -> bool:
        """Whether a version that is stated with no direction is one of those that a range allows."""
        plain = (each.release for each in self.stated if not (each.direction or each.suffix))
        return bool(self.versions and any(map(self.versions.allows, plain)))

    @property
    def is_contradicted(self) -> bool:
        has_version = bool(self.versions and self.versions.named)
        is_about_it = any(has_version or each.is_own for each in self.stated)
        return is_about_it and not self.fitting and not self.is_in_range

    def fit(self) -> Fit | None:
        """None if the statement gives no version, or gives the whole value."""
        if outright := self._outright:
            if self.stated and outright[0][0] in "^~=" and self.text not in outright:
                return Fit.NONE
            is_tagged = self._image and len(outright) == 1 and ":" in outright[0]
            return Fit.ONLY if is_tagged and self.fits_record(outright[0]) else None
        if not self.stated:
            return Fit.AMONG_RIVALS if self._image and self._is_named else None
        if not self.fitting:
            lowest = self.versions.lowest if self.versions else ()
            is_one_of = any(
                low[: len(each.release)] == each.release for low in lowest for each in self.stated
            )
            return Fit.AMONG_RIVALS if is_one_of and len(lowest) > 1 and self.is_in_range else Fit.NONE
        others = (each.release for each in self.stated if each not in self.fitting and not each.direction)
        if re.search(r"<|\|\|", self.text) and self.versions and not all(map(self.versions.allows, others)):
            return Fit.NONE  # as "3.9 to 3.13" is, for a range that ends before 3.13
        if self._image and not self.fitting[0].is_own:
            return Fit.AMONG_RIVALS if self._is_named else Fit.NONE
        is_alone = self.fitting[0].is_own or len(self._statement.evidence) < 2
        return Fit.ONLY if is_alone and len(self.fitting) == len(self.stated) else Fit.AMONG_RIVALS

    def _recorded(self, text: str) -> Versions | None:
        """What stands after `=`, if it is a plain version, or an image with or without one."""
        found = read_versions(text, "image" if self._image and not text[:1].isdigit() else "exact")
        return found if found and found.admits is None and "@sha256" not in text else None

    def fits_record(self, text: str) -> bool:
        if text == "*":
            return self.is_dependency
        record = self._recorded(text)
        if not (record and self.versions) or record.image not in ("", self._image):
            return False
        if record.named:
            return self.versions.gives(record.named[0], record.suffix)
        return record.suffix in ("", self.versions.suffix)

    def record(self, earlier: str) -> str:
        """What to write after `=`: as much as is stated, or was recorded before. Empty for the whole."""
        old = self._recorded(earlier) if earlier and earlier != "*" else None
        given = [each.release for each in self.fitting] or (old.named if old else ())
        if not self.versions or (earlier and not old) or any(each.suffix for each in self.fitting):
            return ""
        if not given:
            return "" if self.stated or (old and old.suffix) else self._image
        own = self.versions.lowest or self.versions.named
        release = ".".join(map(str, own[0][: len(given[0])])) if own else ""
        text = f"{self._image}:{release}" if self._image else release
        return text if release and self.fits_record(text) else ""

    def image_left(self, earlier: str) -> str:
        """The name of the image that was recorded, if the statement has it and the file no longer does."""
        old = self._recorded(earlier) if earlier else None
        name = old.image.rpartition("/")[2] if old else ""
        return name if name not in self._names and mentions(self._statement.text, [name]) else ""
