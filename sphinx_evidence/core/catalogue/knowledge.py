"""Rules about knowledge bases. A build reports the warnings among them as notes, unless they are set."""

from sphinx_evidence.core.catalogue.rule import Rule, Severity

RULES: tuple[Rule, ...] = (
    Rule(
        "kb-missing",
        Severity.ERROR,
        "The base that `knowledge-base` names is not there, is outside the project, or is half changed.",
        "Correct the path; after an interrupted command, run `sphinx-evidence kb maintain`.",
    ),
    Rule(
        "kb-broken-file",
        Severity.ERROR,
        "A component's file cannot be read. The rest of the base still loads.",
        "Start the file with YAML front matter that gives its `code` and `title`.",
    ),
    Rule(
        "kb-duplicate-code",
        Severity.ERROR,
        "Two files have the same code.",
        "Run `sphinx-evidence kb maintain --fix`, which gives the later one a new code.",
    ),
    Rule(
        "kb-broken-reference",
        Severity.ERROR,
        "A component names a code that no component has.",
        "Correct the code, or remove the reference.",
    ),
    Rule(
        "kb-source-required",
        Severity.ERROR,
        "A component whose sourcing level is strict has no source.",
        "Add a source with its `url`, or record the statement as a claim.",
    ),
    Rule(
        "kb-duplicate",
        Severity.ERROR,
        "`kb add` was given a component that the base already has.",
        "Edit the existing component, or use `--force`.",
    ),
    Rule(
        "kb-proposal",
        Severity.ERROR,
        "A proposal has a field, link or quote that cannot be applied.",
        "Correct the entry, or set its `skip` to true.",
    ),
    Rule(
        "kb-index",
        Severity.WARNING,
        "An index, count or counter does not agree with the files.",
        "Run `sphinx-evidence kb maintain --fix`.",
    ),
    Rule(
        "kb-field",
        Severity.WARNING,
        "A field of a component's front matter is missing, or has a value that the layout does not know.",
        "Correct the field.",
    ),
    Rule(
        "kb-source-missing",
        Severity.WARNING,
        "A component whose sourcing level is moderate has no source.",
        "Add a source with its `url`.",
    ),
    Rule(
        "kb-one-sided",
        Severity.WARNING,
        "A relation is written on only one of its two files.",
        "Run `sphinx-evidence kb connect` with the two codes, or remove the link.",
    ),
    Rule(
        "kb-unsourced",
        Severity.INFO,
        "A component whose sourcing level is relaxed has no source.",
        "Add a source if there is one.",
    ),
    Rule(
        "kb-connections",
        Severity.INFO,
        "A map under `connections/` is missing or out of date.",
        "Run `sphinx-evidence kb maintain --fix`.",
    ),
    Rule(
        "kb-orphan",
        Severity.INFO,
        "No link leads to or from a component.",
        "`sphinx-evidence kb connect CODE` suggests some.",
    ),
    Rule(
        "kb-stale",
        Severity.INFO,
        "An active or proposed component was last updated longer ago than `stale_threshold_days`.",
        "Review it, then set `updated` or change its `status`.",
    ),
    Rule(
        "kb-blank",
        Severity.INFO,
        "A component has a marked blank, such as a key result with no number.",
        "Replace `[TBD: …]` with the value.",
    ),
)
