"""Checking an address that names something in code or data: its value, its pin, or a quote inside it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Definition, Unknown, Value, dotted
from sphinx_evidence.code.spelling import in_address, is_written, shown
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.sources.examine import examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.model import Check, CodeFact, Quote, Status, Weakness
from sphinx_evidence.sources.publishing import IS_IGNORED, Exposure

_SNIPPET_LINES = 20
_LONGEST_LINE = 200


def check_code(
    code: Codebase,
    path: Path,
    address: CodeAddress,
    quote: Quote,
    own_lines: Callable[[Path], Iterable[tuple[int, int]]],
    exposure: Exposure = Exposure.CITED,
) -> Check:
    """A bare name is only found here. ``claims.values`` then sets the statement against its value."""
    fact = CodeFact(
        "pin" if address.pin is not None else "name", dotted(address.name), shown_path(path, code.root)
    )
    try:
        definition = code.find(path, address.name)
        fact = replace(described(code, definition, fact.kind), is_private=exposure is Exposure.TYPED)
        if exposure is Exposure.CODE:
            fact = replace(fact, snippet=snippet_of(code, definition))
        check = _by_address(definition, address, fact, has_excerpt=bool(quote.excerpt))
        if quote.excerpt and check.found:
            return _inside(code, definition, quote, check, own_lines(definition.file))
        return check
    except Unknown as error:
        is_missing = isinstance(error, Missing)
        lead = (
            f"cannot find `{address.bare}`" if is_missing else f"cannot work out `{fact.name}` ({fact.where})"
        )
        rule = "name-missing" if is_missing else "value-unknown"
        if exposure is Exposure.TYPED:  # a parser's message, or the nearest name, may quote the file
            return failed(fact, rule, f"{lead}: the cause is not shown, since {IS_IGNORED}")
        return failed(fact, rule, f"{lead}: {error}", error.fix)


def described(code: Codebase, definition: Definition, kind: str) -> CodeFact:
    file = shown_path(definition.file, code.root)
    return CodeFact(kind, dotted(definition.name), file, definition.first, definition.last)


def snippet_of(code: Codebase, definition: Definition) -> str:
    """The start of a declaration, for a page."""
    lines = [line[:_LONGEST_LINE] for line in code.declaration(definition).split("\n")]
    return "\n".join(lines[:_SNIPPET_LINES]) + ("\n…" if len(lines) > _SNIPPET_LINES else "")


def value_text(fact: CodeFact) -> str:
    """The whole value, in the words of its file's language."""
    assert fact.value
    return shown(fact.value.data, python=fact.file.lower().endswith((".py", ".pyi")))


def is_flat(value: Value) -> bool:
    """Whether it is one value or a list of such. A table holds other settings than the one that is meant."""
    items = value.data if isinstance(value.data, list | tuple | set | frozenset) else [value.data]
    return all(Value(item).is_single for item in items)


def failed(fact: CodeFact, rule: str, message: str, fix: str = "") -> Check:
    return Check(Status.CHANGED, message, fix=fix, code=replace(fact, rule=rule))


def _by_address(definition: Definition, address: CodeAddress, fact: CodeFact, *, has_excerpt: bool) -> Check:
    if address.pin is not None:
        fact = replace(fact, pin=definition.pin)
        if fact.pin == address.pin:
            return Check(Status.MATCHED, code=fact)
        news = "has changed since it was pinned" if address.pin else "has no pin yet"
        fix = f"Read it; if the statement holds, write `{address.bare}@{fact.pin}`."
        if fact.is_private:  # a short secret can be guessed from its pin
            fact, fix = (
                replace(fact, pin=""),
                "Read it; if the statement holds, `sphinx-evidence cite` gives the pin.",
            )
        return failed(fact, "code-changed", f"`{fact.name}` {news} ({fact.where})", fix)
    if address.value is None and has_excerpt:
        return Check(Status.MATCHED, code=replace(fact, kind="quote"))
    if address.value is None and definition.kind != "value":
        return _exists(definition, address, fact)
    value = _value(definition, address)
    fact = replace(fact, value=value)
    is_cited = value.is_single or (address.value is not None and is_flat(value))
    if is_cited and not fact.is_private:
        fact = replace(fact, shown=value_text(fact))
    if address.value is None:
        return _exists(definition, address, fact)
    fact = replace(fact, kind="value")
    if is_written(address.value, value.data):
        return Check(Status.MATCHED, code=replace(fact, shown=fact.shown or address.value))
    fix = (
        f"If the statement still holds, write `{address.bare}={in_address(value.data)}`."
        if fact.shown
        else ""
    )
    return failed(fact, "value-changed", f"this says {address.value}, but {fact.now}", fix)


def _value(definition: Definition, address: CodeAddress) -> Value:
    try:
        return definition.value()
    except Unknown as error:
        raise Unknown(str(error), _pin_advice(definition, address) or error.fix) from None


def _pin_advice(definition: Definition, address: CodeAddress) -> str:
    try:
        return f"To be told when it changes, pin it: `{address.bare}@{definition.pin}`."
    except Unknown:
        return ""


def _exists(definition: Definition, address: CodeAddress, fact: CodeFact) -> Check:
    advice = (
        "" if fact.is_private or (fact.value and fact.value.is_single) else _pin_advice(definition, address)
    )
    return Check(Status.MATCHED, weakness=Weakness.EXISTS, fix=advice, code=fact)


def _inside(
    code: Codebase, definition: Definition, quote: Quote, found: Check, own: Iterable[tuple[int, int]]
) -> Check:
    assert found.code
    above = definition.first - 1
    lines = tuple((first - above, last and last - above) for first, last in own if first > above)
    text = "\n".join(code.lines(definition)).encode(errors="replace")
    document = extract(Content(text, definition.file.name, is_file=True, own_lines=lines), len(text))
    check = examine(document, replace(quote, address="", locator="")).as_check()
    if check.status is Status.NOT_FOUND:
        check = replace(check, status=Status.CHANGED, reason=f"the quote is not in it ({found.code.where})")
    where = tuple(line + above for line in check.lines)
    return replace(check, locator_checked=True, lines=where, code=found.code)
