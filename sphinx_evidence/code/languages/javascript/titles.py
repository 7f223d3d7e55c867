"""The tests that a script declares with `test` or `it`, inside any number of `describe`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.syntax.tree import chain, field, inside, text

if TYPE_CHECKING:
    from tree_sitter import Node

_SKIPS = {"skip", "todo", "fixme", "fails", "failing"}


class TitledTest(NamedTuple):
    titles: Name
    call: Node
    is_skipped: bool
    is_template: bool


def titled_tests(root: Node) -> Iterator[TitledTest]:
    pending = [TitledTest((), root, False, False)]
    while pending:
        found = pending.pop()
        node = found.call
        function = field(node, "function") if node.type == "call_expression" else None
        steps = chain(field(function, "function") or function)  # `test.each(cases)(title, body)`
        arguments = inside(field(node, "arguments")) if steps else []
        known = re.fullmatch(r"(x?)(test|it|describe|suite|context)", steps[0]) if arguments else None
        if known and len(arguments) + len(_SKIPS & set(steps)) > 1 and "step" not in steps:
            options = (text(item) for item in arguments[1:] if item.type == "object")
            is_skipped = bool(known[1] or _SKIPS & set(steps)) or any(
                re.search(r"""\b(?:skip|todo)\s*:\s*(?:true|["'])""", item) for item in options
            )
            title = text(arguments[0])
            if arguments[0].type in ("string", "template_string"):
                title = re.sub(r"""\\(["'`\\])""", r"\1", title[1:-1])
            is_template = bool({"each", "for"} & set(steps)) or "${" in title
            found = TitledTest(
                (*found.titles, title), node, found.is_skipped or is_skipped, found.is_template or is_template
            )
            if known[2] in ("test", "it") and "describe" not in steps:
                yield found
        pending += (found._replace(call=child) for child in reversed(node.named_children))
