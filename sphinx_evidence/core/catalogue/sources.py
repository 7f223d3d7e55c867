"""Rules about quotes, their sources and the lock file."""

from sphinx_evidence.core.catalogue.rule import Rule, Severity

RULES: tuple[Rule, ...] = (
    Rule(
        "quote-changed",
        Severity.WARNING,
        "A quote is no longer in its source, or a quoted file in the project is missing.",
        "Read what the source says now, then update the excerpt and whatever rests on it.",
    ),
    Rule(
        "quote-not-found",
        Severity.WARNING,
        "The source was read, and the quote has never been found in it.",
        "Copy the exact words from the source; `sphinx-evidence cite` finds them.",
    ),
    Rule(
        "quote-moved",
        Severity.INFO,
        "A quote is in its source, but outside its locator.",
        "Correct the locator, or run `sphinx-evidence verify --fix`.",
    ),
    Rule(
        "quote-unchecked",
        Severity.INFO,
        "A quote has not been looked for in its source.",
        "Run `sphinx-evidence verify` and commit `evidence.lock`.",
    ),
    Rule(
        "quote-stale",
        Severity.INFO,
        "A quote was last matched longer ago than `max-age-days`.",
        "Run `sphinx-evidence verify` and commit `evidence.lock`.",
    ),
    Rule(
        "source-unreachable",
        Severity.INFO,
        "A source could not be read, which says nothing about its quotes.",
        "Try again later, correct the address, or name an archived copy.",
    ),
    Rule(
        "invalid-lock",
        Severity.ERROR,
        "`evidence.lock` has a merge conflict, is damaged, or comes from a newer release.",
        "Restore the file from version control or delete the line, then run `sphinx-evidence verify`.",
    ),
    Rule(
        "lock-outdated",
        Severity.WARNING,
        "`verify --check` found a status other than the one in `evidence.lock`.",
        "Run `sphinx-evidence verify`, review the change to `evidence.lock` and commit it.",
    ),
)
