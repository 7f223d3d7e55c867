"""The rules about the lock."""

from __future__ import annotations

from sphinx_evidence.core.rules import Rule, Severity, declare

# fmt: off
declare(
    __name__,
    Rule("invalid-lock", Severity.ERROR,
         "`evidence.lock` has a merge conflict, is damaged, or comes from a newer release.",
         "Restore the file from version control or delete the line, then run `sphinx-evidence verify`."),
    Rule("lock-outdated", Severity.WARNING,
         "`verify --check` found a status other than the one in `evidence.lock`.",
         "Run `sphinx-evidence verify`, review the change to `evidence.lock` and commit it."),
)
# fmt: on
