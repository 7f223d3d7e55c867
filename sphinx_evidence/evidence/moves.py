"""Where a declaration or a quote went. A place counts only if it is new: an old twin is no successor."""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sphinx_evidence.code.data import DataModule
from sphinx_evidence.code.definitions import Definition, Name, Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.roles import roles_of
from sphinx_evidence.code.tests import written_tests
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.model import Case, Evidence, Statement, Unsure
from sphinx_evidence.sources.examine import Result, examine
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

_SWITCHED_OFF = re.compile(r"^[_#]|unused|disabled|deprecated|legacy|(?<![a-z])old|Old", re.ASCII)
"""In a function's new name, a sign that what called it by its old name no longer does."""
_ALIKE = 60
"""How alike two names must be, in per cent, for one to be offered in the other's place."""


def enclosing(files: ProjectFiles, path: Path, lines: tuple[int, ...]) -> list[Definition]:
    """The declarations around these lines, from the innermost that has a statement of its own."""
    if not (lines and language_module(path)):
        return []
    around = [d for d in definitions(files, path) if d.first <= lines[0] and lines[1] <= d.last]
    # A function's own variables come and go too often to be named.
    functions = [d.name for d in around if d.kind == "function"]
    kept = [d for d in around if not any(d.name[: len(name)] == name != d.name for name in functions)]
    return sorted(kept, key=lambda d: (d.last - d.first, len(d.name)))


def definitions(files: ProjectFiles, path: Path) -> Iterator[Definition]:
    with contextlib.suppress(Unknown):
        module = files.code.module(path)
        for name in module.names() if module else ():
            with contextlib.suppress(Unknown):
                yield files.code.find(path, name)


def _names(files: ProjectFiles, path: Path) -> set[Name]:
    return files.once(_names_in, path)


def _names_in(files: ProjectFiles, path: Path) -> set[Name]:
    try:
        module = files.code.module(path)
    except Unknown as error:
        raise Unsure(str(error)) from None
    return set(module.names() if module else ())


def _destinations(path: Path, case: Case) -> list[Path]:
    """The touched files, less those where a copy of the product's code would no longer be the product's."""
    own = roles_of(path, case.now.root)
    return [file for file in case.touched() if roles_of(file, case.now.root) <= own]


class _NewNames:
    """The names that the files of one language have gained since a commit. Many claims share this."""

    def __init__(self, now: ProjectFiles, then: ProjectFiles, touched: tuple[Path, ...]) -> None:
        self._now, self.files = now, list(touched)
        self.by_name: dict[Name, list[Path]] = defaultdict(list)
        for path in touched:
            with contextlib.suppress(Unsure):
                for name in sorted(_names(now, path) - _names(then, path)):
                    self.by_name[name].append(path)

    @staticmethod
    def since(old: Definition, case: Case) -> _NewNames:
        language = language_module(old.file)
        touched = (path for path in _destinations(old.file, case) if language_module(path) == language)
        return case.now.once(_NewNames, case.then(), tuple(touched))

    @cached_property
    def definitions(self) -> list[Definition]:
        found = []
        for name, path in ((name, path) for name, paths in self.by_name.items() for path in paths):
            with contextlib.suppress(Unknown):
                found.append(self._now.code.find(path, name))
        return found

    @cached_property
    def _by_pin(self) -> dict[str, list[Definition]]:
        found = defaultdict(list)
        for definition in self.definitions:
            for pin in _pins(definition):
                found[pin].append(definition)
        return found

    def with_words_of(self, old: Definition) -> list[Definition]:
        found = (each for pin in _pins(old) for each in self._by_pin.get(pin, ()))
        return [each for each in dict.fromkeys(found) if each.kind == old.kind]


def _own_name(old: Definition, then: ProjectFiles) -> Name:
    """Its name in the file that defined it, which an import may have changed."""
    names = _names(then, old.file)
    for name in [old.name] if old.name in names else sorted(names):
        with contextlib.suppress(Unknown):
            if name[-1] == old.name[-1] and then.code.find(old.file, name).first == old.first:
                return name
    return old.name


