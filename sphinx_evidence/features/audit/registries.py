"""Looking a reference up in its own registry.

"Unknown" makes a statement a fabrication risk, so it takes the registry's own word for that. Any other
failure, a stray 404 included, only leaves the reference unchecked.
"""

from __future__ import annotations

import contextlib
import html
import json
import re
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode, urljoin
from xml.etree import ElementTree

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.english.references import Reference
from sphinx_evidence.features.audit.config import REGISTRIES, audit_table
from sphinx_evidence.features.audit.service import WRONG_SHAPE, client_for, parsed
from sphinx_evidence.sources.fetch import failures
from sphinx_evidence.sources.fetch.client import Answer, Fetcher
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.normalise import one_line

NAMES = {"doi": "the DOI system", "arxiv": "arXiv", "rfc": "the RFC Editor", "cve": "the CVE Program"}
NAMES |= {"pep": "the PEP index", "pypi": "PyPI"}
_ARXIV_BATCH, _ARXIV_PAUSE = 100, 3.0
_ATOM = {"": "http://www.w3.org/2005/Atom"}
_MOST_FAILURES = 3
_CROSSREF_PAUSE = 0.2
_TAKEN_BACK = {"retraction": "is retracted", "withdrawal": "is withdrawn", "removal": "is withdrawn"}


@dataclass(frozen=True)
class RegistryRecord:
    address: str
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    abstract: str = ""
    withdrawn: str = ""
    """How it was taken back, as in "is retracted"."""
    successors: tuple[str, ...] = ()
    newest: str = ""
    """A package's latest version."""
    full_text: Content | None = None


def public_address(reference: Reference) -> str:
    """Where a reader finds it, whichever mirror was asked."""
    key = reference.key
    return {
        "doi": f"https://doi.org/{quote(key)}",
        "arxiv": f"https://arxiv.org/abs/{key}",
        "rfc": f"https://www.rfc-editor.org/rfc/rfc{key}",
        "cve": f"https://www.cve.org/CVERecord?id={key}",
        "pep": f"https://peps.python.org/pep-{key:0>4}/",
        "pypi": f"https://pypi.org/project/{key.replace('==', '/')}/",
    }[reference.registry]


