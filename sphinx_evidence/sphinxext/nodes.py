"""Placeholders in a page's stored tree. Each is replaced by standard nodes before any builder sees it."""

from docutils import nodes


class evidence_entry(nodes.General, nodes.Element):
    """A directive's place. A claim's holds its statement and body.

    While the page is read it carries ``record`` and ``findings``; afterwards, ``page`` and ``serial``.
    """


class evidence_source(nodes.General, nodes.Element):
    """A ``claim-source``, until its claim takes it in."""


class evidence_edge(nodes.General, nodes.Element):
    """The ``head`` or ``foot`` (in ``edge``) of the ``page`` that it is on."""


def elements(root: nodes.Element) -> list[nodes.Element]:
    """In the order of the text, as ``findall`` gives them, but in a third of its time."""
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        found.append(node)
        for child in reversed(node.children):
            if isinstance(child, nodes.Element):
                pending.append(child)
    return found


def is_mark(node: nodes.Element) -> bool:
    """The words of a claim in running text. It is a standard node, since a heading's are copied about."""
    return "evidence_address" in node.attributes


def is_marked_link(node: nodes.Element) -> bool:
    title = node.attributes.get("reftitle", "")
    if "reftarget" in node.attributes:  # MyST 4 keeps the title of a link to a file under another name
        title = title or node.attributes.get("title", "")
    return str(title).lower() == "evidence"
