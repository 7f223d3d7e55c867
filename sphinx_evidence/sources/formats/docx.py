"""DOCX: paragraphs and tables, then notes, with tracked changes accepted."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import size_limit
from sphinx_evidence.sources.document import Document, Heading, ViewBuilder
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.docx_symbols import in_font, symbol
from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.normalise import BLOCK, one_line, raised, tidy

_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_LEFT_OUT = ("del", "moveFrom", "Fallback", "pPr")
_FORMULAS = (
    *("f", "rad", "d", "nary", "sSup", "sSub", "sSubSup", "sPre"),
    *("func", "limLow", "limUpp", "m", "mr", "eqArr"),
)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read(content: Content, max_bytes: int) -> Document:
    if content.data.startswith(_COMPOUND_FILE):
        raise Unreadable("the document is encrypted, or in Word's old binary format")
    try:
        with zipfile.ZipFile(io.BytesIO(content.data)) as package:
            main = next((n for n in package.namelist() if re.fullmatch(r"word/document\d*\.xml", n)), None)
            if main is None:
                raise Unreadable("the source is a ZIP archive, and not a DOCX")
            names = (main, "word/footnotes.xml", "word/endnotes.xml", "word/styles.xml", "docProps/core.xml")
            if sum(entry.file_size for entry in package.infolist() if entry.filename in names) > max_bytes:
                raise size_limit(max_bytes)
            *stories, styles, properties = (_part(package, name, max_bytes) for name in names)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        raise Unreadable("the DOCX is broken") from None

    levels = _style_levels(styles)
    builder = ViewBuilder()
    for story in stories:
        for paragraph in _paragraphs(story):
            text = _text(paragraph)
            level = _outline_level(paragraph) or levels.get(_value(paragraph, "{*}pPr/{*}pStyle"))
            if level and text.strip():
                builder.view.headings.append(Heading(one_line(tidy(text)), level, builder.offset))
            builder.add(text)
            builder.separate(BLOCK)
    return Document(
        [builder.finish()],
        doubt="" if builder.offset else "the DOCX has no text",
        title=properties.findtext("{*}title", ""),
        publisher=properties.findtext("{*}creator", ""),
        published=stated_date(properties.findtext("{*}issued", "")),
    )


def _part(package: zipfile.ZipFile, name: str, max_bytes: int) -> Element:
    if name not in package.namelist():
        return Element("absent")
    with package.open(name) as stream:
        data = stream.read(max_bytes)
    if b"<!DOCTYPE" in data.replace(b"\0", b""):  # Word writes none, and its entities could expand for ever
        raise Unreadable("the DOCX is broken: it declares XML entities")
    return ElementTree.fromstring(data)


def _name(tag: str) -> str:
    """Without its namespace, which differs between the format's two editions."""
    return tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.attrib.items() if _name(key) == name), "")


def _value(element: Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else _attribute(found, "val")


def _outline_level(element: Element) -> int | None:
    level = _value(element, "{*}pPr/{*}outlineLvl")
    return int(level) + 1 if re.fullmatch("[0-8]", level) else None


def _style_levels(styles: Element) -> dict[str, int]:
    """The heading level of each style. A style's id is translated, and its built-in name is not."""
    levels = {f"Heading{level}": level for level in range(1, 10)}
    for style in styles.iterfind("{*}style"):
        built_in = re.fullmatch(r"heading ([1-9])", _value(style, "{*}name").lower())
        level = int(built_in[1]) if built_in else _outline_level(style)
        if level := level or levels.get(_value(style, "{*}basedOn")):
            levels[_attribute(style, "styleId")] = level
    return levels


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if _name(child.tag) == "p":
            yield child
        if _name(child.tag) not in _LEFT_OUT:
            yield from _paragraphs(child)


def _text(element: Element | None) -> str:
    text = ""
    for piece in _pieces(element) if element is not None else ():
        if _name(piece.tag) != "r":
            words = _formula(piece)
            text += f" {words}" if text[-1:].isdigit() and words[:1].isdigit() else words  # one and a half
            continue
        hidden = piece.find("{*}rPr/{*}vanish")
        if hidden is not None and _attribute(hidden, "val") not in ("0", "false"):
            continue
        words = "".join(_characters(child, piece) for child in piece)
        is_exponent = text[-1:].isdigit() and _value(piece, "{*}rPr/{*}vertAlign") == "superscript"
        text += (is_exponent and raised(words)) or words
    return text


def _pieces(element: Element) -> Iterator[Element]:
    """Runs, and the parts of equations whose layout has a meaning."""
    for child in element:
        if _name(child.tag) in ("r", *_FORMULAS):
            yield child
        elif _name(child.tag) not in _LEFT_OUT:
            yield from _pieces(child)


def _characters(child: Element, run: Element) -> str:
    if _name(child.tag) == "sym":
        return symbol(_attribute(child, "char"), _attribute(child, "font"))
    if _name(child.tag) == "t":
        fonts = run.find("{*}rPr/{*}rFonts")
        return in_font(child.text or "", "" if fonts is None else _attribute(fonts, "ascii"))
    return _CHARACTERS.get(_name(child.tag), "")


def _formula(element: Element) -> str:
    """As it would be typed on one line: 10⁶, 1/2, √(x+1)."""

    def part(name: str) -> str:
        return _text(element.find(f"{{*}}{name}"))

    def sign(name: str, default: str) -> str:
        found = element.find(f"*/{{*}}{name}")
        return default if found is None else _attribute(found, "val")

    match _name(element.tag):
        case "f":
            bar = "¦" if sign("type", "bar") == "noBar" else "/"
            return f"{_grouped(part('num'))}{bar}{_grouped(part('den'))}"
        case "rad":
            return f"{_scripted('', '', part('deg'))}√{_grouped(part('e'))}"
        case "d":
            inside = sign("sepChr", "|").join(map(_text, element.iterfind("{*}e")))
            return f"{sign('begChr', '(')}{inside}{sign('endChr', ')')}"
        case "nary":
            return f"{_scripted(sign('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "sSup" | "sSub" | "sSubSup":
            return _scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripted("", part("sub"), part("sup")) + part("e")
    return " ".join(filter(None, map(_text, element)))


def _scripted(base: str, below: str, above: str) -> str:
    """A subscript joins a letter, as in CO2, but never a digit."""
    if below:
        base += below if base[-1:].isalpha() and below.isalnum() else f"_{_grouped(below)}"
    return base + (raised(above) or f"^{_grouped(above)}") if above else base


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]*|\([^()]*\)", text) else f"({text})"
