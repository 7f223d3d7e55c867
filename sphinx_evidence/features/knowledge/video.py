"""A video's subtitles, found by yt-dlp and fetched by our own client, with its limits."""

from __future__ import annotations

import re
import socket
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.features.knowledge.text import clean
from sphinx_evidence.sources.address import host_of, is_skipped
from sphinx_evidence.sources.fetch.client import Fetcher
from sphinx_evidence.sources.fetch.transport import is_private
from sphinx_evidence.sources.formats.charset import decode_text

_HOSTS = re.compile(r"(?:^|\.)(?:youtube\.com|youtu\.be|vimeo\.com|dailymotion\.com)$")


class Subtitles(NamedTuple):
    title: str
    publisher: str
    published: str
    suffix: str
    text: str


class _Silent:
    def debug(self, message: str) -> None:
        """What matters is in the exception."""

    warning = error = debug


def is_video(address: str) -> bool:
    return bool(_HOSTS.search(host_of(address)))


def subtitles(address: str, language: str, config: Config, *, allow_private: bool) -> Subtitles:
    """The video itself is not downloaded."""
    try:
        import yt_dlp
    except ImportError:
        raise EvidenceError(
            "a video's address needs the `video` extra; or ingest its subtitle file"
        ) from None
    fetcher = Fetcher(config, allow_private=allow_private)
    _admit(address, config, allow_private)
    options = {
        **dict.fromkeys(
            ("writesubtitles", "writeautomaticsub", "noplaylist", "ignore_no_formats_error"), True
        ),
        "subtitleslangs": [f"{re.escape(language)}(?:-.*)?"],
        "subtitlesformat": "vtt/srt",
        "socket_timeout": config.timeout,
        "playlist_items": "1",
        "cachedir": False,
        "logger": _Silent(),
    }
    try:
        with yt_dlp.YoutubeDL(options) as downloader:
            info: dict[str, Any] = downloader.extract_info(address, download=False) or {}
    except yt_dlp.utils.YoutubeDLError as error:
        raise Unreadable(clean(str(error)).removeprefix("ERROR: ")) from None
    info = next(iter(info.get("entries") or ()), info)
    track = best_track(info, language)
    if track is None:
        others = ", ".join(sorted(info.get("subtitles") or ())[:20])
        raise Unreadable(
            f"it has no subtitles in `{language}`{f'; --language may be: {others}' if others else ''}"
        )
    text = track.get("data") or decode_text(fetcher.fetch(track["url"]).content)[0]
    day = re.sub(r"(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", info.get("upload_date") or "")
    return Subtitles(
        clean(info.get("title") or address),
        clean(info.get("uploader") or ""),
        day if parse_date(day) else "",
        track["ext"],
        text,
    )


def best_track(info: Mapping[str, Any], language: str) -> Mapping[str, Any] | None:
    """Written subtitles in any variant of the language, else the automatic ones of what was spoken."""
    for kind in ("subtitles", "automatic_captions"):
        tracks = info.get(kind) or {}
        for name in sorted((name for name in tracks if f"{name}-".startswith(f"{language}-")), key=len):
            usable: list[Mapping[str, Any]] = list(filter(_is_own_text, tracks[name]))
            if track := max(usable, key=lambda track: track["ext"] == "vtt", default=None):
                return track
    return None


def _is_own_text(track: Mapping[str, Any]) -> bool:
    """A machine's translation is not the speaker's words, and a streamed track's address is a playlist."""
    address = urlsplit(track.get("url") or "")
    is_streamed = str(track.get("protocol")).startswith("m3u8") or address.path.endswith(".m3u8")
    return track.get("ext") in ("vtt", "srt") and not is_streamed and "tlang" not in parse_qs(address.query)


def _admit(address: str, config: Config, allow_private: bool) -> None:
    """yt-dlp makes its own requests, so only the address that it is given can be vetted."""
    if is_skipped(address, config.skip_hosts):
        raise Unreadable(f"`{host_of(address)}` is in `skip-hosts`")
    try:
        found = socket.getaddrinfo(urlsplit(address).hostname, None) if not allow_private else []
    except (OSError, ValueError):  # behind a proxy, only the proxy can look a name up
        found = []
    if any(is_private(str(entry[4][0])) for entry in found):
        raise Unreadable(f"`{host_of(address)}` is a private host, which needs `--allow-private`")
