"""The map's own fields, and what its three arrays have in common."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.fields import MAP_TEXTS
from sphinx_evidence.maps.hints import date_fix, kind_of, shown
from sphinx_evidence.maps.rules.view import MapView, Problem, is_text

# fmt: off
declare(
    __name__,
    Rule("required-field", Severity.ERROR,
         "`title`, `question`, `verdict` or `updatedAt` is missing, empty or not a string.",
         "Give the map this field, as a string that is not empty."),
    Rule("map-date", Severity.ERROR,
         "`updatedAt` is not a real date in the form YYYY-MM-DD.",
         "Write the day of the last edit, such as `2026-03-09`."),
    Rule("required-nodes", Severity.ERROR,
         "`nodes` is not an array, or is empty.",
         "List the position and at least one reason under `nodes`."),
    Rule("required-edges", Severity.ERROR,
         "`edges` is not an array.",
         "List the links between the nodes under `edges`."),
    Rule("required-sources", Severity.ERROR,
         "`sources` is not an array.",
         "List the quoted sources under `sources`, or write `[]` if there are none yet."),
    Rule("node-id", Severity.ERROR,
         "A node's `id` is missing, empty or not a string.",
         "Give the node a short `id` for edges to name."),
    Rule("duplicate-node", Severity.ERROR,
         "Two nodes have the same `id`.",
         "Rename one of them, or merge the two."),
    Rule("source-type", Severity.ERROR,
         "A source is not an object.",
         "Write the source as an object, or remove it."),
    Rule("source-id", Severity.ERROR,
         "A source's `id` is missing, empty or not a string.",
         "Give the source a short `id` for evidence to name."),
    Rule("duplicate-source", Severity.ERROR,
         "Two sources have the same `id`.",
         "Rename one of them; each quote is a source of its own."),
    Rule("edge-type", Severity.ERROR,
         "An edge is not an object.",
         "Write the edge as an object, or remove it."),
    in_contract=True,
)
# fmt: on


def texts(view: MapView) -> Iterator[Problem]:
    for key in MAP_TEXTS:
        if not is_text(view.data.get(key)):
            yield view.not_text("required-field", (key,), view.data)
    updated = view.data.get("updatedAt")
    if isinstance(updated, str) and view.updated is None:
        message = f"{shown(updated)} is not a real date in the form YYYY-MM-DD"
        yield Problem("map-date", ("updatedAt",), message, date_fix(updated))


def arrays(view: MapView) -> Iterator[Problem]:
    for key in ("nodes", "edges", "sources"):
        rule, value = f"required-{key}", view.data.get(key)
        if key not in view.data:
            yield Problem(rule, (key,), f"`{key}` is missing", view.misspelling((key,), view.data))
        elif not isinstance(value, list):
            yield Problem(rule, (key,), f"`{key}` must be an array, not {kind_of(value)}")
        elif key == "nodes" and not value:
            yield Problem(rule, (key,), "`nodes` is empty")


def items_are_objects(view: MapView) -> Iterator[Problem]:
    for noun in ("node", "edge", "source"):
        for index, item in enumerate(view.array(f"{noun}s")):
            if not isinstance(item, dict):
                message = f"each {noun} must be an object, not {kind_of(item)}"
                fix = f"Write the {noun} as an object, or remove it."
                yield Problem(f"{noun}-type", (f"{noun}s", index), message, fix)


def ids(view: MapView) -> Iterator[Problem]:
    for noun, items, first in (
        ("node", view.nodes, view.node_index),
        ("source", view.sources, view.source_index),
    ):
        for index, item in items:
            name = item.get("id")
            if not isinstance(name, str) or not name:
                yield view.not_text(f"{noun}-id", (f"{noun}s", index, "id"), item)
            elif first[name] != index:
                message = f"the id {shown(name)} is already used by `$.{noun}s[{first[name]}]`"
                yield Problem(f"duplicate-{noun}", (f"{noun}s", index, "id"), message)
