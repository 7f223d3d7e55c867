"""The workflow behind ``cite``: from an address, and perhaps a few words, to what can be cited there."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from sphinx_evidence.claims.citable import usual_claim
from sphinx_evidence.claims.cite_forms import Citation, suggested_id
from sphinx_evidence.code.address import is_test_address, parse_address, split_test_address
from sphinx_evidence.code.definitions import Definition, Name, Unknown, dotted
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.spelling import in_address, shown
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.findings import weak_advice
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.kinds.bound import Bound
from sphinx_evidence.sources.address import host_of, is_web, without_credentials, without_fragment
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.model import MAX_EXCERPT, MIN_EXCERPT, DiffPart, Status, WrittenSource
from sphinx_evidence.sources.nearest import word_diff
from sphinx_evidence.sources.normalise import one_line, tidy
from sphinx_evidence.sources.passage import Passage, find_passages
from sphinx_evidence.sources.readings import OpenedSource, Reader

_MOST = 200
_MANIFESTS = {
    "pyproject.toml": ("project", "name"),
    "package.json": ("name",),
    "Cargo.toml": ("package", "name"),
}


class NotThere(Exception):
    """The source was read, and lacks what was asked for."""

    def __init__(self, message: str, nearest: tuple[DiffPart, ...] = ()) -> None:
        super().__init__(message)
        self.nearest = nearest


@dataclass
class Citer:
    config: Config
    folder: Path
    """Of the page or map that will hold the citation."""
    for_map: bool
    allow_private: bool

    def __post_init__(self) -> None:
        self._reader = Reader(self.config, allow_private=self.allow_private)
        self._checker = Checker(self.config, today())
        self._code = self._checker.files.code

    def candidates(self, address: str, words: str) -> list[Citation]:
        """The likeliest first. Raises ``NotThere`` or ``Unreadable``."""
        start, _, name = address.partition("#")
        if os.path.isdir(start):  # noqa: PTH112 (never raises)
            found = list(islice(self._in_folder(Path(start).resolve(), name or words), _MOST))
            if not found:
                raise NotThere("no file in the folder has those words")
            return found
        if "::" in start and not words and is_test_address(address):
            file, test = split_test_address(address)
            return [self._as_typed(self._path(file), test, f"::{test}", f"`{test}` passes.", "test")]
        named = parse_address(address)
        if named is None:
            return self._quotes(address, words)
        path, name = self._path(named.path), dotted(named.name)
        if not words and Bound.parse(WrittenSource(address, "", "", Place(str(path)))):
            ends = zip(("at least", "at most"), named.ending[1:].split(".."), strict=True)
            said = " and ".join(f"{side} {end.strip()}" for side, end in ends if end)
            return [self._as_typed(path, name, f"#{name}{named.ending}", f"`{name}` is {said}.", "source")]
        try:
            return self._of_definition(self._code.find(path, named.name), path, words)
        except Unknown as error:
            raise NotThere("; ".join(filter(None, (str(error), error.fix)))) from None

    def _path(self, typed: str) -> Path:
        is_from_root = Path(typed).is_absolute() and not os.path.lexists(typed)
        return (self.config.root / typed.lstrip("/") if is_from_root else Path(typed)).resolve()

    def _as_typed(self, path: Path, name: str, ending: str, statement: str, option: str) -> Citation:
        """A test or a bound, which only the author can choose. Raises ``NotThere`` if it does not hold."""
        written = WrittenSource(f"{path}{ending}", "", "", Place(str(self.config.root / "-")), option=option)
        if not (verdict := self._checker.check(parse_source(written))).found:
            raise NotThere(verdict.reason)
        citation = Citation(suggested_id(name), statement, self._address(path) + ending, option=option)
        return self._described(citation, path, name)

    def _address(self, path: Path) -> str:
        root = self.config.root
        from_root = path.is_relative_to(root) and not self.for_map
        return f"/{path.relative_to(root).as_posix()}" if from_root else self.relative(path)

    def _in_folder(self, folder: Path, words: str) -> Iterator[Citation]:
        """A name that some file defines, or else the passages that hold the words."""
        files = [Path(file) for file in project_files(folder)]
        defined = []
        if re.fullmatch(r"[\w.-]+", words):
            defined = [each for file in files for each in self._defined_in(file, tuple(words.split(".")))]
        yield from defined
        for file in () if defined else files:
            with contextlib.suppress(NotThere, Unreadable):
                yield from self._quotes(str(file), words)

    def _defined_in(self, file: Path, ending: Name) -> Iterator[Citation]:
        with contextlib.suppress(Unknown, OSError):
            if language_module(file) and ending[-1].encode() in file.read_bytes().replace(b"\0", b""):
                module = self._code.module(file)
                for name in module.names() if module else ():
                    if name[-len(ending) :] == ending:
                        yield from self._of_definition(self._code.find(file, name), file, "")

    def _of_definition(self, definition: Definition, path: Path, words: str) -> list[Citation]:
        name, root = dotted(definition.name), self.config.root
        address = f"{self._address(path)}#{name}"
        bare = Citation(suggested_id(name), "", address, is_outside=not path.is_relative_to(root))
        if self.for_map or words:
            bare = self._described(bare, definition.file, name)
        if words:
            return self._quotes_inside(definition, bare, words)
        is_private = self._checker.is_private(
            parse_source(WrittenSource(f"{path}#{name}", "", "", Place(str(root / "-"))))
        )
        if is_private and definition.kind == "value":
            raise Unknown(
                f"git ignores the file that sets `{name}`, and a pin could give away a short secret",
                "if it is no secret, write the claim and its value by hand",
            )
        if not is_private and (usual := usual_claim(definition, for_map=self.for_map)):
            return [replace(bare, address=bare.address + usual[0], statement=usual[1])]
        with contextlib.suppress(Unknown):
            value = definition.value()
            if value.is_single and not is_private and "\n" not in str(value.data):
                text = shown(value.data, python=path.suffix == ".py").replace("`", "'")
                verb = "defaults to" if value.is_default else "is"
                text = f"`{text}`" if isinstance(value.data, str) else text
                complete = f"{bare.address}={in_address(value.data)}"
                return [replace(bare, address=complete, statement=f"`{name}` {verb} {text}.")]
        return [replace(bare, address=f"{bare.address}@{definition.pin}", statement=f"What `{name}` does.")]

    def _quotes_inside(self, definition: Definition, bare: Citation, words: str) -> list[Citation]:
        lines = self._code.lines(definition)
        text = ("\n" * (definition.first - 1) + "\n".join(lines)).encode(errors="replace")
        document = extract(Content(text, definition.file.name, is_file=True), len(text))
        passages = find_passages(document, words, "")
        if not passages:
            raise NotThere(
                f"the words are not in `{dotted(definition.name)}`", word_diff(document.views, words)
            )
        if self._checker.tree.is_ignored(definition.file):
            passages = [Passage(words, "")]
        if not self.for_map:
            return [replace(bare, excerpt=passage.excerpt) for passage in passages]
        return [replace(bare, excerpt=_alone(p, words).excerpt, locator=p.locator) for p in passages]

    def _described(self, bare: Citation, file: Path, name: str) -> Citation:
        return replace(
            bare,
            title=file.name,
            publisher=self.project_name(),
            locator=f"Section: {name} in {file.name}" if self.for_map else "",
            accessed=str(today()),
            file=None if bare.is_outside else file,
        )

    def _quotes(self, address: str, words: str) -> list[Citation]:
        source = self._reader.open(address, Path.cwd() / "-")
        # What stands beside a passage on the web is public. In a file, it may be a secret.
        at_least = MIN_EXCERPT if self.for_map and is_web(address) else 0
        passages = find_passages(source.document, words, address, at_least=at_least)
        if not passages and source.document.doubt:
            raise Unreadable(source.document.doubt)
        if not passages:
            raise NotThere("the words are not in the source", word_diff(source.document.views, words))
        if not is_web(address) and self._checker.tree.is_ignored(Path(source.origin.final_address)):
            passages = [Passage(words, "")]  # the rest of the line may be a secret
        elif self.for_map and source.document.is_code and not is_web(address):
            passages = [_alone(passage, words) for passage in passages]
        return [self._quote(source, address, words, passage) for passage in passages]

    def _quote(self, source: OpenedSource, address: str, words: str, passage: Passage) -> Citation:
        document, day = source.document, today().isoformat()
        address = without_credentials(address).replace(" ", "%20")
        result = examine(document, WrittenSource(address, passage.locator, passage.excerpt, Place("")))
        if is_web(address):
            # A fragment that points somewhere else is left out.
            cited = address if result.status is Status.MATCHED else without_fragment(address)
            title, owner, is_outside = without_fragment(cited).partition("://")[2], host_of(address), False
        else:
            path = Path(source.origin.final_address)
            is_outside = not path.is_relative_to(self.config.root)
            cited, title, owner = self.relative(path), path.name, "" if is_outside else self.project_name()
        return Citation(
            id=suggested_id(words),
            statement="",
            address=cited,
            title=one_line(tidy(document.title)) or title,
            publisher=one_line(tidy(document.publisher)) or owner,
            locator=passage.locator,
            published=document.published if document.published <= day else "",
            accessed=day,
            excerpt=passage.excerpt,
            is_outside=is_outside,
            weakness=result.weakness,
            file=None if is_outside or is_web(address) else Path(source.origin.final_address),
        )

    def project_name(self) -> str:
        for file, name in _MANIFESTS.items():
            with contextlib.suppress(Unknown):
                return str(self._code.find(self.config.root / file, name).value().data)
        return self.config.root.name

    def relative(self, path: Path) -> str:
        try:
            relative = Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # another drive
            return path.as_posix()
        return relative if relative.startswith("../") else f"./{relative}"


def _alone(line: Passage, words: str) -> Passage:
    """Return a line of code or, if it may hold a comment or another setting too, only the words."""
    found = re.search(r"\s*".join(map(re.escape, words.split())), line.excerpt, re.IGNORECASE)
    before, after = (line.excerpt[: found.start()], line.excerpt[found.end() :]) if found else ("", "#")
    is_shared = re.search(r"[,;{#&<]|//|/\*|--|[=:].*[=:]", before + after.rstrip(",;:{"))
    return replace(line, excerpt=found[0] if found else words) if is_shared else line


def remarks(citation: Citation, *, for_map: bool) -> Iterator[str]:
    """What the author must still do, or should know."""
    if (citation.excerpt or for_map) and not citation.published:
        yield "the source gives no date" + (": fill in `date`" if for_map else ", so none is filled in")
    if for_map and not citation.publisher:
        yield "the source names no publisher: fill in `publisher`"
    if for_map and len(citation.excerpt) > MAX_EXCERPT:
        yield f"a map's excerpt may have at most {MAX_EXCERPT} characters"
    if citation.is_outside:
        yield "the file is outside the project, so a build will not check it"
    if citation.weakness:
        why, cure = weak_advice(citation.weakness)
        yield f"the quote is weak, as {why}. {cure}"
