"""WebVTT and SRT: the text of the cues, and when each is shown."""

from __future__ import annotations

import html
import re

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.document import Cue, Document, ViewBuilder
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.locators import seconds
from sphinx_evidence.sources.normalise import BLOCK, LINE

_PAUSE = 3
"""Seconds of silence that end a paragraph."""
_TIME = r"((?:\d{1,4}:)?\d{1,2}:\d{2}(?:[.,]\d{1,3})?)"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_WORD_TIME = re.compile(r"<\d[\d:]*\.\d{3}>")


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    cues = _cues(text.split("\n"))
    if not cues:
        raise Unreadable("the captions have no cues")
    # Automatic captions scroll: each cue repeats the line before. They also time single words.
    scrolling = bool(_WORD_TIME.search(text))
    builder, previous = ViewBuilder(), ""
    for cue, lines in cues:
        if builder.view.cues and cue.start - builder.view.cues.values[-1].end > _PAUSE:
            builder.separate(BLOCK)
        builder.view.cues.mark(builder.offset, cue)
        for line in lines:
            words = html.unescape(_MARKUP.sub("", line)).strip()
            if not (scrolling and words == previous):
                builder.add(words)
                builder.separate(LINE)
            previous = words
    title = re.match(r"WEBVTT[ \t-]+(.+)", text)
    return Document([builder.finish()], doubt=doubt, title=title[1].strip() if title else "")


def _cues(lines: list[str]) -> list[tuple[Cue, list[str]]]:
    cues: list[tuple[Cue, list[str]]] = []
    payload: list[str] | None = None
    for line in lines:
        if timing := _TIMING.match(line):
            if payload:  # no empty line came first, so that was this cue's number or name
                payload.pop()
            payload = []
            cues.append((Cue(seconds(timing[1]), seconds(timing[2])), payload))
        elif not line or (payload and line.isspace()):
            payload = None
        elif payload is not None and line.strip():
            payload.append(line)
    return cues
