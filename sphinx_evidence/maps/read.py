"""Reading a map from a file, a page or Python data. Bad input gives a document that carries the finding."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx_evidence.core.files import Decoded, NotText, decode
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.core.positioned import ParseError, Span, TooLarge, Tree
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.tree import too_deep
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.core.suggest import nearest
from sphinx_evidence.maps.document import MapDocument, Syntax
from sphinx_evidence.maps.javascript import join_surrogates
from sphinx_evidence.maps.limits import MAX_BYTES, MAX_DEPTH, MAX_ITEMS

# fmt: off
declare(
    __name__,
    Rule("missing-map", Severity.ERROR,
         "The map's file does not exist or cannot be opened.",
         "Correct the path, or start a map with `sphinx-evidence init`."),
    Rule("map-too-large", Severity.ERROR,
         "The map is past a limit on its size, its nesting or its number of nodes, edges or sources.",
         "Split it into maps that answer one question each."),
    Rule("invalid-json", Severity.ERROR,
         "The map does not parse as JSON or, for a YAML map, as YAML.",
         "Correct the syntax at this place."),
    in_contract=True,
)
# fmt: on

__all__ = ["SUFFIXES", "MapDocument", "from_data", "load_map", "parse_map", "parse_text", "syntax_of"]

_NO_TEXT = Decoded("", "utf-8", b"")
SUFFIXES = (".json", ".yaml", ".yml")
_TOO_LONG = f"the map is larger than the limit of {MAX_BYTES // 2**20} MiB"


def syntax_of(path: str | os.PathLike[str]) -> Syntax:
    return "yaml" if os.fspath(path).lower().endswith((".yaml", ".yml")) else "json"


def load_map(path: str | os.PathLike[str]) -> MapDocument:
    """Read a map from a JSON file, or a YAML one if its name ends in ``.yaml`` or ``.yml``.

    It never raises for a file that is missing or malformed: ``validate_map`` reports that.
    """
    file = Path(os.path.abspath(path))  # noqa: PTH100 (links are kept: sources are relative to this name)
    unread = MapDocument(Place(str(file)), syntax_of(file), _NO_TEXT)
    try:
        with file.open("rb") as stream:
            too_long = os.fstat(stream.fileno()).st_size > MAX_BYTES
            data = b"" if too_long else stream.read(MAX_BYTES + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).lower()
        return _failed(unread, "missing-map", f"cannot open `{file.name}`: {reason}", _similar_file(file))
    if too_long or len(data) > MAX_BYTES:
        return _failed(unread, "map-too-large", _TOO_LONG)
    try:
        decoded = decode(data)
    except NotText as error:
        message = f"the file is not Unicode text: {error}"
        return _failed(unread, "invalid-json", message, "Save it as UTF-8.", Place(str(file), error.line))
    del data
    return parse_text(decoded, unread.origin, unread.syntax)


def parse_map(text: str, origin: Place) -> MapDocument:
    """Read a map that is written in a page: JSON if it starts with ``{``, otherwise YAML.

    ``origin`` is the body's first character, and every line has lost ``origin.column - 1`` of indentation.
    """
    syntax: Syntax = "json" if text.lstrip().startswith("{") else "yaml"
    if len(text) > MAX_BYTES:
        return _failed(MapDocument(origin, syntax, _NO_TEXT), "map-too-large", _TOO_LONG)
    return parse_text(Decoded(text, "utf-8", b""), origin, syntax)


def parse_text(decoded: Decoded, origin: Place, syntax: Syntax) -> MapDocument:
    """Read text whose syntax is known, such as an edited map or an earlier version of one."""
    document = MapDocument(origin, syntax, decoded)
    try:
        if syntax == "json":
            tree = parse_json(decoded.text, MAX_DEPTH)
        else:
            from sphinx_evidence.core.positioned.from_yaml import parse_yaml

            tree = parse_yaml(decoded.text, MAX_DEPTH)
    except ParseError as error:
        return _unparsed(document, error)
    return _within_limits(document, tree)


def edited(document: MapDocument, text: str) -> MapDocument:
    """The map with another text, in the same file and encoding."""
    return parse_text(replace(document.decoded, text=text), document.origin, document.syntax)


def from_data(data: object) -> MapDocument:
    """A map that a program holds. It has no text, so all its findings are at ``<map>``, line 1."""
    document = MapDocument(Place("<map>"), "json", _NO_TEXT)
    try:
        return _within_limits(document, Tree(_as_json(data, 0), Span(0, 0), lambda _: {}))
    except ParseError as error:
        return _unparsed(document, error)


def _as_json(value: object, depth: int) -> Any:
    """A copy made of JSON's own types."""
    fix = "Use only what `json.loads` returns; write a date as a string."
    if isinstance(value, str):
        return join_surrogates(str.__str__(value))
    if value is None or isinstance(value, int) or (isinstance(value, float) and not math.isnan(value)):
        return value
    if not isinstance(value, Mapping | list | tuple):
        raise ParseError(f"`{value!r:.60}` is not a JSON value", 0, fix)
    if depth == MAX_DEPTH:
        raise too_deep(MAX_DEPTH, 0)
    if not isinstance(value, Mapping):
        return [_as_json(item, depth + 1) for item in value]
    if not all(isinstance(key, str) for key in value):
        raise ParseError("a key is not a string", 0, fix)
    return {_as_json(key, depth): _as_json(item, depth + 1) for key, item in value.items()}


def _within_limits(document: MapDocument, tree: Tree) -> MapDocument:
    for name, limit in MAX_ITEMS.items():
        items = tree.data.get(name) if isinstance(tree.data, dict) else None
        if isinstance(items, list) and len(items) > limit:
            message = f"the map has {len(items):,} {name}, and the limit is {limit:,}"
            return _failed(document, "map-too-large", message)
    return replace(document, tree=tree)


def _unparsed(document: MapDocument, error: ParseError) -> MapDocument:
    rule = "map-too-large" if isinstance(error, TooLarge) else "invalid-json"
    return _failed(document, rule, str(error), error.fix, document.place_at(error.offset))


def _failed(
    document: MapDocument, rule: str, message: str, fix: str | None = None, place: Place | None = None
) -> MapDocument:
    return replace(document, error=finding(rule, place or document.origin, message, fix=fix, path="$"))


def _similar_file(file: Path) -> str | None:
    """Suggest a map beside the missing one. Suffixes are left out, or every map would look alike."""
    try:
        names = sorted(p.name for p in file.parent.iterdir() if p.suffix.lower() in SUFFIXES)
    except (OSError, ValueError):
        return None
    by_stem = {name.partition(".")[0]: name for name in names}
    match = None if file.name in names else nearest(file.name.partition(".")[0], by_stem)
    return f"did you mean `{by_stem[match]}`?" if match else None