def declaration_now(old: Definition, case: Case) -> Definition:
    """The one new declaration with the old one's name or, for a function or a type, with its very words.

    A value is never followed to another name: `verify_tls: true` is not `skip_tls_verify: true`.
    """
    then, now = case.then(), case.now
    new, own = _NewNames.since(old, case), _own_name(old, then)
    found = [now.code.find(path, own) for path in new.by_name.get(own, ())]
    if old.kind == "value":
        found = [each for each in found if _value_moved(old, each, then, now, new.files)]
        if not found:
            raise Unsure("it has not moved under the same name; `review` offers what may have replaced it")
    if not (found and _has_same_pin(old, found[0])):
        alike = [each for each in new.with_words_of(old) if _is_alike(own, each.name)]
        if found and any(each.file == old.file for each in alike):
            raise Unsure("its name and its words went to different places")
        found = found or [each for each in alike if _took_its_place(old, own, each, then, now)]
    if len(found) != 1:
        raise Unsure(
            "several new declarations are like it" if found else "no new declaration is the same as it was"
        )
    return found[0]


def _value_moved(
    old: Definition, found: Definition, then: ProjectFiles, now: ProjectFiles, touched: list[Path]
) -> bool:
    """Whether a value of the same name in another file is the old one, and not a namesake."""
    is_new = not then.exists(found.file)
    if is_new and not now.exists(old.file) and now.once(_has_most_names, found.file, then, old.file):
        return True  # the file was renamed
    if isinstance(now.code.module(found.file), DataModule) or not _has_same_pin(old, found):
        return False
    # The code that read it must still read it, wherever that code is now.
    word = found.name[0]
    if readers := then.once(_functions_by_word, old.file).get(word):
        return any(readers & now.once(_functions_by_word, path).get(word, set()) for path in touched)
    return is_new or sum(now.once(_word_counts, path)[word] for path in touched) > 1


def _has_most_names(now: ProjectFiles, new: Path, then: ProjectFiles, old: Path) -> bool:
    return len(_names(then, old) & _names(now, new)) * 2 > len(_names(then, old))


def _functions_by_word(files: ProjectFiles, path: Path) -> dict[str, set[Name]]:
    found = defaultdict(set)
    for function in (each for each in definitions(files, path) if each.kind == "function"):
        for word in re.findall(r"[\w$]+", "\n".join(files.code.lines(function))):
            found[word].add(function.name)
    return found


def _word_counts(files: ProjectFiles, path: Path) -> Counter[str]:
    return Counter(re.findall(r"[\w$]+", files.text(path) or ""))


def _whole_word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def successors(old: Definition, case: Case) -> list[Definition]:
    """For a person to choose from: the new declarations that are like the old one, the likeliest first."""
    from rapidfuzz.fuzz import ratio

    new = _NewNames.since(old, case)
    same = set(new.with_words_of(old))

    def likeness(found: Definition) -> float:
        return ratio(found.name[-1].lower(), old.name[-1].lower()) + 100 * (found in same)

    found = [each for each in new.definitions if each.kind == old.kind and likeness(each) >= _ALIKE]
    return sorted(found, key=likeness, reverse=True)


def _pins(definition: Definition) -> set[str]:
    """Of both versions: the first ignores where a helper is, and the second what a local is called."""
    try:
        return {definition.pin, definition.first_pin}
    except Unknown:
        return set()


def _has_same_pin(old: Definition, new: Definition) -> bool:
    return old.kind == new.kind and bool(_pins(old) & _pins(new))


def _is_alike(old: Name, new: Name) -> bool:
    """Whether two names differ in one step, or only in what they are nested in."""
    differs = [step for step, other in zip(old, new, strict=False) if step != other]
    return new[-1] == old[-1] or (len(new) == len(old) and len(differs) == 1)


def _lines_outside(definition: Definition, text: str) -> list[str]:
    lines = text.split("\n")
    return lines[: definition.first - 1] + lines[definition.last :]


def _took_its_place(
    old: Definition, own: Name, found: Definition, then: ProjectFiles, now: ProjectFiles
) -> bool:
    """Short functions are often alike, so a new name must also be used where the old one was."""
    if len(found.name) != len(own):
        return True
    at = next(at for at, step in enumerate(own) if step != found.name[at])
    before, after = then.text(old.file) or "", now.text(found.file) or ""
    if found.file != old.file:
        after += now.text(old.file) or ""
    word = _whole_word(own[at])
    uses = list(filter(word.search, _lines_outside(old, before)))
    if at == len(own) - 1 and uses:
        return any(
            "".join(word.sub(lambda _: found.name[at], use).split()) in "".join(after.split()) for use in uses
        )
    if _SWITCHED_OFF.search(found.name[at]) and not _SWITCHED_OFF.search(own[at]):
        return False
    # A name that is still there was not renamed: a part of it went away.
    return own[: at + 1] not in _names(now, old.file)


