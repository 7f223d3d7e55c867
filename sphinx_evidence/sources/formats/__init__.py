"""Turning a source's bytes into a `Document`. A new format is one module and one line here."""

from __future__ import annotations

import importlib
import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.document import Document, View

EXTRACTOR_VERSION = 2
"""Raised when a change to a reader or to matching can change a result."""

_FORMATS = {  # module: (suffixes, media types)
    "html": ((".html", ".htm", ".xhtml"), ("text/html", "application/xhtml+xml")),
    "markdown": ((".md", ".markdown", ".mdx", ".myst"), ("text/markdown", "text/x-markdown")),
    "rst": ((".rst", ".rest"), ("text/x-rst", "text/prs.fallenstein.rst")),
    "captions": ((".vtt", ".srt"), ("text/vtt", "application/x-subrip", "text/srt")),
    "notebook": ((".ipynb",), ("application/x-ipynb+json",)),
    "pdf": ((".pdf",), ("application/pdf",)),
    "docx": ((".docx",), ()),
}
_HTML_START = re.compile(
    rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
LFS_POINTER = "the file is only a Git LFS pointer"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s")
_OUR_EXPORTS = {
    "evidence.json": b'"claims": [',
    "evidence.csv": b"id,statement,page,rating",
    "evidence.lock": b"sphinx-evidence-lock",
}
_CAPTIONS_START = re.compile(rb"WEBVTT\b|\s*\d+\s*[\r\n]\d\d:\d\d:\d\d[,.]\d+ -->")


@dataclass(frozen=True, slots=True)
class Content:
    """A source's bytes, and the hints about what they are."""

    data: bytes
    name: str = ""
    """The file's name, or the path of its address."""
    content_type: str = ""
    is_file: bool = False
    """From a disk or a repository, where it has lines, and not served as a page."""
    own_lines: tuple[tuple[int, int], ...] = ()
    """Where claims and excerpts are known to be written in it."""
    trusts_name: bool = False
    """Its first bytes are no guide to its format."""

    @property
    def suffix(self) -> str:
        name = re.sub(r"(?<=\.md|rst)\.txt$", "", self.name.lower())  # as Sphinx publishes a page's source
        return PurePosixPath(name).suffix

    @property
    def format(self) -> str:
        """The bytes outrank the content type, which servers often get wrong, and that outranks the name."""
        by_name = next((name for name, (ends, _) in _FORMATS.items() if self.suffix in ends), None)
        if self.trusts_name:
            return by_name or "plain"
        if re.match(rb"[^<]{0,1000}?(?<![ -~])%PDF-\d", self.data[:1024]) and b"%%EOF" in self.data[-2048:]:
            return "pdf"
        if self.data.startswith((b"%PDF-", b"PK\x03\x04")):
            return "pdf" if self.data.startswith(b"%") else "docx"
        head = self.data[:2048].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
        media_type = self.content_type.partition(";")[0].strip().lower()
        by_type = next((name for name, (_, types) in _FORMATS.items() if media_type in types), None)
        if _CAPTIONS_START.match(head):
            return "captions"
        if _HTML_START.match(head) and not (self.is_file and by_name in ("markdown", "rst")):
            return "html"
        if by_type == "html" and by_name and b"<" not in head:
            return by_name
        return by_type or by_name or "plain"


def extract(content: Content, max_bytes: int) -> Document:
    """Read a source, or raise `Unreadable`."""
    if _LFS_POINTER.match(content.data):
        raise Unreadable(LFS_POINTER)
    if is_our_export(content):
        return Document([View()])
    name = content.format
    reader = importlib.import_module(f"{__name__}.{name}")
    try:
        document: Document = reader.read(content, max_bytes)
    except Unreadable:
        raise
    except Exception as error:  # a damaged file can make a parser raise anything, and must not end the run
        raise Unreadable(f"the source cannot be read as {name} ({type(error).__name__})") from error
    return document


def is_our_export(content: Content) -> bool:
    """It repeats every excerpt, so it is read as empty."""
    name, head = PurePosixPath(content.name).name, content.data[:2000]
    return name in _OUR_EXPORTS and _OUR_EXPORTS[name] in head
