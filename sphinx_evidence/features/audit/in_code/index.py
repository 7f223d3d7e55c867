"""All that the pages may ask of a project's code, put together from what each file has."""

from __future__ import annotations

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Name, Unknown
from sphinx_evidence.code.languages import is_data
from sphinx_evidence.code.languages.python.api import Member, api_of, members_within
from sphinx_evidence.code.languages.python.defaults import Default
from sphinx_evidence.code.languages.python.imports import package_names
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.code.languages.python.options import Parsers, parsers_of
from sphinx_evidence.code.languages.python.packages import Packages
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.core.suggest import slip_for
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.features.audit.in_code.defaults import defaults_in, key_of
from sphinx_evidence.features.audit.in_code.in_docstrings import docstring_uses
from sphinx_evidence.features.audit.in_code.kept import Kept
from sphinx_evidence.features.audit.in_code.listing import code_files
from sphinx_evidence.features.audit.in_code.manifest import manifest_of
from sphinx_evidence.features.audit.in_code.uses import Use

OUR_OWN = re.compile(r'\{\s*"format": "sphinx-evidence')
_COMMENT = re.compile(r"(?m)^\s*(?:# |#:|// |/?\* ).*|  # .*")
_QUOTED = re.compile(r"""["']([\w.:%{}-]+)(?=["'/=\s])""")
_LONG_STRING = re.compile(r"(?s)(\"{3}|'{3}).*?\1")
_OF_A_STANDARD = re.compile(
    r"(?:[A-Z]|x-).*-.*|x-\w+|[a-z]+[A-Z]\w*|(?:LC_|XDG_|SSL_|PYTHON|NO_|FORCE_COLOR)\w*|(?i:\w+_proxy)"
)
"""A header, a field of a service or a common environment variable lives on when the code stops using it."""
_GIVEN = re.compile(r"""(?<![\w-])([\w-]+)(?=["'/]|\s*[:=]|(?:, \w+){1,9} =|(?<=[A-Z])(?: +\w|\())""")
_STORED = re.compile(r"""(?<!self)\.(\w+) *=(?!=)|setattr\([^,()]+, *["'](\w+)""")
_FILLED = re.compile(r"""setattr\((?:\w+\.)*([A-Z]\w*), *[^"' ]""")
_DESCRIBED = re.compile(r"\.\. (?:py:)?(?:attribute|method|data):: (\w+)")


class FileFacts(NamedTuple):
    words: frozenset[str] = frozenset()
    """Outside comments and docstrings."""
    quoted: frozenset[str] = frozenset()
    """The first word of each string, and what directives in docstrings name. Of a data file, every word."""
    given: frozenset[str] = frozenset()
    """The keys to which it may give a value."""
    stored: frozenset[str] = frozenset()
    """The attributes that it sets on other things. ``Kiln.*`` stands for computed ones on a class."""
    module: Member | None = None
    parsers: Parsers | None = None
    uses: tuple[Use, ...] = ()
    """Those of its docstrings."""
    problem: str = ""


def facts_of(files: ProjectFiles, file: Path, name: Name) -> FileFacts:
    """``name`` is that of a Python module which is to be parsed."""
    facts, text, described = FileFacts(), "", []
    try:
        text = files.text(file) or ""
        described = _DESCRIBED.findall(text)
        if name and isinstance(parsed := files.code.module(file), PythonFile):
            module = api_of(parsed, name, text)
            facts = FileFacts(
                module=module, parsers=parsers_of(parsed, text), uses=tuple(docstring_uses(module))
            )
            for member in members_within(module):
                text = text.replace(member.docstring[1].strip(), "", 1)
                member.docstring = 0, ""
    except (Unknown, RecursionError) as error:
        facts = FileFacts(problem=str(error) if isinstance(error, Unknown) else "it is nested too deeply")
    text = "" if OUR_OWN.match(text) else _COMMENT.sub("", text)
    words = frozenset(re.findall(r"\w+", text))
    return facts._replace(
        words=words,
        quoted=frozenset(
            re.findall(r"[\w.-]+", text) if is_data(file) else _QUOTED.findall(text) + described
        ),
        given=frozenset(map(key_of, set(_GIVEN.findall(text)))),
        stored=frozenset(first or second for first, second in _STORED.findall(text))
        | {f"{name}.*" for name in _FILLED.findall(text)},
    )


def defined_in(code: Codebase, file: Path, text: str) -> set[str]:
    """The names that are a file's own: those that it declares outside functions, and those that it quotes."""
    quoted = _QUOTED.findall(_COMMENT.sub("", _LONG_STRING.sub("", text)))
    found = {word for word in quoted if not _OF_A_STANDARD.fullmatch(word)}
    with contextlib.suppress(Unknown, RecursionError):
        module = code.module(file)
        if isinstance(module, PythonFile):
            for member in members_within(api_of(module, ("",), text)):
                found.update(member.name[-1:], member.signature.parameters if member.signature else ())
        elif module:
            found.update(name[-1] for name in module.names())
    return found


def _is_ruled_out(tree: WorkTree, path: Path) -> bool:
    return tree.ignored.rules.rule_out(path)


def _letters(word: str) -> str:
    return word.replace("_", "").lower()


