"""A page's translations, looked up by messages that hold no address."""

from __future__ import annotations

import gettext
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx import locale
from sphinx.environment import BuildEnvironment
from sphinx.util.i18n import docname_to_domain

from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.markup.marks import Mark, Marks

LINK_PREFIX = "https://translation.invalid/"
"""Put before the address of a translator's link, so that MyST and Sphinx do not try to resolve it."""


def messages_of(env: BuildEnvironment) -> dict[str, str]:
    """The translations that Sphinx will use for the page being read."""
    found: dict[str, str] = {}
    for folder in reversed(_folders(env)):
        with suppress(Exception):  # Sphinx too passes over a catalogue that is missing or damaged
            found |= vars(gettext.translation(_domain(env), folder, [env.config.language]))["_catalog"]
    return found


class Catalogue:
    def __init__(self, env: BuildEnvironment, messages: dict[str, str], marks: Marks) -> None:
        self._env, self._messages, self._marks = env, messages, marks

    def translation(self, message: str) -> str:
        """Empty if there is none. A message in the catalogue may still hold an address, even an old one."""
        reduced = self._marks.reduce(message)
        return self._messages.get(reduced) or self._messages.get(message) or self._marked.get(reduced, "")

    def offer(self, node: nodes.Element, message: str, translation: str) -> None:
        """Have Sphinx give the node this translation. It may replace the node's ``rawsource``."""

        def rewritten(mark: Mark) -> str:
            if not mark.words:
                return self._marks.placeholder(mark)
            if mark.role:
                return translation[mark.start : mark.end]
            return f'[{mark.words}]({LINK_PREFIX}{quote(mark.address)} "evidence")'

        parsed = self._marks.replace(translation, rewritten)
        if self._messages.get(message) != parsed:
            node.rawsource = digest_of(parsed)
            self._translator._catalog[node.rawsource] = parsed

    @cached_property
    def _marked(self) -> dict[str, str]:
        # The key of a plural form is no text.
        keys = (key for key in self._messages if isinstance(key, str) and "evidence" in key)
        return {self._marks.reduce(key): self._messages[key] for key in keys}

    @cached_property
    def _translator(self) -> Any:
        """Sphinx has no hook for finding a message, and reads this object's table directly."""
        return locale.init(_folders(self._env), self._env.config.language, _domain(self._env))[0]


def _folders(env: BuildEnvironment) -> list[Path]:
    return [Path(env.srcdir, folder) for folder in env.config.locale_dirs]


def _domain(env: BuildEnvironment) -> str:
    return docname_to_domain(env.docname, env.config.gettext_compact)
