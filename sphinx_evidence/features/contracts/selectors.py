"""Whether a pytest selector names a test in a Python file. The file is parsed, never imported."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.code.codebase import Missing
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.tests import find_test
from sphinx_evidence.code.tests.model import MayBeInherited, NotOneTest
from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence.files import ProjectFiles


class PythonTests:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._codebases = [ProjectFiles.of_work_tree(Config(root)).code for root in roots]

    def problem(self, path: Path, selector: str) -> tuple[str, str | None] | None:
        """A message and a fix, or None. The file is under one of the roots."""
        code = next(code for code in self._codebases if path.is_relative_to(code.root))
        try:
            find_test(code, path, selector.strip())
        except (NotOneTest, MayBeInherited):  # pytest may well run it, which is all that a record needs
            return None
        except Missing as error:
            return f"`{path.name}` has no test `{selector}`", error.fix or None
        except Unknown as error:
            return f"`{selector}` is not a test in `{path.name}`: {error}", error.fix or None
        return None
