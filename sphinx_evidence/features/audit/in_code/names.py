"""Dotted names and their parameters, against the project's Python packages."""

from __future__ import annotations

import builtins
import keyword
import re
import sys
from collections.abc import Iterator, Set

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.api import CALL, Member, Signature
from sphinx_evidence.code.languages.python.defaults import Default
from sphinx_evidence.code.languages.python.packages import Found, best_of
from sphinx_evidence.core.suggest import CLOSE, did_you_mean, nearest
from sphinx_evidence.features.audit.in_code.agreement import compared, outcome_of
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.mentions import is_distinct
from sphinx_evidence.features.audit.in_code.stated import Stated
from sphinx_evidence.features.audit.in_code.subjects import Entry
from sphinx_evidence.features.audit.in_code.uses import NameUse, Outcome, Parameter, WordUse

_ENDS_A_FILE = re.compile(
    r"py[a-z]?|toml|ya?ml|json|cfg|conf|ini|txt|md|rst|log|db|sqlite3?|lock|env|sh|exe|js|css|html|xml|csv|pid|sock"
    r"|service|zip|tar|png|svg|pth|so|org|com|io|net|dev|readthedocs|github"
)
_SURE = ("import", "imported", "role", "directive", "docstring")


def check_name(
    use: NameUse, code: CodeIndex, defined: Set[str], declared: Set[str]
) -> Iterator[Outcome | WordUse]:
    """A name that leads nowhere is handed on as a word.

    ``defined`` is what the page's examples define, and ``declared`` what the manual's directives do.
    """
    found, is_sure = _looked_up(use, code)
    if found is None:
        word = use.steps[-1]
        is_bare = len(use.steps) == 1 or use.steps[0] in ("self", "settings", "config")
        if is_bare and use.origin in ("role", "font", "directive") and is_distinct(word):
            yield WordUse(use.site, word, use.group)
        elif _is_surely_a_member(use):
            yield WordUse(use.site, word, is_member=True)
        return
    if found.rest:
        if use.origin == "role" and found.rest[0] in declared:
            found = found._replace(doubt="a directive of the manual declares it")
        if len(found.rest) <= use.written or found.doubt:
            outcome = _not_found(use, found, code, is_sure and found.rest[0] not in defined)
            if outcome.status != "wrong" and use.written and _is_surely_a_member(use):
                yield WordUse(use.site, use.steps[-1], is_member=True)
            yield outcome
        return
    if use.origin != "docstring" and use.written:
        yield Outcome(use.site, "name", _spelt(found.member.name), "holds")
    if use.parameters and not found.is_instance:
        yield from _check_parameters(use, found.member, code, is_sure)


def _is_surely_a_member(use: NameUse) -> bool:
    """In code font, a dotted name may as well be a key."""
    is_attribute = use.origin in ("unbound", "earlier", "imported") and len(use.steps) > 1
    return use.origin == "role" or (is_attribute and is_distinct(use.steps[-1]))


def _spelt(name: Name) -> str:
    return ".".join(step for step in name if step != CALL)