class Registries:
    def __init__(self, config: Config) -> None:
        given = {**REGISTRIES, **audit_table(config).registries}
        self._base = {name: address.rstrip("/") for name, address in given.items()}
        self._client = client_for(config)
        self._impatient = client_for(
            replace(config, retries=0)
        )  # a retry would come sooner than arXiv allows
        self._mailto = audit_table(config).mailto
        self._asked_at: dict[str, float] = {}
        self._shared = cache(lambda address: parsed(self._client.call(address)))
        self._papers: dict[str, ElementTree.Element | None] = {}
        self._wanted_papers: list[str] = []

    def look_up(
        self, references: Collection[Reference]
    ) -> Iterator[tuple[Reference, RegistryRecord | Unreadable | None]]:
        """None for one that its registry does not know. Requests go one at a time, as registries ask."""
        self._wanted_papers = [reference.key for reference in references if reference.registry == "arxiv"]
        failed: dict[str, list[Unreadable]] = {name: [] for name in NAMES}
        for reference in references:
            read: Callable[[Reference], RegistryRecord | None] = getattr(self, f"_{reference.registry}")
            in_a_row, outcome = failed[reference.registry], None
            try:
                if len(in_a_row) >= _MOST_FAILURES:  # it is down, or has asked to be left alone
                    raise in_a_row[-1]
                outcome = read(reference)
                in_a_row.clear()
            except Unreadable as error:
                in_a_row.append(error)
            except (*WRONG_SHAPE, ElementTree.ParseError):
                in_a_row.append(Unreadable("the answer is not in the registry's documented form"))
            yield reference, in_a_row[-1] if in_a_row else outcome

    def _paced(self, client: Fetcher, registry: str, pause: float, rest: str) -> Answer:
        if registry in self._asked_at:
            time.sleep(max(self._asked_at[registry] + pause - time.monotonic(), 0))
        try:
            return client.call(self._base[registry] + rest)
        finally:
            self._asked_at[registry] = time.monotonic()

    def _doi(self, reference: Reference) -> RegistryRecord | None:
        key, address = quote(reference.key), public_address(reference)
        query = f"?{urlencode({'mailto': self._mailto})}" if self._mailto else ""
        answer = self._paced(self._client, "crossref", _CROSSREF_PAUSE, f"/{key}{query}")
        if answer.status == 404:
            # Crossref is one agency of several. Only the handle system knows every DOI.
            handle = self._client.call(f"{self._base['doi']}/{key}")
            if _refusal(handle).get("responseCode") == 100:
                return None
            if parsed(handle)["responseCode"] not in (1, 200):
                raise Unreadable("the handle system reports an error")
            return RegistryRecord(address)
        work = parsed(answer)["message"]
        updates = (_TAKEN_BACK.get(update.get("type")) for update in work.get("updated-by", ()))
        return RegistryRecord(
            address,
            _without_tags(" ".join([*work.get("title", ())[:1], *work.get("subtitle", ())[:1]])),
            tuple(
                f"{a.get('given', '')} {a.get('family') or a.get('name', '')}" for a in work.get("author", ())
            ),
            _year(work.get("issued", {}).get("date-parts", "")),
            _without_tags(work.get("abstract", "")),
            next(filter(None, updates), ""),
        )

    def _arxiv(self, reference: Reference) -> RegistryRecord | None:
        if reference.key not in self._papers:
            waiting = dict.fromkeys([reference.key, *self._wanted_papers])
            self._fetch_papers([key for key in waiting if key not in self._papers][:_ARXIV_BATCH])
        entry = self._papers[reference.key]
        if entry is None:
            return None
        title, abstract, published = (entry.findtext(n, "", _ATOM) for n in ("title", "summary", "published"))
        authors = tuple(one_line(name.text or "") for name in entry.findall("author/name", _ATOM))
        return RegistryRecord(
            public_address(reference), one_line(title), authors, _year(published), one_line(abstract)
        )

    def _fetch_papers(self, keys: list[str]) -> None:
        asked = {re.sub(r"\.[a-z]{2}/", "/", key.lower()): key for key in keys}
        query = urlencode({"id_list": ",".join(asked), "max_results": len(asked)}, safe=",/")
        answer = self._paced(self._impatient, "arxiv", _ARXIV_PAUSE, f"?{query}")
        if answer.status not in (200, 400):
            raise failures.from_status(answer.status, answer.headers)
        if answer.body.startswith(b"Rate exceeded"):
            raise Unreadable("arXiv says that its rate limit is exceeded")
        feed = ElementTree.fromstring(answer.body)
        entries = {entry.findtext("id", "", _ATOM).strip(): entry for entry in feed.findall("entry", _ATOM)}
        error = next((entry for name, entry in entries.items() if "/api/errors" in name), None)
        if error is not None:
            # One malformed id spoils the whole query, so the others are asked for again.
            complaint = error.findtext("summary", "", _ATOM).strip()
            malformed = asked.get(complaint.removeprefix("incorrect id format for "))
            if malformed is None:
                raise Unreadable("arXiv reports an error")
            self._papers[malformed] = None
            if others := [key for key in keys if key != malformed]:
                self._fetch_papers(others)
            return
        if answer.status != 200 or not feed.tag.endswith("}feed"):
            raise ValueError
        by_key = {re.sub(r"^.*/abs/|v\d+$", "", name): entry for name, entry in entries.items()}
        self._papers |= {key: by_key.get(short) for short, key in asked.items()}

    def _rfc(self, reference: Reference) -> RegistryRecord | None:
        base = f"{self._base['rfc']}/rfc"
        data = self._unless_missing(f"{base}{reference.key}.json", known=f"{base}1.json")
        if data is None or data.get("status") == "NOT ISSUED":
            return None
        return RegistryRecord(
            public_address(reference),
            one_line(data["title"]),
            tuple(map(one_line, data.get("authors") or ())),
            _year(data.get("pub_date")),
            one_line(data.get("abstract") or ""),
            successors=tuple(
                f"RFC {name.strip()[3:].lstrip('0')}" for name in data.get("obsoleted_by") or ()
            ),
            full_text=self._text(f"{base}{reference.key}.txt"),
        )

    def _cve(self, reference: Reference) -> RegistryRecord | None:
        base, address = self._base["cve"], public_address(reference)
        answer = self._client.call(f"{base}/cve/{reference.key}")
        if _refusal(answer).get("error") == "CVE_RECORD_DNE":
            # An id that is only reserved has no record yet, and is real.
            held = self._client.call(f"{base}/cve-id/{reference.key}")
            if held.status == 404:
                return None
            return RegistryRecord(
                address, withdrawn="is rejected" if parsed(held)["state"] == "REJECTED" else ""
            )
        data = parsed(answer)
        facts, cna = data["cveMetadata"], data["containers"]["cna"]
        told = [d["value"] for d in cna.get("descriptions", ()) if d.get("lang", "en").startswith("en")]
        rejected = "is rejected" if facts["state"] == "REJECTED" else ""
        return RegistryRecord(
            address, one_line(cna.get("title", "")), (), None, one_line(" ".join(told)), rejected
        )

    def _pep(self, reference: Reference) -> RegistryRecord | None:
        index = self._shared(self._base["pep"])
        if not all(isinstance(entry, dict) and "title" in entry for entry in index.values()) or not index:
            raise ValueError
        if not (pep := index.get(reference.key)):
            return None
        status = pep["status"].lower()
        return RegistryRecord(
            public_address(reference),
            one_line(pep["title"]),
            tuple(pep["authors"].split(", ")),
            _year(pep["created"]),
            withdrawn=f"is {status}" if status in ("rejected", "withdrawn") else "",
            successors=tuple(f"PEP {number}" for number in re.findall(r"\d+", str(pep.get("superseded_by")))),
            full_text=self._text(urljoin(self._base["pep"], f"../pep-{reference.key:0>4}/")),
        )

    def _pypi(self, reference: Reference) -> RegistryRecord | None:
        base, (name, _, version) = self._base["pypi"], reference.key.partition("==")
        path = f"{name}/{version}" if version else name
        data = self._unless_missing(f"{base}/{path}/json", known=f"{base}/pip/json")
        if data is None:
            return None
        info = data["info"]
        uploaded = min((file["upload_time_iso_8601"] for file in data.get("urls", ())), default="")[:10]
        release = f"{info['name']} {info['version']}"
        facts = [
            (info.get("summary") or "").rstrip("."),
            uploaded and f"{release} was released on {uploaded}",
            info.get("requires_python") and f"{release} requires Python {info['requires_python']}",
        ]
        newest = (self._shared(f"{base}/{name}/json") if version else data)["info"]["version"]
        return RegistryRecord(
            public_address(reference),
            release,
            abstract=" ".join(f"{one_line(fact)}." for fact in facts if fact),
            withdrawn="is yanked" if version and info.get("yanked") else "",
            newest=one_line(newest),
        )

    def _unless_missing(self, address: str, *, known: str) -> Any:
        """These registries say "unknown" with a bare 404, so one counts only if a ``known`` entry answers."""
        answer = self._client.call(address)
        if answer.status != 404:
            return parsed(answer)
        self._shared(known)
        return None

    def _text(self, address: str) -> Content | None:
        with contextlib.suppress(Unreadable):
            return self._client.fetch(address).content
        return None


def _refusal(answer: Answer) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if answer.status == 404 and isinstance(body := json.loads(answer.body), dict):
            return body
    return {}


def _year(date: object) -> int | None:
    found = re.search(r"\d{4}", str(date))
    return int(found[0]) if found else None


def _without_tags(markup: str) -> str:
    markup = re.sub(r"<jats:title>.*?</jats:title>|</jats:p>", " ", markup)
    return one_line(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", markup)))