def cited_test_now(old: Definition, case: Case) -> tuple[Path, Name]:
    """The one new test with the old one's body. No pin guards a test, so its name alone proves nothing."""
    then, now = case.then(), case.now
    touched = case.touched()
    body = dict(written_tests(then.code, old.file)).get(old.name)
    found = []
    for path in (path for path in touched if language_module(path) == language_module(old.file)):
        with contextlib.suppress(Unknown):
            known = dict(written_tests(then.code, path))
            tests = written_tests(now.code, path)
            found += [(path, name) for name, its in tests if its == body and name not in known]
    found = [(path, name) for path, name in found if name[-1] == old.name[-1]] or found
    if len(found) != 1:
        raise Unsure("several new tests are like it" if found else "no new test is the same as it was")
    return found[0]


def quote_now(quote: WrittenSource, path: Path, case: Case) -> tuple[Path, Result]:
    """The one file that has gained the words, with some of what stood around them."""
    then, now, touched = case.then(), case.now, _destinations(path, case)
    was = examined(then, path, quote)
    anywhere = replace(quote, address="", locator="")
    old_name = [d.name for d in enclosing(then, path, was.lines)[:1]]
    found = []
    for other in (other for other in touched if other != path and other.suffix == path.suffix):
        result = examined(now, other, anywhere, replace(was, occurrences=0))
        if result.status is not Status.MATCHED or examined(then, other, anywhere).status.is_found:
            continue
        if result.weakness == Weakness.COMMENT != was.weakness:
            continue
        alike = sum(ours == theirs for ours, theirs in zip(was.context, result.context, strict=True))
        new_name = [d.name for d in enclosing(now, other, result.lines)[:1]]
        has_twins = was.occurrences > 1 or result.occurrences > 1
        is_same = old_name == new_name if old_name and new_name else alike > (1 if has_twins else 0)
        if is_same or (alike == 2 and result.occurrences == was.occurrences):
            found.append((other, result))
    if len(found) != 1:
        raise Unsure("several files have gained its words" if found else "no file has gained its words")
    return found[0]


def examined(files: ProjectFiles, path: Path, quote: WrittenSource, earlier: Result | None = None) -> Result:
    """The whole result of looking for a quote in a file, of which a verdict keeps only a part."""
    try:
        return examine(files.document(path), quote, earlier)
    except Unreadable as error:
        return Result(Status.UNREACHABLE, str(error))


def refuse_old_names(case: Case, old: tuple[Path, Name], new: tuple[Path, Name]) -> None:
    """A new address would hide that the sentence now names a file, a module or a name that is gone."""
    statement, root = case.statement, case.now.root
    old_steps, new_steps = (
        (*path.relative_to(root).with_suffix("").parts, path.name) for path, _ in (old, new)
    )
    # A folder or a module often has an everyday word as its name, so it counts only in a path or as code.
    in_paths = (
        step
        for step in old_steps
        if step not in new_steps
        and re.search(
            rf"(?<=[./`]){re.escape(step)}\b|\b{re.escape(step)}(?:/|\.\w)",
            statement.markup or statement.text,
        )
    )
    name = name_still_given(statement, (*old[1], old[0].name), (*new[1], new[0].name)) or next(in_paths, None)
    if name:
        raise Unsure(f"the statement gives the old name, `{name}`; correct it with `review`")


def name_still_given(statement: Statement, old: Iterable[str], new: Collection[str]) -> str | None:
    """The first of the old names that is not among the new ones, and that the statement has."""
    words = statement.text
    if statement.prints and statement.marked:  # the name only stands in for the value there
        words = words[: statement.marked[0]] + words[statement.marked[1] :]
    # A command or an option is spelt with hyphens.
    gone = (spelt for name in old if name not in new for spelt in (name, name.replace("_", "-")))
    return next((name for name in gone if _whole_word(name).search(words)), None)


def path_like(evidence: Evidence, file: Path, files: ProjectFiles) -> str:
    """The path of a file, in the manner in which the evidence's own is written."""
    written = evidence.path.partition("#")[0]
    if file == evidence.file(files):
        return written
    if written.startswith("/"):
        return f"/{file.relative_to(files.root).as_posix()}"
    folder = os.path.realpath(Path(evidence.written.place.file).parent)
    relative = Path(os.path.relpath(file, folder)).as_posix()
    return relative if relative.startswith("../") or not written.startswith(".") else f"./{relative}"