def _looked_up(use: NameUse, code: CodeIndex) -> tuple[Found | None, bool]:
    """What the name leads to, if it is the project's, and whether it can mean nothing else."""
    packages, steps = code.packages, use.steps
    if use.origin in ("import", "imported", "earlier", "docstring"):
        return packages.find(steps), use.origin != "earlier"
    scopes = [found for found in map(packages.find, use.scopes) if found and not found.rest]
    if len(steps) > 1 and steps[0] in sys.stdlib_module_names and not packages.find(steps[:1]):
        scopes = [scope for scope in scopes if not packages.follow(scope, steps[:2]).rest]
    inside = [packages.follow(scope, steps) for scope in scopes]
    ways = [found for found in inside if len(found.rest) < len(steps)]
    if whole := packages.find(steps) if len(steps) > 1 or use.origin == "directive" else None:
        ways.append(whole)
    if use.origin == "directive":
        classes = [each for each in packages.definitions.get(steps[0], ()) if each.kind == "class"]
        if not (ways or use.scopes) and len(steps) > 1 and len(classes) == 1:
            return packages.follow(Found(classes[0]), steps[1:]), True
        is_lost = len(scopes) < len(use.scopes) and not ways  # the directive around it is reported
        is_lost |= not ways and len(steps) > 1  # autodoc imports such a name as it stands
        return (best_of(ways or inside[:1]) if (ways or inside) and not is_lost else None), True
    is_sure = bool(ways) and use.origin == "role"
    # `kiln.fire` may be a method of an object that is called as its class is.
    namesakes = packages.definitions.get(steps[0], []) + packages.definitions.get(
        steps[0].title(), []
    ) * bool(whole)
    if not hasattr(builtins, steps[0]) and (len(steps) > 1 or use.parameters):
        owners = [each for each in namesakes if each.kind == "class" or _is_own_function(each, steps)]
        ways += (packages.follow(Found(owner), steps[1:]) for owner in owners)
        if len(owners) > 1 and use.parameters:
            return None, False
    if whole and use.origin != "role":
        is_sure = (
            whole.member.file.stem == "__init__"
            or len(whole.member.name) > 1
            or steps[0] == code.manifest.name
        )
    return (best_of(ways) if ways else None), is_sure


def _is_own_function(member: Member, steps: Name) -> bool:
    return (
        member.kind == "function"
        and member.name[:-1] == member.module
        and len(steps) == 1
        and is_distinct(steps[0])
    )


def _not_found(use: NameUse, found: Found, code: CodeIndex, is_sure: bool) -> Outcome:
    holder, step = found.member, found.rest[0]
    name = _spelt((*holder.name, step))
    if doubt := found.doubt or _doubt(use, found, code):
        return Outcome(use.site, "name", name, "unsettled", doubt)
    owner = _spelt(code.packages.public_name(holder))
    message = f"`{owner}` has no `{step}` ({code.shown(holder.file, holder.line)})"
    is_loose = use.site.is_loose and use.origin not in ("role", "import", "imported")
    # What no code has at all cannot belong to another object of the project either.
    is_wrong = (is_sure or (step not in code.words and is_distinct(step))) and not is_loose
    return Outcome(
        use.site, "name", name, "wrong" if is_wrong else "absent", message, _correction(found, code)
    )


def _doubt(use: NameUse, found: Found, code: CodeIndex) -> str:
    """Why a name that its module or class does not have may be right even so."""
    holder, step = found.member, found.rest[0]
    lineage = code.packages.lineage(holder)[0]
    if step in code.stored:
        return "other code sets an attribute of that name"
    if any(f"{each.name[-1]}.*" in code.stored for each in lineage):
        return "other code adds to its class at run time"
    if holder.file.stem == "__init__" and code.is_made_locally(holder.file.parent / f"{step}.py"):
        return "git ignores a module of that name, so it is generated or local"
    if len(step) == 1:
        return "a single letter may stand for any name"
    if any("__getattr__" in each.members for each in lineage) and step in code.quoted:
        return "`__getattr__` may make it"
    files = [each.file for each in lineage] if holder.kind == "class" else [holder.file]
    if any(step in code.facts[file].quoted for file in files if file in code.facts):
        return "its file has that name as a string"
    if holder.kind == "class":
        heirs = (code.packages.find(each.name[:-1]) for each in code.packages.definitions.get(step, ()))
        if use.origin != "directive" and any(
            heir and holder in code.packages.lineage(heir.member)[0] for heir in heirs
        ):
            return "only a subclass has it"
    if use.origin not in _SURE:
        written = ".".join(use.steps[: len(use.steps) - len(found.rest) + 1])
        if _ENDS_A_FILE.fullmatch(use.steps[-1]) or _ENDS_A_FILE.fullmatch(step):
            return "it may be a file or a host"
        if (
            step in code.quoted
            or written in code.manifest.text
            or any(written in each for each in code.quoted)
        ):
            return "the code has it as a string, so it may be a key or a group"
    return ""


