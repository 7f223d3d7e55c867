"""XML. Elements and attributes are keys, and elements of one name make a list. Every value is text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from xml.parsers import expat

from sphinx_evidence.code.data import DataModule, Noted, uncertain, with_defaults
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed

_LABELS = ("artifactId", "Include", "name", "key", "id")
_MAX_DEPTH = 200


@dataclass
class _Element:
    attributes: dict[str, str]
    first: int
    last: int = 0
    text: list[str] = field(default_factory=list)
    children: dict[str, list[_Element]] = field(default_factory=dict)


class _Module(DataModule):
    def labelled(self, holder: Any) -> Iterator[tuple[Name, str, Any]]:
        """An element that is the only one of its kind is found by its name too."""
        is_list = isinstance(holder, list)
        for index, item in enumerate(holder if is_list else [holder]):
            keys = item.written if isinstance(item, Noted) else item
            labels = [keys[key] for key in _LABELS if key in keys] if isinstance(keys, dict) else []
            if labels and isinstance(labels[0], str) and not labels[0].isdecimal():
                yield (str(index),) if is_list else (), labels[0], item


def read(text: str, file: Path, files: Files) -> DataModule:
    top = _parsed(text)
    properties = {
        name: "".join(found[-1].text).strip()
        for project in top.children.get("project", ())
        for table in project.children.get("properties", ())
        for name, found in table.children.items()
    }

    def lines_of(name: Name) -> tuple[int, int]:
        found = [top]
        for step in name:
            found = [found[int(step)]] if len(found) > 1 else found[0].children.get(step, found)
        return found[0].first, found[-1].last

    return _Module(file, _item(top, properties), lines_of)


def _parsed(text: str) -> _Element:
    parser, around = expat.ParserCreate(), [_Element({}, 1)]

    def start(tag: str, given: dict[str, str]) -> None:
        if len(around) > _MAX_DEPTH:
            raise Unparsed("it is nested too deeply", parser.CurrentLineNumber)
        own = {key: value for key, value in given.items() if not key.startswith(("xmlns", "xsi:"))}
        around.append(_Element(own, parser.CurrentLineNumber))
        around[-2].children.setdefault(tag, []).append(around[-1])

    def end(_tag: str) -> None:
        around.pop().last = parser.CurrentLineNumber

    def refuse(*_: object) -> None:
        fix = "Quote the line with `:excerpt:`."
        raise Unparsed("it has entities of its own, which are not expanded", parser.CurrentLineNumber, fix)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda data: around[-1].text.append(data)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise Unparsed(expat.ErrorString(error.code), error.lineno) from None
    return around[0]


def _item(element: _Element, properties: dict[str, str]) -> Any:
    keys = {key: _value(value, properties) for key, value in element.attributes.items()}
    for tag, found in element.children.items():
        items = [_item(child, properties) for child in found]
        keys[tag] = items if len(items) > 1 else items[0]
    text = "".join(element.text).strip()
    if not keys:
        return _value(text, properties)
    if text and not element.children:
        value = _value(text, properties)
        return replace(value if isinstance(value, Noted) else Noted(value), written=keys | {"#text": text})
    return keys | {"#text": text} if text else keys


def _value(text: str, properties: dict[str, str]) -> Any:
    """With Maven's properties filled in, as far as the file has them."""
    filled = re.sub(r"\$\{([^}]*)\}", lambda found: properties.get(found[1], found[0]), text)
    item = with_defaults(filled)
    is_open = isinstance(item, str) and re.search(r"\$[{(]", item)
    return uncertain("it takes in a property that is set elsewhere", text) if is_open else item
