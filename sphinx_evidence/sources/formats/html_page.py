"""What an HTML page says about itself, and whether it stands in front of the page that was wanted."""

from __future__ import annotations

import re
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.normalise import one_line

_TITLES = ("citation_title", "og:title", "dc.title", "dcterms.title")
_PUBLISHERS = (
    "citation_publisher",
    "dc.publisher",
    "dcterms.publisher",
    "publisher",
    "og:site_name",
    "author",
)
_DATES = (
    "citation_publication_date",
    "citation_date",
    "article:published_time",
    "datepublished",
    "dcterms.issued",
    "dcterms.date",
    "dc.date.issued",
    "dc.date",
    "date",
)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_LINKED_PUBLISHER = re.compile(r'"publisher"\s*:\s*\{[^{}]*?"name"\s*:\s*"([^"\\]+)"')

_LITTLE_TEXT = 1500
"""A page with more text than this is taken to be the real one, whatever else it has."""
_NO_TEXT = 25
_CHALLENGE = re.compile(
    r"just a moment\.\.\.|attention required|checking (?:if the site|your browser)|not a (?:ro)?bot\b"
    r"|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re|’re) (?:a )?human"
    r"|are you a (?:robot|human)"
    r"|unusual traffic|complete the (?:security check|captcha)|pardon our interruption|^access denied",
    re.IGNORECASE,
)
_CHALLENGE_PARTS = (
    "#challenge-form, #challenge-running, #cf-wrapper, #px-captcha, #anubis_challenge,"
    " script[src*='captcha-delivery'], iframe[src*='_Incapsula_']"
)
_LOGIN = re.compile(
    r"^(?:sign|log) ?in\b|\b(?:(?:sign|log) ?in|subscribe) to (?:continue|view|read|access|see)\b"
    r"|\b(?:login|authentication) required|must be (?:logged|signed) in to (?:view|read|see)",
    re.IGNORECASE,
)
_SCRIPTS = re.compile(
    r"(?:enable|turn on|requires?|needs?|without) javascript"
    r"|javascript (?:is|must be) (?:required|disabled|enabled)",
    re.IGNORECASE,
)
_MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, #swagger-ui, app-root, redoc"
_NOT_FOUND = re.compile(r"^404\b|\bpage not found\b", re.IGNORECASE)
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(.+)", re.IGNORECASE | re.DOTALL)
_LONGEST_REDIRECT = 10
"""Seconds. A page that stays longer is there to be read, and its refresh ends a session or a slide."""


def refresh_target(html: str, address: str) -> str:
    """Where the page at ``address`` soon sends a browser, if anywhere."""
    tree = LexborHTMLParser(html)
    tree.strip_tags(["noscript"])
    meta, base = tree.css_first("meta[http-equiv=refresh i][content]"), tree.css_first("base[href]")
    refresh = _REFRESH.match(meta.attributes["content"] or "") if meta else None
    if refresh is None or int(refresh[1]) > _LONGEST_REDIRECT:
        return ""
    target = refresh[2]
    if target[0] in "'\"":
        target = target[1:].partition(target[0])[0]
    return urljoin(urljoin(address, base.attributes["href"] or "" if base else ""), target.strip())


def page_metadata(tree: LexborHTMLParser) -> tuple[str, str, str]:
    """The page's title, publisher and day of publication; each empty where it does not say."""
    meta: dict[str, str] = {}
    for node in tree.css("meta[content], time[itemprop][datetime]"):
        given = node.attributes
        name = given.get("name") or given.get("property") or given.get("itemprop") or ""
        meta.setdefault(name.lower(), one_line(given.get("content") or given.get("datetime") or ""))
    linked = " ".join(node.text() for node in tree.css("script[type='application/ld+json']"))
    times = tree.css("time[pubdate], time.published, time.dt-published")
    dates = [
        *map(meta.get, _DATES),
        *_LINKED_DATE.findall(linked),
        *(t.attributes.get("datetime") for t in times),
    ]
    return (
        next(filter(None, map(meta.get, _TITLES)), _title(tree)),
        next(filter(None, [*_LINKED_PUBLISHER.findall(linked), *map(meta.get, _PUBLISHERS)]), ""),
        next(filter(None, (stated_date(text) for text in dates if text)), ""),
    )


def obstacle(tree: LexborHTMLParser, text: str) -> str:
    """Why this seems not to be the page that a person would get, if it does."""
    if len(text) > _LITTLE_TEXT:
        return ""
    title = _title(tree)
    if _CHALLENGE.search(title) or _CHALLENGE.search(text) or tree.css_first(_CHALLENGE_PARTS):
        return "the site answered with a bot challenge"
    if tree.css_first("input[type=password i]") or _LOGIN.search(title) or _LOGIN.search(text, 1):
        return "the page is behind a login"
    if any(
        "url" in (n.attributes.get("content") or "").lower() for n in tree.css("meta[http-equiv=refresh i]")
    ):
        return "the page only sends a browser on to another address"
    own_text = len(text) - sum(len(one_line(node.text())) for node in tree.css("body noscript"))
    empty_mount = any(len(node.text(strip=True)) < _NO_TEXT for node in tree.css(_MOUNTS))
    if _SCRIPTS.search(text) or (tree.css_first("script") and (own_text < _NO_TEXT or empty_mount)):
        return "the page needs JavaScript to show its text"
    if _NOT_FOUND.search(title):
        return "the site answered with its page for a missing address"
    return "" if text else "the page has no text"


def _title(tree: LexborHTMLParser) -> str:
    node = tree.css_first("head title")
    return one_line(node.text()) if node else ""
