"""Carrying out a proposal: all of it, or none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.positioned import DataPath, Lines, ParseError, path_text
from sphinx_evidence.core.positioned.from_json import parse_json
from sphinx_evidence.core.positioned.from_yaml import parse_yaml
from sphinx_evidence.core.schema import problems
from sphinx_evidence.features.knowledge import proposal
from sphinx_evidence.features.knowledge.change import Change, relative
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.match import suggestions, verdicts
from sphinx_evidence.features.knowledge.model import CitedSource, Component
from sphinx_evidence.features.knowledge.taxonomy import canonical, require_type, type_named
from sphinx_evidence.features.knowledge.text import clean, plain
from sphinx_evidence.sources.address import is_web, local_path, without_credentials
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.local import read_file

MAX_BYTES = 64 * 2**20
AUTO_CONNECT_SCORE, AUTO_CONNECT_MOST = 0.45, 3
_KEY = re.compile(r"(?<!\\)\[([\w-]{1,60})\](?!\()")
_Problem = tuple[str, DataPath, str]


def auto_connect(change: Change, index: SearchIndex, component: Component) -> None:
    for match, relation in suggestions([index], component, (), AUTO_CONNECT_SCORE)[:AUTO_CONNECT_MOST]:
        change.link(component.code, relation, match.component.code, "linked for the words that they share")


def source_from(fields: dict[str, Any], origin: Path, folder: Path) -> CitedSource:
    """With an address that starts at ``folder``, and holds no password."""
    source = CitedSource(**{name: clean(value) for name, value in fields.items()})  # type: ignore[arg-type]
    return source._replace(url=relative(without_credentials(source.url), origin, folder))


class Application:
    def __init__(self, change: Change, index: SearchIndex, file: str, text: str) -> None:
        self._change, self._index, self._file, self._lines = change, index, file, Lines(text)
        try:
            self._tree = (parse_json if text.lstrip().startswith("{") else parse_yaml)(text, 20)
        except ParseError as error:
            raise UnreadableFile(file, str(error), self._lines.position(error.offset)[0]) from None
        self._codes: dict[str, str | None] = {}
        """By key; None for an entry that is skipped."""
        self._documents: dict[str, Document | str] = {}
        self.created: list[dict[str, Any]] = []
        self.reused: dict[str, str] = {}

    def run(self) -> list[Finding]:
        """With any finding, the change must be dropped."""
        data = self._tree.data
        if (
            isinstance(data, dict)
            and isinstance(data.get("version"), int)
            and data["version"] > proposal.VERSION
        ):
            raise EvidenceError(
                f"the proposal has version {data['version']}; upgrade sphinx-evidence to apply it"
            )
        found = [("kb-proposal", at, message) for at, message, _keyword in problems(data, proposal.schema())]
        cut = "a `#` cuts this text short; put it in double quotes"
        found += (
            ("kb-proposal", at, cut)
            for at, _offset in self._tree.cut_short
            if at[-1] in ("excerpt", "title", "summary")
        )
        found = found or [*self._files(), *self._components()] or list(self._links())
        places = (
            Place(self._file, *self._lines.position(self._tree.find(at)[0][2]))
            for _rule, at, _message in found
        )
        return [
            finding(rule, place, message, path=path_text(at))
            for (rule, at, message), place in zip(found, places, strict=True)
        ]

    def _files(self) -> Iterator[_Problem]:
        for at, file in enumerate(self._tree.data.get("files", ())):
            data = file["text"].encode("utf-8", "replace")
            if self._change.files.data(file["path"]) not in (None, data):
                yield "kb-proposal", ("files", at, "path"), f"`{file['path']}` exists, with other contents"
            self._change.files.put(file["path"], data)

    @cached_property
    def _pending(self) -> SearchIndex:
        return SearchIndex(Path())

    def _components(self) -> Iterator[_Problem]:
        """Every entry gets its code first, since any summary may name any other entry."""
        change, drafts = self._change, []
        for at, entry in enumerate(self._tree.data["components"]):
            key, path = entry.get("key", f"#{at + 1}"), ("components", at)
            if key in self._codes or canonical(key):
                yield "kb-proposal", (*path, "key"), f"the key `{key}` is used twice, or looks like a code"
            self._codes[key] = None
            faults = [] if entry.get("skip") else list(self._faults(entry))
            yield from (("kb-proposal", (*path, *inner), why) for inner, why in faults)
            if faults or entry.get("skip"):
                continue
            draft = self._draft(entry)
            if same := self._same_as(entry, draft):
                self._codes[key] = self.reused[key] = same
            elif not draft.sources and change.metadata.level(draft.code) == "strict":
                yield "kb-source-required", path, f"a {draft.type.name} cannot be created without a source"
                continue
            else:
                code = self._codes[key] = change.new_code(draft.code)
                draft = draft._replace(code=code, file=code)
                self._pending.add(draft, "")
            drafts.append((key, entry, draft))
        for key, entry, draft in drafts:
            self._store(key, entry, draft)

    def _draft(self, entry: dict[str, Any]) -> Component:
        kind, root = require_type(entry["type"]), self._change.base.root
        return Component(
            file="",
            code=kind.code,
            title=clean(entry["title"]),
            status=entry.get("status", "active"),
            confidence=entry.get("confidence", ""),
            summary=plain(entry.get("summary", "")),
            tags=[clean(tag) for tag in entry.get("tags", ())],
            sources=[
                source_from(each, root, root / "components" / kind.folder)
                for each in entry.get("sources", ())
            ],
        )

    def _same_as(self, entry: dict[str, Any], draft: Component) -> str | None:
        if "existing" in entry:
            return canonical(entry["existing"])
        verdict = verdicts([self._index, self._pending], draft)[0]
        return verdict.other.code if verdict.other and verdict.word == "same" else None

    def _store(self, key: str, entry: dict[str, Any], draft: Component) -> None:
        change = self._change
        if key in self.reused:
            change.enrich(change.by_code[self.reused[key]], draft.sources, draft.tags)
            return
        summary, details = (self._with_codes(entry.get(name, "")) for name in ("summary", "details"))
        component = change.create(draft, summary, details)
        self.created.append({"key": entry.get("key"), **component.brief()})
        if change.settings.substrate.auto_connect and not component.is_stub:
            auto_connect(change, self._index, component)

    def _faults(self, entry: dict[str, Any]) -> Iterator[tuple[DataPath, str]]:
        if type_named(entry["type"]) is None:
            yield ("type",), f"`{entry['type']}` is not a type"
        known = self._change.by_code.get(canonical(entry.get("existing", "")) or "")
        if "existing" in entry and (known is None or known.broken):
            yield ("existing",), f"no readable component has the code `{entry['existing']}`"
        for number, source in enumerate(entry.get("sources", ())):
            yield from ((("sources", number, name), why) for name, why in self._source_faults(source))

    def _with_codes(self, text: str) -> str:
        return _KEY.sub(lambda match: f"[{self._codes.get(match[1]) or match[1]}]", text)

    def _source_faults(self, source: dict[str, str]) -> Iterator[tuple[str, str]]:
        """A quote from a file is looked for again, as it may have been edited. The web is for `verify`."""
        for name in ("accessed", "published"):
            if name in source and parse_date(source[name]) is None:
                yield name, f"`{name}` is not a date as YYYY-MM-DD"
        url, excerpt = source["url"], source.get("excerpt")
        if is_web(url) or not excerpt:
            return
        if url not in self._documents:
            limit, root = self._change.settings.config.max_source_bytes, self._change.base.root
            try:
                coming = (
                    self._change.files.data(url)
                    if any(f["path"] == url for f in self._tree.data.get("files", ()))
                    else None
                )
                self._documents[url] = extract(
                    Content(coming, url) if coming else read_file(local_path(url, root), limit), limit
                )
            except Unreadable as error:
                self._documents[url] = str(error)
        document = self._documents[url]
        if isinstance(document, str):
            yield "url", f"cannot read `{url}`: {document}"
        elif not any(view.haystack.holds(excerpt) for view in document.views):
            yield "excerpt", f"the quote is not in `{url}`"

    def _links(self) -> Iterator[_Problem]:
        for at, link in enumerate(self._tree.data.get("links", ())):
            ends = []
            for side in ("from", "to"):
                component = self._change.by_code.get(canonical(link[side]) or "")
                if link[side] not in self._codes and (component is None or component.broken):
                    yield (
                        "kb-proposal",
                        ("links", at, side),
                        f"`{link[side]}` is neither a key nor a component's code",
                    )
                ends.append(
                    component.code if component and not component.broken else self._codes.get(link[side])
                )
            if ends[0] and ends[1] and ends[0] != ends[1]:
                try:
                    self._change.link(ends[0], link["relation"], ends[1], link.get("note", ""))
                except EvidenceError as error:
                    yield "kb-proposal", ("links", at, "relation"), str(error)
