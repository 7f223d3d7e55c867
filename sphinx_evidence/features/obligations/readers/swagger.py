"""The operations of a Swagger 2.0 or OpenAPI 3 document."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from sphinx_evidence.core.positioned import DataPath, Lines, ParseError, Tree
from sphinx_evidence.features.obligations.model import TaggedFile, Unit, Unparsed, digest

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_SHARED = ("parameters", "servers")
_PROSE = ("description", "summary", "title")
_MAX_DEPTH = 100

Pointer = tuple[str, str]
"""A file, and a JSON pointer into it."""


class SwaggerSource(TaggedFile):
    """A unit's ``detail`` is the parts of its definition, each with the file that it is written in."""

    type = "swagger"

    def __init__(self, file: str, text: str, read: Callable[[str], str]) -> None:
        """``read`` gives the text of a file that a ``$ref`` names."""
        super().__init__(file, text)
        self._read = read
        self._lines = Lines(text)
        self._tree = _parse(file, text)
        self._data = {file: self._tree.data}
        self._visited: dict[tuple[Pointer, bool], tuple[str, set[Pointer]]] = {}
        self.webhook_fault: Unparsed | None = None
        """It matters only to a reference that counts them."""
        data = self._tree.data
        if not isinstance(data, dict) or str(data.get("openapi", data.get("swagger")))[:1] not in "23":
            raise Unparsed(
                'it has neither `swagger: "2.0"` nor `openapi: 3.x`', fix="Name an API description."
            )
        for repeat in self._tree.repeats:
            if repeat.path[0] == "paths" and len(repeat.path) <= 3:
                message = f"`{repeat.path[-1]}` is written twice, which hides the first"
                raise Unparsed(message, self._lines.position(repeat.later)[0], "Join the two.")
        for path, item in self._object(data.get("paths"), ("paths",)).items():
            if not path.startswith("x-"):
                self._add_path("paths", path, item)
        try:
            for name, item in self._object(data.get("webhooks"), ("webhooks",)).items():
                self._add_path("webhooks", name, item)
        except Unparsed as error:
            self.webhook_fault = error

    def _span(self, path: DataPath) -> tuple[int, int]:
        start, _key_end, _start, end = self._tree.find(path)[0]
        return self._lines.position(start)[0], self._lines.position(max(end - 1, start))[0]

    def _object(self, value: Any, path: DataPath) -> dict[str, Any]:
        if not isinstance(value, dict | None):
            raise Unparsed(f"`{path[-1]}` must be an object", self._span(path)[0])
        return value or {}

    def _add_path(self, section: str, path: str, item: Any) -> None:
        at: DataPath = (section, path)
        kind = "operation" if section == "paths" else "webhook"
        parts = {key: (self.file, value) for key, value in self._object(item, at).items()}
        seen: set[Pointer | None] = set()
        while "$ref" in parts:
            file, address = parts.pop("$ref")
            pointer = _pointer(file, str(address))
            target = self._follow(pointer) if pointer and pointer not in seen else None
            if pointer is None or not isinstance(target, dict):
                fix = "Refer to a path item in a file of the project. Addresses are not fetched."
                raise Unparsed(f"the path item `{address}` cannot be read", self._span((*at, "$ref"))[0], fix)
            seen.add(pointer)
            parts = {key: (pointer[0], value) for key, value in target.items()} | parts
        shared = {key: parts[key] for key in _SHARED if key in parts}
        for key, (file, value) in parts.items():
            operations = [(key, (*at, key), value)] if key.lower() in _METHODS else []
            if key == "additionalOperations":
                operations = [(k, (*at, key, k), v) for k, v in self._object(value, (*at, key)).items()]
            for method, where, operation in operations:
                target, span = f"{method.upper()}:{path}", self._span(where)
                definition = self._object(operation, where)
                title = definition.get("summary") or definition.get("operationId") or target
                unit = self.add(kind, " ".join(str(title).split()), span[0])
                unit.spans, unit.detail = [span], (target, {**shared, "operation": (file, definition)})

    def _follow(self, pointer: Pointer, *, earlier: bool = False) -> Any:
        file, path = pointer
        if file not in self._data:
            try:
                self._data[file] = _parse(file, self._read(file)).data
            except Unparsed:
                self._data[file] = None
        value = self._data[file]
        if path and "/" not in path and not earlier:
            return next((found for found in _objects(value) if found.get("$anchor") == path), value)
        for step in path.split("/")[1:]:
            if isinstance(value, list):
                value = {str(index): item for index, item in enumerate(value)}
            value = value.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(value, dict) else None
        return value

    def _pointers(self, file: str, value: Any, *, earlier: bool) -> Iterator[Pointer]:
        for found in _objects(value):
            mapping = found.get("mapping") if "propertyName" in found else None  # of a discriminator
            for address in (found.get("$ref"), *(mapping.values() if isinstance(mapping, dict) else ())):
                by_name = (self.file, f"/components/schemas/{address}")
                if not earlier and address != found.get("$ref") and self._follow(by_name) is not None:
                    yield by_name
                elif isinstance(address, str) and (pointer := _pointer(file, address)):
                    yield pointer

    def _referred(self, unit: Unit, *, earlier: bool = False) -> list[Pointer]:
        """All that an operation refers to, however indirectly."""
        parts = unit.detail[1]
        pending = [p for file, value in parts.values() for p in self._pointers(file, value, earlier=earlier)]
        if not earlier and "security" in self._tree.data and "security" not in parts["operation"][1]:
            pending.append((self.file, "/security"))
        reached: set[Pointer] = set()
        while pending:
            if (pointer := pending.pop()) in reached:
                continue
            reached.add(pointer)
            if (pointer, earlier) not in self._visited:
                value = self._follow(pointer, earlier=earlier)
                own = digest([pointer[1], _canonical(value)])
                self._visited[pointer, earlier] = own, set(self._pointers(pointer[0], value, earlier=earlier))
            pending += self._visited[pointer, earlier][1]
        return sorted(reached)

    def wording(self, unit: Unit, *, earlier: bool = False) -> Iterable[str]:
        """A stored format. The ``earlier`` one knew no anchor, schema's name or inherited security."""
        target, parts = unit.detail
        own = _canonical({key: value for key, (_file, value) in parts.items()})
        referred = self._referred(unit, earlier=earlier)
        return [target, own, *sorted(self._visited[pointer, earlier][0] for pointer in referred)]

    def earlier_fingerprint(self, unit: Unit) -> str:
        return digest(self.wording(unit, earlier=True))

    def excerpt(self, unit: Unit) -> list[tuple[int, str]]:
        """With what it refers to in this file, since a review vouches for that too."""
        spans = [*unit.spans]
        for file, path in self._referred(unit):
            steps = tuple(step.replace("~1", "/").replace("~0", "~") for step in path.split("/")[1:])
            if file == self.file and (steps or not path) and self._tree.find(steps)[1]:
                spans.append(self._span(steps))
        return super().excerpt(Unit(self, unit.kinds, unit.title, unit.line, spans=spans))


def _parse(file: str, text: str) -> Tree:
    try:
        if file.lower().endswith(".json"):
            from sphinx_evidence.core.positioned.from_json import parse_json

            return parse_json(text, _MAX_DEPTH)
        from sphinx_evidence.core.positioned.from_yaml import parse_yaml

        return parse_yaml(text, _MAX_DEPTH)
    except ParseError as error:
        raise Unparsed(str(error), Lines(text).position(error.offset)[0], error.fix) from None


def _pointer(file: str, address: str) -> Pointer | None:
    if re.match(r"[A-Za-z][\w+.-]*:|//", address):
        return None
    path, _, fragment = map(unquote, address.partition("#"))
    return os.path.normpath(os.path.join(os.path.dirname(file), path)) if path else file, fragment  # noqa: PTH118, PTH120


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(child)


def _canonical(value: Any) -> str:
    def plain(item: Any, key: str = "") -> Any:
        if isinstance(item, dict):
            return {name: plain(child, name) for name, child in item.items()}
        if isinstance(item, list):
            return [plain(child) for child in item]
        if isinstance(item, str) and key in _PROSE:
            return " ".join(item.split())
        return int(item) if isinstance(item, float) and item.is_integer() else item

    return json.dumps(plain(value), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
