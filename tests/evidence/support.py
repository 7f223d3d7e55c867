"""Checks, repairs and reviews of files that are only in memory, with no build and no git."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Gone
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.snapshot import Snapshot
from sphinx_evidence.evidence.checker import verdict_of
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Case, Statement, Unsure
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.sources.model import WrittenSource

ROOT = Path("/project").resolve()
DAY = date(2026, 12, 25)


class Memory(Snapshot):
    def __init__(self, texts, ignored):
        super().__init__(ROOT, 2**20)
        self.texts = {ROOT / name: text for name, text in texts.items()}
        self._ignored = {ROOT / name for name in ignored}

    def read(self, path):
        if path not in self.texts:
            raise Gone("the file does not exist")
        return self.texts[path].encode()

    def resolve(self, path):
        return path.resolve(), any(file.is_relative_to(path.resolve()) for file in self.texts)

    def listing(self, folder):
        return sorted({file.relative_to(folder).parts[0] for file in self.texts if folder in file.parents})

    def is_ignored(self, path):
        return path in self._ignored


def files_of(texts, exposure=Exposure.CITED, ignored=()):
    return ProjectFiles(Config(ROOT), Memory(texts, ignored), DAY).exposing(exposure)


def source(address, excerpt="", locator="", root=ROOT, **fields):
    return parse_source(WrittenSource(address, locator, excerpt, Place(str(root / "index.md"), 3), **fields))


def statement(markup, *evidence):
    """Words between « and » are marked. With none between them, the value is printed there."""
    text = markup.replace("`", "")
    marked = (text.index("«"), text.index("»") - 1) if "«" in text else None
    text, markup = (each.replace("«", "").replace("»", "") for each in (text, markup))
    return Statement(text, marked, markup, bool(marked and marked[0] == marked[1]), evidence)


def check(texts, cited, words="It is so.", others=(), exposure=Exposure.CITED):
    evidence = source(cited) if isinstance(cited, str) else cited
    return verdict_of(evidence, statement(words, evidence, *others), files_of(texts, exposure))


def outcome(verdict):
    return "fails" if verdict.lost else "weak" if verdict.weakness else "holds" if verdict.found else "unread"


def case_of(before, after, evidence, words="It is so.", others=(), ignored=(), **fields):
    """With ``before`` as None, git shows nothing."""
    said, now = statement(words, evidence, *others), files_of(after, ignored=ignored)
    earlier = files_of(before or {})

    def then():
        if before is None:
            raise Unsure("no history")
        return earlier

    def touched():
        return sorted(
            path for path, text in now.snapshot.texts.items() if then().snapshot.texts.get(path) != text
        )

    def check_now(written, words):
        return verdict_of(parse_source(written), words, now.exposing(Exposure.TYPED) if ignored else now)

    case = Case(said, check_now(evidence.written, said), now, then, touched, check_now, may_name=True)
    return replace(case, **fields)


def _written(action, before, after, cited, words, fields):
    evidence = source(cited) if isinstance(cited, str) else cited
    try:
        right = getattr(evidence, action)(case_of(before, after, evidence, words, **fields))
    except (Unsure, Unknown):
        return "refused"
    parts = filter(None, (right.address, right.locator, right.excerpt))
    return "unchanged" if right == evidence.written else " | ".join(parts)


def repaired(before, after, cited, words="It is so.", **fields):
    """What `--fix` writes, or ``refused`` or ``unchanged``."""
    return _written("repair", before, after, cited, words, fields)


def confirmed(before, after, cited, words="It is so.", **fields):
    """What `review --confirm` writes, or ``refused`` or ``unchanged``."""
    exposed = source(cited) if isinstance(cited, str) else cited
    said = statement(words, exposed, *fields.get("others", ()))
    now = files_of(after, Exposure.CODE)

    def check_in_full(written, words):
        return verdict_of(parse_source(written), words, now)

    fields = {"verdict": check_in_full(exposed.written, said), "check": check_in_full, **fields}
    return _written("confirmed", before, after, exposed, words, fields)
