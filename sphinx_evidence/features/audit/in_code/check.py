"""Adding to a report what the code says of its pages."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Unknown, dotted
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.english.amounts import amounts
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.features.audit.in_code.agreement import Pair
from sphinx_evidence.features.audit.in_code.defaults import code_files
from sphinx_evidence.features.audit.in_code.gone import gone_names
from sphinx_evidence.features.audit.in_code.pairing import pairs_of
from sphinx_evidence.features.audit.model import Evidence, Flag, Layer, Report, Stance, Statement
from sphinx_evidence.features.audit.rating import rate
from sphinx_evidence.features.audit.scan import PageScan


def code_folders(given: Sequence[Path], config: Config) -> list[Path]:
    for folder in given:
        if not folder.exists():
            raise EvidenceError(f"{folder} does not exist")
        if not folder.resolve().is_relative_to(config.root):
            raise EvidenceError(
                f"{folder} is outside the project, whose root is {config.root}; "
                "put an `evidence.toml` in a folder that holds both the pages and the code"
            )
    return [folder.resolve() for folder in given]


def check_against_code(
    report: Report, scans: Sequence[PageScan], folders: Sequence[Path], config: Config
) -> list[Pair]:
    tree, texts, files = ProjectFiles.of_work_tree(config).without_ignored, {}, code_files(folders)
    if not files:
        raise EvidenceError("--code names no file in a language that can be read, other than tests")
    stated = [item for scan in scans for item in scan.stated]
    for file in files if stated else ():
        with contextlib.suppress(Unknown):
            texts[file] = tree.text(file) or ""
    with _without_collecting():
        found = pairs_of(stated, {scan.file: scan.words for scan in scans}, tree.code, texts)
        pairs = [pair for pair in found if not pair.stated.is_claimed]
    stated = [item for item in stated if not item.is_claimed]
    statements = _Statements(report, config)
    for pair in pairs:
        _note_pair(pair, statements, tree.code)
    agreeing = sum(pair.agrees for pair in pairs)
    notes = [
        f"values stated: {len(stated)}, agree: {agreeing}, disagree: {len(pairs) - agreeing}, "
        f"not paired: {len(stated) - len(pairs)}",
        _note_gone(scans, folders, statements),
    ]
    order = {file: index for index, file in enumerate(report.files)}
    report.statements.sort(key=lambda statement: (order[statement.place.file], statement.place.line))
    for number, statement in enumerate(report.statements, 1):
        statement.id = f"C{number}"
    report.layers["code"] = Layer("code", True, note="; ".join(filter(None, notes)))
    return pairs


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """Every syntax tree is kept, so the collector would search them again and again, and free nothing."""
    usual = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this moves them all to the oldest generation without a search
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*usual)


@dataclass
class _Statements:
    report: Report
    config: Config

    def __post_init__(self) -> None:
        self._known = {(s.place.file, s.place.line, s.text): s for s in self.report.statements}

    def at(self, text: str, place: Place) -> Statement:
        """The wording rules pass over most sentences of a reference page, which then have none yet."""
        key = place.file, place.line, text
        if key not in self._known:
            self._known[key] = Statement(text, place, "factual")
            self.report.statements.append(self._known[key])
        return self._known[key]


def _note_pair(pair: Pair, statements: _Statements, code: Codebase) -> None:
    stated, default = pair.stated, pair.default
    statement, name = statements.at(stated.text, stated.place), dotted(default.name)
    statement.ignored |= stated.ignored
    # One value does not bear out a sentence that has other figures too.
    rest = stated.text[: stated.start] + stated.text[stated.start + len(stated.words) :]
    stance = Stance.SUPPORTS if all(amount.is_incidental for amount in amounts(rest)) else Stance.LEANS
    if not pair.agrees:
        stance, where = Stance.CONTRADICTS, f"{shown_path(default.file, code.root)}:{default.line}"
        message = f"this says {stated.words.strip('`')}{stated.unit}, but `{name}` is {pair.shown} ({where})"
        statement.flags.append(Flag("code-disagrees", message, stated.is_history))
    passage, locator = f"{name} = {pair.shown}", f"line {default.line}"
    statement.evidence.append(Evidence(str(default.file), "code", stance, locator=locator, passage=passage))
    rate(statement, statements.config)


def _note_gone(scans: Sequence[PageScan], folders: Sequence[Path], statements: _Statements) -> str:
    """Gives what kept it from looking, if anything did."""
    try:
        repository = Repository.around(statements.config.root)
        for mention, commit, file in gone_names([m for s in scans for m in s.mentions], folders, repository):
            had = "it existed" if file == mention.name else f"{file} defined it"
            message = f"`{mention.name}` is gone: {had} when this line was written ({commit[:8]})"
            statement = statements.at(mention.text, mention.place)
            statement.ignored |= mention.ignored
            statement.flags.append(Flag("name-gone", message, mention.is_history))
            rate(statement, statements.config)
        return "the clone is shallow, so some names that are gone are missed" * bool(
            repository.shallow_commits()
        )
    except GitError as error:
        return f"names that are gone were not looked for: {error}"
