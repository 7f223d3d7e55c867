"""Rules about ordinary prose, and about saved reports of its audit."""

from sphinx_evidence.core.rules import Rule, Severity, declare

# fmt: off
PATTERNS = (
    Rule("fabricated-citation", Severity.WARNING,
         "A reference is unknown to its registry or cannot exist, or its title, authors or year differ.",
         "Find the work itself and copy its reference, or remove the statement."),
    Rule("source-disagrees", Severity.WARNING,
         "A passage of a source says something else than the statement.",
         "Read the passage, then correct the statement or say why the source is wrong."),
    Rule("statements-disagree", Severity.WARNING,
         "Two statements differ only in a figure, a date, a version or a negation.",
         "Correct one of them, or say what sets the two cases apart."),
    Rule("unsourced-precision", Severity.WARNING,
         "A figure about the world or about a measurement has no origin.",
         "Link to where the figure comes from, or say how it was measured."),
    Rule("confident-specifics", Severity.WARNING,
         "An event is told with exact dates, amounts or names, and no source.",
         "Link to a record of the event."),
    Rule("wrong-association", Severity.WARNING,
         "A source has the finding or the words, but ties them to another person or body.",
         "Name whom the source names."),
    Rule("temporal-confusion", Severity.WARNING,
         'A statement rests on "now" with no date, has its events out of order, or cites a replaced work.',
         "Say as of which date or version this holds."),
    Rule("overgeneralisation", Severity.WARNING,
         '"All" or "every" is said of the outside world, or of more than the source covers.',
         "Name the cases that were checked."),
    Rule("missing-qualifier", Severity.WARNING,
         "The source makes an exception, or sets a limit, that the statement drops.",
         "Add the source's exception or limit."),
    Rule("round-number", Severity.WARNING,
         "A large round figure has no origin, or is not the figure that the source gives.",
         "Give the source's own figure, and link to it."),
    Rule("borrowed-authority", Severity.WARNING,
         'A statement leans on a famous name, on "studies", or on a source whose stake it does not state.',
         "Link to the study or the words themselves, and say whose they are."),
    Rule("chain-of-quotes", Severity.WARNING,
         "A figure is taken from a page that itself takes it from another.",
         "Follow the chain, and cite the first source."),
    Rule("paraphrased-cross-claim", Severity.WARNING,
         "What another repository does is told without a link to a fixed revision.",
         "Link to the lines at a commit or a tag."),
    Rule("vendor-word-as-behaviour", Severity.WARNING,
         "Documentation is cited for what happens at run time.",
         "Test the behaviour and cite the test, or say that it is only documented."),
    Rule("unrun-check", Severity.WARNING,
         "A check is described as if it would pass, and has not been run.",
         "Run the check and give its result."),
    Rule("unsourced-comparison", Severity.WARNING,
         "Something is called the most popular or the fastest, or much faster than a rival, with no source.",
         "Link to the survey or the benchmark, or drop the comparison."),
    Rule("high-stakes-unsourced", Severity.WARNING,
         "A statement of the kind that a domain profile watches has no source.",
         "Link to the primary source."),
)
"""The patterns of unsupported writing, the most serious first."""

QUIET = frozenset((
    "temporal-confusion", "round-number", "confident-specifics", "overgeneralisation",
    "paraphrased-cross-claim", "vendor-word-as-behaviour", "unsourced-comparison",
    "unsourced-precision", "borrowed-authority", "statements-disagree", "unrun-check", "chain-of-quotes",
))
"""From wording alone, none has been wanted 4 times in 5 on text that it was not tuned on."""

IN_CODE = (
    Rule("code-disagrees", Severity.WARNING,
         "A page gives a default, or a least version of Python, that is not the one in the code.",
         "Correct the page or the code. `audit --code DIR --link` then keeps the two together."),
    Rule("name-gone", Severity.WARNING,
         "A page uses a name or a path that the code had when the line was written, and has no longer.",
         "Name what took its place, or remove the passage."),
)

declare(
    __name__,
    *IN_CODE,
    *PATTERNS,
    Rule("invalid-audit-comment", Severity.WARNING,
         "A comment that starts with `audit:` has an unknown order or rule.",
         "Write `audit: ignore`, `ignore-file`, `off` or `on`, then any rule ids, then `--` and a reason."),
    Rule("page-not-audited", Severity.WARNING,
         "A file could not be read as prose, so nothing in it was audited.",
         "Save it as UTF-8 text of at most 5 MiB, or list it in `audit.exclude`."),
    Rule("audit-unreadable", Severity.ERROR,
         "A saved audit report or a baseline is missing, is damaged, or comes from a newer release.",
         "Restore the file from version control, or write it again with `sphinx-evidence audit`."),
    Rule("audit-outdated", Severity.INFO,
         "Sentences have changed since the saved report that a page shows.",
         "Run `sphinx-evidence audit` again with `--report`, and commit the report."),
)
# fmt: on
