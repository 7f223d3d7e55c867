"""Translation of the words that readers see. Findings, which authors see, stay in English."""

from __future__ import annotations

import gettext
import hashlib
import io
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

DOMAIN = "sphinx_evidence"
_SHIPPED = Path(__file__).parent.parent / "locale"
_catalogue = gettext.NullTranslations()
_texts: list[bytes] = []


def use_language(language: str, folders: Iterable[Path] = ()) -> None:
    """Take words from ``LANGUAGE/LC_MESSAGES/sphinx_evidence.po`` in ``folders``, then from our own."""
    global _catalogue
    _catalogue = gettext.NullTranslations()
    _texts.clear()
    _constant.cache_clear()
    language = language.replace("-", "_")
    for folder in (*folders, _SHIPPED):
        for name in dict.fromkeys((language, language.partition("_")[0])):
            path = folder / name / "LC_MESSAGES" / f"{DOMAIN}.po"
            if path.is_file():
                _texts.append(path.read_bytes())
                _catalogue.add_fallback(_compile(_texts[-1]))


def edition() -> str:
    """Changes whenever the words in use do."""
    return hashlib.sha256(b"\0".join(_texts)).hexdigest()


def _compile(text: bytes) -> gettext.GNUTranslations:
    from babel.messages import mofile, pofile

    catalogue = pofile.read_po(io.BytesIO(text.removeprefix(b"\xef\xbb\xbf")))
    compiled = io.BytesIO()
    mofile.write_mo(compiled, catalogue)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str, **values: object) -> str:
    return _fill(_catalogue.gettext(message), message, values) if values else _constant(message)


@cache
def _constant(message: str) -> str:
    """A ``{name}`` that is given no value stays, for ``blocks.filled``."""
    names = {name: f"{{{name}}}" for name in re.findall(r"\{(\w+)\}", message)}
    return _fill(_catalogue.gettext(message), message, {**names})


def ngettext(singular: str, plural: str, n: int, **values: object) -> str:
    original = singular if n == 1 else plural
    return _fill(_catalogue.ngettext(singular, plural, n), original, {"n": n, **values})


def _fill(translation: str, original: str, values: dict[str, object]) -> str:
    try:
        return translation.format(**values)
    except (KeyError, IndexError, ValueError, AttributeError):  # a slip in a translation's braces
        return original.format(**values)
