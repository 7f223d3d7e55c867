"""Where a declaration or a quote went. A place counts only if it is new: an old twin is no successor."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.code.data import DataModule
from sphinx_evidence.code.definitions import Definition, Name, Unknown
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.code.tests import written_tests
from sphinx_evidence.history.past import Tree
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.model import Quote, Status, Weakness

_NOT_THE_PRODUCT = (
    re.compile(
        r"(?:^|/)(?:t|tests?|testing|test[-_]\w+|\w+[-_]tests?|testdata|__tests__|specs?|e2e|(?:__)?mocks?(?:__)?"
        r"|fixtures?|fakes?|stubs?)/|(?:^|/)(?:test[-_][^/]*|tests?\.\w+|testing\.\w+|conftest\.py|Test[A-Z]\w*\.java)$"
        r"|[._-](?:tests?|spec|mock)\.\w+$|(?:Tests?|IT)\.java$"
    ),
    re.compile(
        r"(?:^|/)(?:examples?|samples?|demos?|bench\w*|_?vendor|third[-_]party)/|[._-](?:example|sample)\."
    ),
)
"""The paths of tests, and those of other code that users do not run."""
_ALIKE = 60
"""How alike two names must be, in per cent, for one to be offered in the other's place."""


class Unsure(Exception):
    """Why a source is left for a person."""


def enclosing(tree: Tree, path: Path, lines: tuple[int, ...]) -> list[Definition]:
    """The declarations around these lines, from the innermost that has a statement of its own."""
    if not (lines and language_module(path)):
        return []
    around = [d for d in definitions(tree, path) if d.first <= lines[0] and lines[1] <= d.last]
    # A function's own variables come and go too often to be named.
    functions = [d.name for d in around if d.kind == "function"]
    kept = [d for d in around if not any(d.name[: len(name)] == name != d.name for name in functions)]
    return sorted(kept, key=lambda d: (d.last - d.first, len(d.name)))


def definitions(tree: Tree, path: Path) -> Iterator[Definition]:
    with contextlib.suppress(Unknown):
        module = tree.code.module(path)
        for name in module.names() if module else ():
            with contextlib.suppress(Unknown):
                yield tree.code.find(path, name)


def _names(tree: Tree, path: Path) -> set[Name]:
    try:
        module = tree.code.module(path)
    except Unknown as error:
        raise Unsure(str(error)) from None
    return set(module.names() if module else ())


def places_it_may_go(path: Path, touched: Iterable[Path], root: Path) -> list[Path]:
    """The touched files, less those where a copy of the product's code would no longer be the product's."""

    def roles(file: Path) -> set[int]:
        name = file.relative_to(root).as_posix()
        return {role for role, pattern in enumerate(_NOT_THE_PRODUCT) if pattern.search(name)}

    own = roles(path)
    return [file for file in touched if roles(file) <= own]


def _new_names(old: Definition, then: Tree, now: Tree, touched: list[Path]) -> list[tuple[Path, Name]]:
    new: list[tuple[Path, Name]] = []
    for path in touched:
        if language_module(path) == language_module(old.file):
            with contextlib.suppress(Unsure):
                new += ((path, name) for name in sorted(_names(now, path) - _names(then, path)))
    return new


def _own_name(old: Definition, then: Tree) -> Name:
    """Its name in the file that defined it, which an import may have changed."""
    for name in sorted(_names(then, old.file), key=lambda name: name != old.name):
        with contextlib.suppress(Unknown):
            if name[-1] == old.name[-1] and then.code.find(old.file, name).first == old.first:
                return name
    return old.name


def declaration_now(old: Definition, then: Tree, now: Tree, touched: list[Path]) -> Definition:
    """The one new declaration with the old one's name or, for a function or a type, with its very words.

    A value is never followed to another name: `verify_tls: true` is not `skip_tls_verify: true`.
    """
    new, own = _new_names(old, then, now, touched), _own_name(old, then)
    found = [now.code.find(path, name) for path, name in new if name == own]
    if old.kind == "value":
        found = [each for each in found if _value_moved(old, each, then, now, touched)]
        if not found:
            raise Unsure("it has not moved under the same name; `review` offers what may have replaced it")
    alike = [now.code.find(path, name) for path, name in new if _is_alike(old, own, path, name, now)]
    if not found:
        found = [each for each in alike if _took_its_place(old, own, each, then, now)]
    elif not _has_same_pin(old, found[0]) and any(each.file == old.file for each in alike):
        raise Unsure("its name and its words went to different places")
    if len(found) != 1:
        raise Unsure(
            "several new declarations are like it" if found else "no new declaration is the same as it was"
        )
    return found[0]


