"""A version, a range of versions or an image's tag, read by the rules of its ecosystem."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from sphinx_evidence.code.dependencies import Scheme

Release = tuple[int, ...]
_NUMBERS = r"\d{1,20}(?:\.\d{1,20})*"
_EXACT = re.compile(rf"(?:v|go)?({_NUMBERS})(?:\.[x*])*((?:[-+_.]?[A-Za-z]|[-+_]\d)[\w.+-]*)?(?:\(.+\))?")
"""In brackets, pnpm's lock adds the versions of a package's peers."""
_IMAGE = re.compile(
    r"(?:docker\.io/)?(?:library/)?(?P<name>[a-z@][\w./-]*?(?::\d+/[\w./-]+?)?)"
    r"(?:[:@](?!sha256:)(?P<tag>\w[\w.+-]*))?(?:@sha256:\w+)?",
    re.IGNORECASE,
)
_LATE = (10**6,)
"""Ends a version that is later than all that start alike."""


class Versions(NamedTuple):
    """What a file allows: one version or, if ``admits`` is set, a range."""

    named: tuple[Release, ...]
    """The versions that it spells out."""
    suffix: str = ""
    image: str = ""
    admits: Callable[[Release], bool] | None = None
    lowest: tuple[Release, ...] = ()
    """Of a range, the lowest version of each of its alternatives."""

    def gives(self, release: Release, suffix: str = "", direction: str = "") -> bool:
        """Whether it is this version, as far as that goes. A ``direction`` such as `>=` makes it a bound."""
        if suffix and not f"{self.suffix}-".startswith(f"{suffix}-"):
            return False
        if self.admits is None:
            own = self.named[0][: len(release)] if self.named else ()
            if own == release[: len(own)]:
                return own == release and direction in ("", ">=", "<=")
            return direction.startswith(">" if own > release else "<")
        following = (*release[:-1], release[-1] + 1)
        is_named = any(_padded(each) == _padded(release) for each in self.named)
        starts = [_padded(each)[: len(release)] == release for each in self.lowest]
        match direction:
            case "":
                return bool(starts) and all(starts)
            case ">=":
                return bool(starts) and starts[0] and self.admits(following)
            case ">":
                return is_named and not self.admits(release) and self.admits(following)
            case "<=":
                return self.allows(release) and not self.admits(following)
            case "<":
                return is_named and not self.admits(release) and not self.admits(following)
        return is_named and not self.admits(release)

    def allows(self, release: Release) -> bool:
        """Whether a range has some version that starts so."""
        candidates = (
            release,
            release + _LATE,
            *(each for each in self.named if each[: len(release)] == release),
        )
        return self.admits is not None and any(map(self.admits, candidates))


def release_of(text: str) -> Release:
    return tuple(map(int, text.split(".")))


def read_versions(text: str, scheme: Scheme) -> Versions | None:
    """None for text that is no version, such as the address of a repository."""
    text = text.strip()
    if len(text) > 300:
        return None
    if scheme == "image":
        image = _IMAGE.fullmatch(text)
        tag = image and (_exact(image["tag"] or "") or Versions((), image["tag"] or ""))
        return tag._replace(image=image["name"]) if image and tag else None
    exact = _exact(text)
    if exact and scheme == "exact":
        return exact
    # Ranges leave out prereleases, so one that starts at a prerelease is read from its release.
    suffix = re.search(r"(?<=\d)[-.]?(?:alpha|beta|rc|dev|next|canary|post|[ab](?=\d))[\w.]*", text)
    parts = (text.replace(suffix[0], "") if suffix else text).split("||")
    tests, named, lowest = [], [], []
    for part in parts:
        admits = _test_for(part.strip(), scheme)
        if admits is None:
            return exact
        own = [release_of(numbers) for numbers in re.findall(_NUMBERS, part)]
        admitted = list(filter(admits, own))
        if admitted and not part.strip().startswith("<"):
            lowest.append(min(admitted))
        tests.append(admits)
        named += own

    def admits_any(release: Release) -> bool:
        return any(test(release) for test in tests)

    return Versions(tuple(named), suffix[0] if suffix else "", "", admits_any, tuple(sorted(lowest)))


def _exact(text: str) -> Versions | None:
    found = _EXACT.fullmatch(text)
    return Versions((release_of(found[1]),), found[2] or "") if found else None


def _padded(release: Release) -> Release:
    return (*release, 0, 0, 0)[: max(len(release), 3)]


def _test_for(text: str, scheme: Scheme) -> Callable[[Release], bool] | None:
    """Tells which versions a range admits. None if the text is no range."""
    is_bare = text[:1].isdigit()
    if scheme == "least":
        return _by_python(f">={text}")
    if scheme == "terraform":
        clauses = (
            re.sub(r"^~> *(?=\d+$)", ">=", each.strip()).replace("~>", "~=") for each in text.split(",")
        )
        return _by_python(",".join(re.sub(r"^=? *(?=\d)", "==", clause) for clause in clauses))
    if scheme == "cargo" and is_bare and "*" not in text:
        text = f"^{text}"
    # Poetry also has npm's carets and tildes.
    by_python = _by_python(f"=={text}" if is_bare else text) if scheme in ("python", "exact") else None
    return by_python or _by_npm(text.replace(",", " "))


def _by_python(text: str) -> Callable[[Release], bool] | None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        specifiers = SpecifierSet(text)
    except InvalidSpecifier:
        return None
    return lambda release: ".".join(map(str, release)) in specifiers


def _by_npm(text: str) -> Callable[[Release], bool] | None:
    import nodesemver

    if not nodesemver.valid_range(text, False):
        return None
    return lambda release: bool(nodesemver.satisfies(".".join(map(str, _padded(release)[:3])), text))