def _correction(found: Found, code: CodeIndex) -> str | None:
    """The same name in another place, or else the nearest one in this place."""
    holder, step, packages = found.member, found.rest[0], code.packages
    moved = [
        each
        for each in packages.definitions.get(step, ())
        if each.name[:-1] == each.module or each.kind == "module"
    ]
    if holder.kind == "module" and len(moved) == 1:
        return f"did you mean `{_spelt(packages.public_name(moved[0]))}`?"
    names = sorted(name for name in packages.names_in(holder) if name.startswith("_") <= step.startswith("_"))
    near = nearest(step, names, 70)
    return f"did you mean `{_spelt((*packages.public_name(holder), near))}`?" if near else None


def _check_parameters(use: NameUse, member: Member, code: CodeIndex, is_sure: bool) -> Iterator[Outcome]:
    name, known = _spelt(member.name[len(member.module) :]), code.packages.signature(member)
    if known is None:
        yield Outcome(use.site, "signature", name, "unsettled", "the source does not show its parameters")
        return
    function, signature = known
    unknown = [
        each for each in use.parameters if each.name not in signature.parameters and each.name != "self"
    ]
    if not unknown:
        yield Outcome(use.site, "signature", name, "holds")
    given = {each.name for each in use.parameters}
    spare = sorted(set(signature.parameters) - given - {"self", "cls"})
    for each in unknown:
        doubt = _may_accept(use, each, member, signature, code, is_sure)
        if doubt and not _is_renamed(use, each.name, spare, function, code):
            yield Outcome(each.site, "signature", f"{name}({each.name})", "unsettled", doubt)
            continue
        message = f"`{name}` has no parameter `{each.name}` ({code.shown(function.file, function.line)})"
        fix = did_you_mean(each.name, spare)
        if not fix and len(spare) == len(unknown) == 1 and use.origin in ("docstring", "directive"):
            fix = f"did you mean `{spare[0]}`?"
        yield Outcome(
            each.site, "signature", f"{name}({each.name})", "wrong", message, fix, "parameter-unknown"
        )
    for each in use.parameters:
        if each.default and each.name in signature.parameters and (is_sure or use.origin == "font"):
            yield _check_default(each, function, signature, code)


def _is_renamed(use: NameUse, name: str, spare: list[str], function: Member, code: CodeIndex) -> bool:
    """Whether the docs leave out a parameter of nearly that name, and no code could read theirs."""
    if use.origin not in ("docstring", "directive") or name in code.facts[function.file].quoted:
        return False
    near = nearest(name, spare, CLOSE) or ""
    return bool(near) and (f"{name}s" == near or name == f"{near}s" or name not in code.words)


def _may_accept(
    use: NameUse, parameter: Parameter, member: Member, signature: Signature, code: CodeIndex, is_sure: bool
) -> str:
    """Why a parameter that the signature lacks may be right even so."""
    is_described = use.origin in ("docstring", "directive")
    if signature.takes_more_keywords:
        return "`**kwargs` may take it"
    if signature.takes_more_positions and is_described and not parameter.default:
        return "`*args` may take it"
    if use.origin == "directive" and keyword.iskeyword(parameter.name):
        return "a keyword can only describe the argument"
    if use.origin == "directive" and any(parameter.name in base for base in member.bases):
        return "the brackets may give a base class"
    if signature.is_decorated:
        return "a decorator may change the parameters"
    if (
        member.kind == "class"
        and use.origin == "docstring"
        and parameter.name in code.packages.names_in(member)
    ):
        return "the class has an attribute of that name"
    if not is_sure and (use.site.is_loose or not nearest(parameter.name, signature.parameters)):
        return "the page may mean something else of that name"
    return ""


def _check_default(parameter: Parameter, function: Member, signature: Signature, code: CodeIndex) -> Outcome:
    site, expression = parameter.site, signature.parameters[parameter.name]
    name = (*function.name[len(function.module) :], parameter.name)
    entry = Entry(parameter.name, (), site.place.line)
    stated = Stated(entry, parameter.default, site.text, 0, site.place, None, parameter.unit)
    value = expression.value if expression else None
    pair = compared(stated, Default(function.file, name, function.line, None, "parameter", expression, value))
    has = (
        f"the code has `{expression.text}`, which may stand for it"
        if expression
        else "the code gives it no default"
    )
    return outcome_of(site, parameter.name, pair or has, code.root)