def _value_moved(old: Definition, found: Definition, then: Tree, now: Tree, touched: list[Path]) -> bool:
    """Whether a value of the same name in another file is the old one, and not a namesake."""
    is_gone, is_new = now.content(old.file) is None, then.content(found.file) is None
    if is_new:
        return is_gone or _has_same_pin(old, found)
    # Between two files that were both there, as from `prod.py` to `dev.py`, code that reads it must follow.
    if isinstance(now.code.module(found.file), DataModule) or not _has_same_pin(old, found):
        return False
    word = re.compile(rf"(?<![\w$]){re.escape(found.name[0])}(?![\w$])")
    code = (path for path in touched if language_module(path) == language_module(found.file))
    return sum(len(word.findall(now.text(path) or "")) for path in code) > 1


def successors(old: Definition, then: Tree, now: Tree, touched: list[Path]) -> list[Definition]:
    """For a person to choose from: the new declarations that are like the old one, the likeliest first."""
    from rapidfuzz.fuzz import ratio

    ranked = []
    for path, name in _new_names(old, then, now, touched):
        with contextlib.suppress(Unknown):
            found = now.code.find(path, name)
            likeness = ratio(name[-1].lower(), old.name[-1].lower()) + 100 * _has_same_pin(old, found)
            if found.kind == old.kind and likeness >= _ALIKE:
                ranked.append((likeness, found))
    return [found for _likeness, found in sorted(ranked, key=lambda pair: -pair[0])]


def _has_same_pin(old: Definition, new: Definition) -> bool:
    try:
        return old.kind == new.kind and old.pin == new.pin
    except Unknown:
        return False


def _is_alike(old: Definition, own: Name, path: Path, name: Name, now: Tree) -> bool:
    """The same words, under a name that differs in one step or only in what it is nested in."""
    differs = [step for step, other in zip(own, name, strict=False) if step != other]
    if name[-1] != own[-1] and (len(name) != len(own) or len(differs) != 1):
        return False
    try:
        return _has_same_pin(old, now.code.find(path, name))
    except Unknown:
        return False


def _lines_outside(definition: Definition, text: str) -> list[str]:
    lines = text.split("\n")
    return lines[: definition.first - 1] + lines[definition.last :]


def _took_its_place(old: Definition, own: Name, found: Definition, then: Tree, now: Tree) -> bool:
    """Short functions are often alike, so a new name must also be used where the old one was."""
    if len(found.name) != len(own):
        return True
    at = next(at for at, step in enumerate(own) if step != found.name[at])
    before, after = then.text(old.file) or "", now.text(found.file) or ""
    if found.file != old.file:
        after += now.text(old.file) or ""
    word = re.compile(rf"(?<![\w$]){re.escape(own[at])}(?![\w$])")
    uses = list(filter(word.search, _lines_outside(old, before)))
    if at == len(own) - 1 and uses:
        return any(
            "".join(word.sub(lambda _: found.name[at], use).split()) in "".join(after.split()) for use in uses
        )
    # A name that is still there was not renamed: a part of it went away.
    return own[: at + 1] not in _names(now, old.file)


def cited_test_now(old: Definition, then: Tree, now: Tree, touched: list[Path]) -> tuple[Path, Name]:
    """The one new test with the old one's body. No pin guards a test, so its name alone proves nothing."""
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


def quote_now(quote: Quote, path: Path, then: Tree, now: Tree, touched: list[Path]) -> tuple[Path, Result]:
    """The one file that has gained the words, with some of what stood around them."""
    was = then.examine(path, quote)
    anywhere = replace(quote, address="", locator="")
    old_name = [d.name for d in enclosing(then, path, was.lines)[:1]]
    found = []
    for other in (other for other in touched if other != path and other.suffix == path.suffix):
        result = now.examine(other, anywhere, replace(was, occurrences=0))
        if result.status is not Status.MATCHED or then.examine(other, anywhere).as_check().found:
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
