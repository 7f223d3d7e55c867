"""The uses of code in code font, in blocks of code and in signatures, alike for pages and docstrings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.examples import Examples
from sphinx_evidence.english.words import any_of
from sphinx_evidence.features.audit.in_code.uses import (
    FlagUse,
    NameUse,
    Parameter,
    PathUse,
    Site,
    Use,
    WordUse,
)

PY_ROLE = re.compile(r"(?:py:)?(?:mod|func|class|meth|attr|data|exc|obj|const|deco)")
FLAG = r"--?[A-Za-z][\w-]*(?<!-)"
KNOWS_IT = any_of(
    r"""removed?|moved|renamed?|deprecated|replace[ds]|no longer|previous(?:ly)?|former(?:ly)?|used to
    |old(?:er)?|legacy|dropped|prior to|was|were|(?:lower|earlier) than|instead of|there is no
    |does not exist|before|planned|proposed"""
)
"""Words that tell of a name which the reader will not find."""

_WORD_ROLE = re.compile(
    r"(?:std:)?(?:|code|literal|samp|any|envvar|confval|setting|file|option|program|command)"
)
_DOTTED = re.compile(r"@?([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)(\(.*\))?")
_SETTING = re.compile(r"\$?\{?([A-Za-z_][\w-]*)\}?(?: ?=[^=].*|: .*)?")
_DISTINCT = re.compile(r"[A-Za-z]\w*(?:_[^\W_]|[a-z][A-Z])\w*")
_PATH = re.compile(
    r"(?:\./)?((?:[\w.-]+/)*[\w.-]+\.[a-z]{1,4}|(?:[\w.-]+/){2,})(?:(?::|#L)(\d{1,9})(?:-L?\d+)?)?"
)
_PYTHON = re.compile(r"(?:i?py(?:thon|con)?3?|default|doctest|python-repl)?")
_SHELL = re.compile(r"(?:ba|z)?sh|(?:shell|console|terminal|text|none|doscon|powershell)[\w-]*|")
_SETS = re.compile(r"""\s*(?:\$ |export |set |- )*["']?([A-Za-z_]\w*)["']? ?[=:](?!=)""")
_PROMPT = re.compile(r"\s*(?:\(\S+\) )?[$%>] +")
_LAUNCHER = re.compile(
    r"\s*(?:\w+=\S* +|sudo +|(?:uv|poetry|pdm|pipenv|pipx|hatch) run +|uvx +|python[\d.]* -m +)*"
)
_LISTED_FLAG = re.compile(rf" +(?:-\w(?: \S+)?, )?({FLAG})(?:[ =]\S+)?(?:  |$)")
_FAILS = re.compile(
    r"Traceback \(|(?m:^\s*[\w.]*(?:Import|Attribute|Type|NotFound)Error\b)|except ImportError|raises\("
)


def is_distinct(word: str) -> bool:
    """A single plain word, such as `run`, may be anybody's."""
    return bool(_DISTINCT.fullmatch(word))


class Mentions:
    """Reads the parts of one page or docstring, in their order."""

    def __init__(self) -> None:
        self.examples = Examples()
        self.scopes: tuple[Name, ...] = ()

    def in_font(self, code: str, role: str, site: Site, beside: Sequence[str] = ()) -> Iterator[Use]:
        """``beside`` is all the code of the sentence."""
        if PY_ROLE.fullmatch(role):
            if found := _DOTTED.fullmatch(code.lstrip("~.")):
                yield NameUse(site, tuple(found[1].split(".")), "role", self.scopes)
            return
        if not _WORD_ROLE.fullmatch(role):
            return
        path, dotted = _PATH.fullmatch(code), _DOTTED.fullmatch(code.lstrip("~"))
        if path and ("/" in path[1] or path[2]):
            yield PathUse(site, path[1], int(path[2] or 0), tuple(name.removesuffix("()") for name in beside))
        elif re.search(rf"(?:^| ){FLAG}", code):
            yield from self._command(code, site)
        elif dotted and ("." in dotted[1] or "=" in (dotted[2] or "")):
            steps = tuple(dotted[1].split("."))
            keywords = [Parameter(name, site) for name, value in _arguments(dotted[2] or "") if value]
            steps = (*(self.examples.imported_as(steps[0]) or steps[:1]), *steps[1:])
            yield NameUse(site, steps, "font", self.scopes, tuple(keywords))
        elif (word := dotted or _SETTING.fullmatch(code)) and is_distinct(word[1].replace("-", "_")):
            yield WordUse(site, word[1])

    def in_signature(self, signature: str, site: Site, origin: str) -> NameUse | None:
        found = _DOTTED.match(re.sub(r"^(?:(?:async|await|def|class|static|classmethod) +)+", "", signature))
        if found is None:
            return None
        given = _arguments(found[2] or "")
        parameters = (Parameter(name, site, value and f"`{value}`") for name, value in given)
        return NameUse(site, tuple(found[1].split(".")), origin, self.scopes, tuple(parameters))

    def in_block(self, text: str, language: str, site_of: Callable[[int, str], Site]) -> Iterator[Use]:
        """``site_of`` is given a line, counted from 1, and a word on it."""
        rows, language = text.split("\n"), language.lower()
        is_python = bool(_PYTHON.fullmatch(language)) or ">>> " in text
        for steps, line, written, origin, keywords in self.examples.uses(text) if is_python else ():
            site = site_of(line, steps[-1])
            if _FAILS.search(text):
                site = site._replace(excuse="the example may be meant to fail")
            parameters = tuple(Parameter(name, site_of(at, name)) for name, at in keywords)
            yield NameUse(site, steps, origin, self.scopes, parameters, written)
        for line, row in enumerate(rows, 1):
            sets = _SETS.match(row)
            if sets and is_distinct(sets[1]) and (sets[1].isupper() or not is_python):
                yield WordUse(site_of(line, sets[1]), sets[1], is_in_block=True)
        if _SHELL.fullmatch(language):
            yield from self._in_terminal(rows, site_of)

    def _in_terminal(self, rows: list[str], site_of: Callable[[int, str], Site]) -> Iterator[Use]:
        has_prompts, before = any(map(_PROMPT.match, rows)), ""
        for line, row in enumerate(rows, 1):
            prompt = _PROMPT.match(row)
            if not before and (listed := _LISTED_FLAG.match(row)):  # as `--help` prints it
                yield FlagUse(site_of(line, listed[1]), listed[1], group=site_of(1, "").place)
            elif before or prompt or not has_prompts:
                whole = before + row[prompt.end() if prompt else 0 :]
                for use in self._command(whole, site_of(line, "")):
                    if use.command and use.flag in re.findall(FLAG, row):
                        yield use._replace(site=site_of(line, use.flag))
                before = whole[:-1] if whole.endswith("\\") else ""

    @staticmethod
    def _command(line: str, site: Site) -> Iterator[FlagUse]:
        line = re.sub(r""""[^"]*\s[^"]*"|'[^']*\s[^']*'|\$\([^)]*\)|`[^`]*`""", "…", line)
        for part in re.split(r" \| |&&|\|\||;", re.sub(r"(?:^| )#.*| -- .*", "", line)):
            launcher = _LAUNCHER.match(part)
            words = part[launcher.end() if launcher else 0 :].split()
            command: tuple[str, ...] = ()
            for word, following in zip(words, [*words[1:], ""], strict=False):
                flag = re.fullmatch(rf"\[?({FLAG})(?:=(.*?))?[\],]?", word)
                if flag:
                    value = (flag[2] or following).strip("\"'")
                    values = value[1:-1].split(",") if re.fullmatch(r"\{[\w,-]+,[\w-]+\}", value) else [value]
                    yield FlagUse(site, flag[1], tuple(values), command)
                elif not word.startswith("-"):
                    command += (word,)


def _arguments(brackets: str) -> Iterator[tuple[str, str]]:
    """Each name with its value, or with nothing. Brackets may mark what is optional: `(a, b=1[, c])`."""
    pieces, closers = [""], list[str]()
    for token in re.findall(r""""[^"]*"|'[^']*'|\[\s*,|.""", brackets[1:]):
        opens = token in ("(", "{", "<") or (token == "[" and re.search(r"[=:]|[A-Z]\w*$", pieces[-1]))
        if opens:
            closers.append({"(": ")", "{": "}", "<": ">", "[": "]"}[token])
        elif closers and token == closers[-1]:
            closers.pop()
        elif not closers and token == ")":
            break
        elif not closers and token[-1] in ",[]":
            pieces.append("")
            continue
        pieces[-1] += token
    for piece in pieces:
        if found := re.fullmatch(r"\s*([A-Za-z_]\w*)\s*(?::[^=]+)?(?:=(?!=)\s*(.*?))?\s*", piece):
            yield found[1], found[2] or ""
