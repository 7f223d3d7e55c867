"""Putting a paragraph's marks back after Sphinx has translated it, and comparing their figures."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from docutils import nodes
from sphinx import addnodes
from sphinx.util.nodes import extract_messages

from sphinx_evidence.claims.translated import compare, figures
from sphinx_evidence.markup.marks import last_step
from sphinx_evidence.sphinxext.catalogue import LINK_PREFIX, Catalogue
from sphinx_evidence.sphinxext.inline_claims import ORIGINAL, Original, text_around, unlink, words_of
from sphinx_evidence.sphinxext.nodes import elements, is_mark, is_marked_link

_SIGN = "†"
_NO_PLACE = (
    nodes.Referential,
    addnodes.pending_xref,
    nodes.substitution_reference,
    nodes.raw,
    nodes.math,
    nodes.system_message,
)


@dataclass
class Untranslated:
    """A paragraph, heading or cell, as it was before translation."""

    node: nodes.Element
    written: str
    text: str
    children: list[nodes.Node]
    marks: list[tuple[nodes.Element, int]]
    """Each with the number of times that its words stand before it."""


def offer_translations(document: nodes.document, catalogue: Catalogue) -> list[Untranslated]:
    offered = []
    for node, message in list(extract_messages(document)):
        translation = (
            catalogue.translation(message) if isinstance(node, nodes.TextElement) and len(node) else ""
        )
        if not translation:
            continue
        marks = [(mark, _repeats(node, mark)) for mark in elements(node) if ORIGINAL in mark.attributes]
        if isinstance(node, nodes.FixedTextElement) and not marks:  # code that only shows a mark
            continue
        offered.append(Untranslated(node, node.rawsource, words_of(node), list(node.children), marks))
        catalogue.offer(node, message, translation)
    return offered


def restore_marks(before: Untranslated, originals: list[Original]) -> None:
    """Afterwards the node has the page's marks, with the page's addresses, and no other."""
    node = before.node
    node.rawsource = before.written
    if node.children and node.children[0] is before.children[0]:  # Sphinx could not use the translation
        return
    for link in filter(is_marked_link, elements(node)):
        unlink(link)
    text, own = words_of(node), {id(mark): originals[mark[ORIGINAL]] for mark, _ in before.marks}
    theirs = _pair([mark for mark, _ in before.marks], list(filter(is_mark, elements(node))), own)
    for mark, repeats in before.marks:
        original, new = own[id(mark)], theirs.get(id(mark))
        words = original.claim.checked_words
        if not original.claim.prints:
            code = [each.astext() for each in mark.findall(nodes.literal)]
            if new is not None and figures(new.astext()):
                original.translation = compare(words, words, new.astext(), code)
            elif new is None or not new["prints"]:
                original.translation = compare(words, before.text, text, code)
        if new is None:
            new = _wrap(node, words, repeats, prints=original.claim.prints)
        if new is None:
            new, original.shown = nodes.inline("", _SIGN), " ".join(text.split())
            node.extend([nodes.Text("\u00a0"), new])
        elif new.get("prints"):
            new[:] = mark.deepcopy().children
        new.attributes.update({key: mark[key] for key in ("evidence_address", "prints", ORIGINAL)})
    _keep_substitutions(before)


def _repeats(node: nodes.Element, mark: nodes.Element) -> int:
    before, words, _after = text_around(node, mark)
    return len(_alone(words).findall(before))


def _alone(words: str) -> re.Pattern[str]:
    """Not as a part of a longer word or number. Some scripts put no space between words."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    return re.compile(rf"(?<![A-Za-z\d_])(?<!\d[.,]){spaced}(?![A-Za-z\d_]|[.,]\d|\s\d{{3}})")


def _pair(
    marks: list[nodes.Element], theirs: list[nodes.Element], own: dict[int, Original]
) -> dict[int, nodes.Element]:
    """The translator's mark for each of the page's that has one. Their other marks become plain words."""

    def address(mark: nodes.Element) -> str:
        if id(mark) in own:
            return own[id(mark)].claim.sources[0].written.address
        written: str = mark["evidence_address"]
        return unquote(written.removeprefix(LINK_PREFIX)) if written.startswith(LINK_PREFIX) else written

    likenesses: list[Callable[[nodes.Element], object]] = [
        lambda mark: (address(mark), [figure.groups for figure in figures(mark.astext())]),
        address,
        lambda mark: last_step(address(mark)),
        lambda mark: [figure.value for figure in figures(mark.astext())] or mark.astext(),
    ]
    # By order only if that cannot be wrong: a mark may have been added to the page, or taken from it.
    likenesses += [lambda mark: mark["prints"]] if len(marks) == len(theirs) else []
    paired: dict[int, nodes.Element] = {}
    for likeness in likenesses:
        for mark in (mark for mark in marks if id(mark) not in paired):
            twin = next((other for other in theirs if likeness(other) == likeness(mark)), None)
            if twin is not None:
                paired[id(mark)] = twin
                theirs.remove(twin)
    for other in theirs:
        other.parent.replace(other, other.children)
    return paired


def _wrap(node: nodes.Element, words: str, repeats: int, *, prints: bool) -> nodes.Element | None:
    """A new mark around the same words in the translation, or else around their first figure."""
    texts = list(_texts(node))
    spots = [(text, *found.span()) for text in texts for found in _alone(words).finditer(str(text))]
    for figure in [] if prints or spots else figures(words, is_original=True)[:1]:
        spots = [(text, it.start, it.end) for text in texts for it in figures(str(text)) if figure.equals(it)]
    free = [spot for spot in [*spots[repeats:], *spots] if not _is_marked(spot[0])]
    if not free:
        return None
    text, start, end = free[0]
    mark = nodes.inline()
    if isinstance(code := text.parent, nodes.literal):
        code.parent.replace(code, mark)
        mark.append(code)
    else:
        mark.append(nodes.Text(text[start:end]))
        parent = text.parent
        # Not `replace`, which takes the first text that is equal.
        at = next(at for at, child in enumerate(parent.children) if child is text)
        parent[at : at + 1] = [nodes.Text(text[:start]), mark, nodes.Text(text[end:])]
    return mark


def _texts(node: nodes.Element) -> Iterator[nodes.Text]:
    for child in node.children:
        if isinstance(child, nodes.Text):
            yield child
        elif isinstance(child, nodes.Element) and not isinstance(child, _NO_PLACE):
            yield from _texts(child)


def _is_marked(node: nodes.Node) -> bool:
    return node.parent is not None and (is_mark(node.parent) or _is_marked(node.parent))


def _keep_substitutions(before: Untranslated) -> None:
    """In rST a substitution is put in later. One that holds a mark must still be there by then."""
    node, document = before.node, before.node.document
    assert document is not None
    kept = {reference["refname"].lower() for reference in node.findall(nodes.substitution_reference)}
    for reference in [
        found for child in before.children for found in child.findall(nodes.substitution_reference)
    ]:
        name = reference["refname"].lower()
        definition = document.substitution_defs.get(document.substitution_names.get(name, name))
        if name not in kept and definition is not None and any(map(is_mark, elements(definition))):
            node.extend([nodes.Text(" ("), reference.deepcopy(), nodes.Text(")")])
