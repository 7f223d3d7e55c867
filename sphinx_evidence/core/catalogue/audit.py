"""Rules about ordinary prose, and about saved reports of its audit."""

from sphinx_evidence.core.catalogue.rule import Rule, Severity


def _pattern(name: str, summary: str, fix: str) -> Rule:
    return Rule(name, Severity.WARNING, summary, fix)


PATTERNS: tuple[Rule, ...] = (
    _pattern(
        "fabricated-citation",
        "A reference is unknown to its registry or cannot exist, or its title, authors or year differ.",
        "Find the work itself and copy its reference, or remove the statement.",
    ),
    _pattern(
        "source-disagrees",
        "A passage of a source says something else than the statement.",
        "Read the passage, then correct the statement or say why the source is wrong.",
    ),
    _pattern(
        "statements-disagree",
        "Two statements differ only in a figure, a date, a version or a negation.",
        "Correct one of them, or say what sets the two cases apart.",
    ),
    _pattern(
        "unsourced-precision",
        "A figure about the world or about a measurement has no origin.",
        "Link to where the figure comes from, or say how it was measured.",
    ),
    _pattern(
        "confident-specifics",
        "An event is told with exact dates, amounts or names, and no source.",
        "Link to a record of the event.",
    ),
    _pattern(
        "wrong-association",
        "A source has the finding or the words, but ties them to another person or body.",
        "Name whom the source names.",
    ),
    _pattern(
        "temporal-confusion",
        'A statement rests on "now" with no date, has its events out of order, or cites a replaced work.',
        "Say as of which date or version this holds.",
    ),
    _pattern(
        "overgeneralisation",
        '"All", "never" or "always" is said of the outside world, or of more than the source covers.',
        "Name the cases that were checked.",
    ),
    _pattern(
        "missing-qualifier",
        "The source makes an exception, or sets a limit, that the statement drops.",
        "Add the source's exception or limit.",
    ),
    _pattern(
        "round-number",
        "A large round figure has no origin, or is not the figure that the source gives.",
        "Give the source's own figure, and link to it.",
    ),
    _pattern(
        "borrowed-authority",
        'A statement leans on a famous name, on "studies", or on a source whose stake it does not state.',
        "Link to the study or the words themselves, and say whose they are.",
    ),
    _pattern(
        "chain-of-quotes",
        "A figure is taken from a page that itself takes it from another.",
        "Follow the chain, and cite the first source.",
    ),
    _pattern(
        "paraphrased-cross-claim",
        "What another repository does is told without a link to a fixed revision.",
        "Link to the lines at a commit or a tag.",
    ),
    _pattern(
        "vendor-word-as-behaviour",
        "Documentation is cited for what happens at run time.",
        "Test the behaviour and cite the test, or say that it is only documented.",
    ),
    _pattern(
        "unrun-check",
        "A check is described as if it would pass, and has not been run.",
        "Run the check and give its result.",
    ),
    _pattern(
        "unsourced-comparison",
        "Something is called the most popular or the fastest, or much faster than a rival, with no source.",
        "Link to the survey or the benchmark, or drop the comparison.",
    ),
    _pattern(
        "high-stakes-unsourced",
        "A statement of the kind that a domain profile watches has no source.",
        "Link to the primary source.",
    ),
)
"""What the audit reports about a sentence, the gravest first."""

RULES: tuple[Rule, ...] = (
    *PATTERNS,
    Rule(
        "invalid-audit-comment",
        Severity.WARNING,
        "A comment that starts with `audit:` has an unknown order or rule.",
        "Write `audit: ignore`, `ignore-file`, `off` or `on`, then any rule ids, then `--` and a reason.",
    ),
    Rule(
        "page-not-audited",
        Severity.WARNING,
        "A file could not be read as prose, so nothing in it was audited.",
        "Save it as UTF-8 text of at most 5 MiB, or list it in `audit.exclude`.",
    ),
    Rule(
        "audit-unreadable",
        Severity.ERROR,
        "A saved audit report or a baseline is missing, is damaged, or comes from a newer release.",
        "Restore the file from version control, or write it again with `sphinx-evidence audit`.",
    ),
    Rule(
        "audit-outdated",
        Severity.INFO,
        "Sentences have changed since the saved report that a page shows.",
        "Run `sphinx-evidence audit` again with `--report`, and commit the report.",
    ),
)
