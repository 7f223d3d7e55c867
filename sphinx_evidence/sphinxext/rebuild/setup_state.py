"""What decides how every page is read: ``conf.py``, the modules that it imports, and the libraries."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Set
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sphinx.application import Sphinx

from sphinx_evidence.core.cache import digest_of, file_digest, libraries

_NOT_THE_PROJECT_S = tuple(
    f"{folder}{os.sep}" for folder in (Path(os.__file__).parent, Path(__file__).parents[2])
)


class SetupState(NamedTuple):
    values: str
    """A digest of what ``conf.py`` has worked out, perhaps from other files or from the environment."""
    files: dict[str, str | None]

    @staticmethod
    def of(app: Sphinx) -> SetupState:
        files = {str(Path(app.confdir, "conf.py")), *(file for _name, file in local_modules())}
        values = digest_of((sorted(_plain_values(app)), libraries()))
        return SetupState(values, {file: file_digest(file) for file in files})

    def differs_from(self, earlier: SetupState) -> bool:
        """Which modules are imported also depends on the command, so a new one is no change."""
        now = {file: self.files.get(file) or file_digest(file) for file in earlier.files}
        return (self.values, now) != earlier


def modules_of_hooks(app: Sphinx, setup: SetupState | None) -> Set[str]:
    """The files under the folder of ``conf.py`` that have been imported only since reading began."""
    return _modules_under(f"{app.confdir}{os.sep}", len(sys.modules)) - set(setup.files if setup else ())


@lru_cache(maxsize=1)
def _modules_under(folder: str, _count: int) -> frozenset[str]:
    """Every page asks, and the answer can change only with the count of modules."""
    return frozenset(file for _name, file in local_modules() if file.startswith(folder))


def local_modules() -> Iterator[tuple[str, str]]:
    """The name and file of each imported module that is not a library's, Python's or ours."""
    for name, module in list(sys.modules.items()):
        try:
            # A lazy or mocked module would act on an ordinary look-up.
            file = object.__getattribute__(module, "__dict__").get("__file__")
        except AttributeError:
            continue
        is_source = isinstance(file, str) and file.endswith(".py")
        if is_source and f"-packages{os.sep}" not in file and not file.startswith(_NOT_THE_PROJECT_S):
            yield name, os.path.abspath(file)  # noqa: PTH100


def _plain_values(app: Sphinx) -> Iterator[tuple[str, str]]:
    for name, value in app.config._raw_config.items():
        if name.startswith("__"):
            continue
        try:
            # The `repr` of any other object may hold its address.
            yield name, json.dumps(value, skipkeys=True, default=lambda _other: None)
        except (ValueError, RecursionError):
            continue
