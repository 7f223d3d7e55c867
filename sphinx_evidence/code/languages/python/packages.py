"""Whether a project's packages have a dotted name: yes, no, or only running them would tell."""

from __future__ import annotations

import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.api import CALL, Member, Signature, members_within

_ADDS_NOTHING = {"ABC", "Generic", "Protocol"}
_LIKE = {"NamedTuple": "tuple", "TypedDict": "dict"}
_NOT_FOLLOWED = "only running the code would tell what that is"
_DEEPEST = 30


class Found(NamedTuple):
    member: Member
    """What the name stands for or, if there is a ``rest``, the last thing on the way."""
    rest: Name = ()
    """The steps that could not be followed."""
    doubt: str = ""
    """Why they may exist even so."""
    is_instance: bool = False

    @property
    def is_missing(self) -> bool:
        return bool(self.rest) and not self.doubt


def best_of(found: Iterable[Found]) -> Found:
    """One that resolves, else one that may, else the one that got furthest."""
    return min(found, key=lambda each: (bool(each.rest), each.is_missing, len(each.rest)))


class Packages:
    def __init__(self, modules: Iterable[Member]) -> None:
        self.modules = {module.name: module for module in modules}
        for module in list(self.modules.values()):
            for size in range(1, len(module.name)):
                name = module.name[:size]
                if name not in self.modules:
                    doubt = "another distribution may add to a package that has no `__init__.py`"
                    self.modules[name] = Member("module", name, name, module.file.parent, doubt=doubt)
        self.find, self.lineage = cache(self._find), cache(self._lineage)

    def _find(self, name: Name, depth: int = 0) -> Found | None:
        """None for a name outside the project."""
        top = self.modules.get(name[:1])
        return self.follow(Found(top), name[1:], depth) if top else None

    def follow(self, start: Found, steps: Name, depth: int = 0) -> Found:
        """Where these steps lead from something that was found."""
        if start.rest or depth > _DEEPEST:
            return Found(start.member, (*start.rest, *steps), start.doubt or _NOT_FOLLOWED)
        member = start.member
        if member.kind in ("import", "value") and member.target:
            other = self._meaning(member, depth + 1)
            start = other if other and not other.rest else start
        if not steps:
            return start
        if steps[0] == CALL:
            return self._call(start, steps, depth)
        holder = start.member
        if holder.kind not in ("module", "class"):
            return Found(holder, steps, _NOT_FOLLOWED)
        # `from .run import run` hides a module behind a function, and a page may mean either.
        choices = [self._own(holder, steps[0]), self.modules.get((*holder.name, steps[0]))]
        ways = [self.follow(Found(choice), steps[1:], depth + 1) for choice in choices if choice]
        return (
            best_of(ways) if ways else Found(holder, steps, self._doubt(holder, steps[0]), start.is_instance)
        )

    def _meaning(self, member: Member, depth: int) -> Found | None:
        if member.kind != "import":
            return self.follow(Found(self.modules[member.module]), member.target, depth)
        if member.target == member.name:  # `from . import part`
            return Found(self.modules[member.name]) if member.name in self.modules else None
        return self.find(member.target, depth)

    def _call(self, called: Found, steps: Name, depth: int) -> Found:
        made: Found | None = None
        if called.member.kind == "class" and not called.is_instance:
            made = (
                None if any("__new__" in each.members for each in self.lineage(called.member)[0]) else called
            )
        elif called.member.kind == "function" and called.member.target:
            made = self._meaning(called.member, depth + 1)
        if made is None or made.rest or made.member.kind != "class":
            return Found(called.member, steps, _NOT_FOLLOWED)
        return self.follow(Found(made.member, is_instance=True), steps[1:], depth + 1)

    def _own(self, holder: Member, name: str) -> Member | None:
        """Also what it inherits, or imports with ``*``."""
        found = [each.members[name] for each in self.lineage(holder)[0] if name in each.members]
        if holder.kind == "module" and name not in holder.members:
            # `__all__` seldom offers what a module only imports.
            found.sort(key=lambda member: member.kind == "import")
        return found[0] if found else None

    def _lineage(self, holder: Member) -> tuple[list[Member], list[Name]]:
        """It and all that it inherits from, and then the names of the bases that are not the project's."""
        own, outside = [holder], []
        for each in own:
            module = Found(self.modules[each.module])
            for base in each.bases:
                if each.kind == "module":
                    found = Found(self.modules[base]) if base in self.modules else None
                else:
                    found = self.follow(module, base, _DEEPEST // 2) if base[0] != each.name[-1] else None
                if found is None or found.rest or found.member.kind != each.kind:
                    outside.append(base)
                elif found.member not in own:
                    own.append(found.member)
        return own, outside

    def _doubt(self, holder: Member, name: str) -> str:
        """Why something may have a member that its source does not show, or nothing."""
        own, outside = self.lineage(holder)
        if name.startswith("__") or (name.startswith("_") and ("NamedTuple",) in outside):
            return "Python may provide it"
        if (*holder.name, name) in self._imported:
            return "the code imports it, so it may be generated or compiled"
        for base in outside:
            built_in = (
                getattr(builtins, _LIKE.get(base[-1], base[-1]), None) if holder.kind == "class" else None
            )
            if base[-1:] and base[-1] not in _ADDS_NOTHING and (built_in is None or hasattr(built_in, name)):
                return "it may be inherited from a base that is not the project's"
        return next((each.doubt for each in own if each.doubt), "")

    @cached_property
    def _imported(self) -> set[Name]:
        members = (member for module in self.modules.values() for member in module.members.values())
        targets = {member.target for member in members if member.kind == "import"}
        return {target[:size] for target in targets for size in range(2, len(target) + 1)}

    @cached_property
    def definitions(self) -> dict[str, list[Member]]:
        """All that the project defines, by the last step of its name."""
        found = defaultdict(list)
        for module in self.modules.values():
            for member in members_within(module):
                found[member.name[-1]].append(member)
        return dict(found)

    def names_in(self, holder: Member) -> Iterator[str]:
        yield from (name for each in self.lineage(holder)[0] for name in each.members)
        yield from (name[-1] for name in self.modules if name[:-1] == holder.name)

    def public_name(self, member: Member) -> Name:
        """The shortest name under which a package above it offers it."""
        inner = member.name[len(member.module) :]
        for size in range(1, len(member.module)):
            found = self.find((*member.module[:size], *inner))
            if found and found.member is member and not found.rest:
                return (*member.module[:size], *inner)
        return member.name

    def signature(self, member: Member) -> tuple[Member, Signature] | None:
        """What a call of it takes, and where that is written. None if the source does not tell."""
        if member.kind != "class":
            return (member, member.signature) if member.signature else None
        own, outside = self.lineage(member)
        is_closed = all(base[-1] in (*_ADDS_NOTHING, "object", "NamedTuple") for base in outside)
        is_decorated = any("metaclass" in each.doubt or "decorator" in each.doubt for each in own)
        for each in own:
            makers = [each.members[name] for name in ("__init__", "__new__") if name in each.members]
            if makers:
                signature = makers[0].signature
                # Which of several bases gives the constructor is not worked out.
                is_sure = each is member or all(len(other.bases) < 2 for other in own[: own.index(each)])
                if signature is None or not is_sure:
                    return None
                return makers[0], signature._replace(is_decorated=signature.is_decorated or is_decorated)
            if each.signature:
                inherited = (other.signature.parameters for other in reversed(own) if other.signature)
                fields = {name: default for table in inherited for name, default in table.items()}
                return each, Signature(fields, False, not is_closed, is_decorated)
        return None