class CodeIndex:
    def __init__(self, kept: Kept, folders: Iterable[Path]) -> None:
        self.kept, self.root, self.folders = kept, kept.files.root, tuple(folders)
        self.files = kept.tree.depend_on(code_files, self.folders)
        self.manifest = kept(manifest_of)
        self._is_package = cache(lambda folder: kept.files.exists(folder / "__init__.py"))
        self._names = {
            file: self._module_name(file) for file in self.files if file.suffix in (".py", ".pyi", ".pyx")
        }
        self.facts = {
            file: kept(facts_of, file, self._names[file] if is_own and file.suffix == ".py" else ())
            for file, is_own in self.files.items()
        }
        self.words, self.quoted, self.stored = set[str](), set[str](), set[str]()
        self.parsers = Parsers(programs=set(self.manifest.programs))
        for file, facts in self.facts.items():
            self.words.update(facts.words, [file.stem, file.parent.name])
            self.quoted |= facts.quoted
            self.stored |= facts.stored
            self.parsers.update(facts.parsers or Parsers(computes_flags=bool(facts.problem)))
        self.parsers.programs.update(
            ".".join(name[:-1]) for name in self._names.values() if name[-1] == "__main__"
        )
        self._defined = cache(lambda file: defined_in(kept.files.code, file, self.text(file)))

    def _module_name(self, file: Path) -> Name:
        package = package_names(file, file.relative_to(self.root), self._is_package)[0]
        top = file.parents[len(package) - 1] if package else None
        # A package may stand in a folder with no `__init__.py`, as `acme.billing` in `src/acme/billing`.
        holder = next((each for each in self.folders if top and each in top.parents), None)
        if top and holder and holder.name == "src":
            package = file.parent.relative_to(holder).parts
        return package if file.stem == "__init__" and package else (*package, file.stem)

    @cached_property
    def packages(self) -> Packages:
        """A module that was not parsed may have any name."""
        unread = (
            Member("module", name, name, file, doubt=f"{self.shown(file)} was not read")
            for file, name in self._names.items()
        )
        return Packages([*unread, *(facts.module for facts in self.facts.values() if facts.module)])

    @cached_property
    def templates(self) -> list[str]:
        """The strings that have a gap to be filled in."""
        return [text for text in self.quoted if "{" in text]

    @cached_property
    def own_names(self) -> set[str]:
        """Those from which a correction is picked."""
        return {word for file, facts in self.facts.items() if self.files[file] for word in facts.given} | set(
            self.packages.definitions
        )

    def misspelt(self, word: str) -> Member | None:
        """The definition whose name, or whose parameter, a word that no code has is one letter from."""
        if word in self.words or word in self.quoted or not _letters(word).isalpha() or "-" in word:
            return None
        meant = slip_for(word, self._declared.keys())
        # Another case, a gap, or a class in the plural is a way to write the name, and no slip.
        if meant is None or _letters(meant) == _letters(word) or (word == f"{meant}s" and word[0].isupper()):
            return None
        if all(len(part) < 5 for part in {*word.split("_")} - {*meant.split("_")}):  # `uid` and `pid`
            return None
        member = self._declared[meant]
        return replace(member, name=(*member.name[:-1], meant))

    @cached_property
    def _declared(self) -> dict[str, Member]:
        members = [member for own in self.packages.definitions.values() for member in own]
        parameters = {name: m for m in members if m.signature for name in m.signature.parameters}
        return parameters | {m.name[-1]: m for m in members if not m.name[-1].startswith("_")}

    def is_made_locally(self, path: Path) -> bool:
        """Whether a `.gitignore` names a file, which may be generated or private, and need not exist."""
        return path.is_relative_to(self.root) and self.kept.tree.depend_on(_is_ruled_out, path)

    def shown(self, file: Path, line: int = 0) -> str:
        return shown_path(file, self.root) + (f":{line}" if line else "")

    def text(self, file: Path) -> str:
        try:
            return self.kept.files.text(file) or ""
        except Unknown:
            return ""

    def texts(self) -> Iterator[str]:
        return (self.text(file) for file, is_own in self.files.items() if is_own)

    def defines(self, word: str) -> bool:
        """Whether it is the project's own, and not only something that the code uses."""
        having = (
            file
            for file, facts in self.facts.items()
            if self.files[file] and key_of(word) in facts.words | facts.given
        )
        return any(word in self._defined(file) for file in having)

    def data_files(self, names: Collection[str]) -> set[Path]:
        """Those whose paths end in one of these names."""
        endings = tuple(f"/{name}" for name in names)
        return (
            {file for file in self.files if file.as_posix().endswith(endings) and is_data(file)}
            if names
            else set()
        )

    def gives_defaults(self, file: Path, named: Collection[Path]) -> bool:
        """A data file only overrides them, unless its name or a page says that it holds defaults."""
        is_named = file in named or "default" in self.shown(file).lower()
        return self.files[file] and (is_named or not is_data(file))

    def defaults(self, keys: Set[str], named: Collection[Path]) -> dict[str, list[Default]]:
        """Only a file that may give one of the keys a value is asked."""
        found = defaultdict(list)
        for file, facts in self.facts.items():
            if (own := facts.given & keys) and self.gives_defaults(file, named):
                for default in self.kept(defaults_in, file, own):
                    found[key_of(default.name[-1])].append(default)
        return found
