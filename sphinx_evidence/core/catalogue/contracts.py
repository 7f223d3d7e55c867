"""Rules about external contracts."""

from sphinx_evidence.core.catalogue.rule import Rule, Severity

RULES: tuple[Rule, ...] = (
    Rule(
        "contract-syntax",
        Severity.ERROR,
        "A record has a line that is not `key: value`, a field twice, or a fence that is never closed.",
        "Write each field once, on one line.",
    ),
    Rule(
        "contract-field",
        Severity.ERROR,
        "A record lacks a required field, has an unknown one, or has a value that is not allowed.",
        "Give `source`, `version`, `evidence`, `verified` and `purpose`, each in at most 200 characters.",
    ),
    Rule(
        "contract-reverify",
        Severity.ERROR,
        "An empirical record has no `reverify`, or it names a file or Python test that does not exist.",
        "Name the test or script that checks the behaviour again, as `path` or `path::test`.",
    ),
    Rule(
        "contract-unreadable",
        Severity.ERROR,
        "A file that could hold a record cannot be read.",
        "Make the file readable, or leave it out with `.gitignore` or `skip-contracts`.",
    ),
    Rule(
        "contract-stale",
        Severity.INFO,
        "A record was verified longer ago than `contract-max-age-days`.",
        "Check the behaviour against its source again, then update `verified` and `version`.",
    ),
)
