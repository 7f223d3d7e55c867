"""Flags and their choices, against the project's parsers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sphinx_evidence.code.languages.python.options import Option
from sphinx_evidence.core.suggest import CLOSE, did_you_mean, either
from sphinx_evidence.features.audit.in_code.defaults import key_of
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.uses import FlagUse, Outcome
from sphinx_evidence.features.audit.in_code.words import most_resolve

_RULE = "option-unknown"
_BUILT_IN = ("--help", "-h", "--version", "--install-completion", "--show-completion")
_CHOICE = re.compile(r"[a-z0-9][a-z0-9_.-]*")
"""Anything else, such as `KIND` or `<kind>`, may only hold a value's place."""


class Flags:
    def __init__(self, code: CodeIndex) -> None:
        self._code, self._parsers = code, code.parsers
        self._options: dict[str, list[Option]] = defaultdict(list)
        for option in code.parsers.options:
            for flag in option.flags:
                self._options[flag].append(option)
        self._commands = {option.command for option in code.parsers.options if option.command}

    def check(self, uses: Sequence[FlagUse]) -> Iterator[Outcome]:
        """The flags of one page or file."""
        entries = {(use.group, use.flag) for use in uses if use.group}
        sizes = Counter(group for group, _flag in entries)
        declared = Counter(group for group, flag in entries if flag in self._options or flag in _BUILT_IN)
        for use in uses:
            is_run = bool(use.command) and use.command[0].rpartition("/")[2] in self._parsers.programs
            is_listed = bool(use.group) and most_resolve(declared[use.group], sizes[use.group])
            is_short = not use.flag.startswith("--")
            if use.flag in _BUILT_IN or (not is_run and (use.command or is_short)):
                continue
            if use.flag in self._options:
                yield self._declared(use, is_run)
            elif self._options:
                yield self._undeclared(use, is_run, is_listed)
            elif use.flag in self._code.quoted:  # a parser in another language
                yield Outcome(use.site, "flag", use.flag, "holds")
            else:
                yield Outcome(use.site, "flag", use.flag, "absent", "no parser was found", None, _RULE)

    def _declared(self, use: FlagUse, is_run: bool) -> Outcome:
        options = self._options[use.flag]
        run = [word for word in use.command[1:3] if word in self._commands] if is_run else []
        own = [each for each in options if not run or not each.command or each.command in use.command]
        where = self._code.shown(options[0].file, options[0].line)
        if not own and not (self._parsers.passes_on or self._parsers.computes_flags):
            message = (
                f"`{run[-1]}` has no flag `{use.flag}`, which belongs to `{options[0].command}` ({where})"
            )
            return Outcome(use.site, "flag", use.flag, "wrong", message, None, _RULE)
        choices = sorted({choice for option in own for choice in option.choices})
        known = {choice.lower() for choice in choices}
        for value in use.values if own and all(option.choices for option in own) else ():
            if (
                _CHOICE.fullmatch(value)
                and value not in known
                and value not in (key_of(use.flag), use.flag[2:])
            ):
                message = (
                    f"`{use.flag}` has no choice `{value}` ({self._code.shown(own[0].file, own[0].line)})"
                )
                fix = did_you_mean(value, choices) or f"it takes {either(f'`{each}`' for each in choices)}"
                return Outcome(use.site, "flag", f"{use.flag}={value}", "wrong", message, fix, _RULE)
        return Outcome(use.site, "flag", use.flag, "holds")

    def _undeclared(self, use: FlagUse, is_run: bool, is_listed: bool) -> Outcome:
        flag = use.flag
        if doubt := self._doubt(flag):
            return Outcome(use.site, "flag", flag, "unsettled", doubt)
        fix = did_you_mean(flag, sorted(self._options), CLOSE) if flag.startswith("--") else None
        nearest = self._options[fix.split("`")[1]][0] if fix else self._parsers.options[0]
        message = f"no parser declares `{flag}` ({self._code.shown(nearest.file, nearest.line)})"
        is_respelt = any(_letters(flag) == _letters(other) for other in self._options)
        is_closed = not self._parsers.passes_on and (
            flag.startswith("--") or not self._parsers.computes_flags
        )
        is_closed &= bool(fix) or not any(map(self._may_be_a_plugin, use.command[1:3]))
        is_wrong = (is_run and is_closed) or ((is_listed or is_respelt) and not use.site.is_loose)
        return Outcome(use.site, "flag", flag, "wrong" if is_wrong else "absent", message, fix, _RULE)

    def _may_be_a_plugin(self, word: str) -> bool:
        """Whether it looks like a subcommand that the project does not have."""
        is_known = word in self._code.quoted or key_of(word) in self._code.packages.definitions
        return bool(re.fullmatch(r"[a-z][a-z_-]+", word)) and not is_known

    def _doubt(self, flag: str) -> str:
        """Why a flag that no parser declares may work even so."""
        if flag in self._code.quoted or (not flag.startswith("--") and len(flag) > 2):
            return "the code may read it in another way"
        if (
            self._parsers.abbreviates
            and flag.startswith("--")
            and any(each.startswith(flag) for each in self._options)
        ):
            return "the parser may take it for an abbreviation"
        names = {key_of(flag), key_of(flag).removeprefix("no_"), flag[2:], flag[2:].removeprefix("no-")}
        if self._parsers.computes_flags and not (
            names.isdisjoint(self._code.words) and names.isdisjoint(self._code.quoted)
        ):
            return "the code makes some flags at run time"
        return ""


def _letters(flag: str) -> str:
    return re.sub(r"[\W_]", "", flag)
