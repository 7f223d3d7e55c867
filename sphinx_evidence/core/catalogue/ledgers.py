"""Rules about claim ledgers."""

from sphinx_evidence.core.catalogue.rule import Rule, Severity

RULES: tuple[Rule, ...] = (
    Rule(
        "ledger-unreadable",
        Severity.ERROR,
        "A ledger or its draft cannot be opened, or the ledger is not JSON.",
        "Correct the path, or the syntax at the line given.",
    ),
    Rule(
        "ledger-field",
        Severity.ERROR,
        "A ledger's field is missing, blank, or has a value that the format does not allow.",
        "Give the field a value of the kind that the message names.",
    ),
    Rule(
        "ledger-activation",
        Severity.ERROR,
        "A ledger decides `activate` and has no claim, or `skip` and has some.",
        "Use `activate` with at least one claim, or `skip` with none.",
    ),
    Rule(
        "ledger-duplicate-id",
        Severity.ERROR,
        "Two claims in one ledger have the same id.",
        "Give each claim an id of its own.",
    ),
    Rule(
        "ledger-source",
        Severity.ERROR,
        "A source lacks its `url` or `accessed`, or a secondary one its `secondary_reason`.",
        "Add the field, or set the source's `kind` to `none`.",
    ),
    Rule(
        "ledger-overstated",
        Severity.ERROR,
        "A claim's disposition or confidence is more than its source allows.",
        "Find a primary source, or lower the disposition and the confidence.",
    ),
    Rule(
        "ledger-gap",
        Severity.ERROR,
        "A claim that is not `verified` does not state its gap.",
        "Say in `gap` what the source did not bear out.",
    ),
    Rule(
        "ledger-wording",
        Severity.ERROR,
        "A removed claim has a final wording, or a kept claim has none.",
        "Leave `final_wording` empty exactly when the claim is `removed`.",
    ),
    Rule(
        "ledger-undated",
        Severity.ERROR,
        "A kept, time-sensitive claim does not say “as of”, or its source has no `published` date.",
        "Date the wording with “as of”, and give the day on which the source was published.",
    ),
    Rule(
        "draft-lacks-wording",
        Severity.ERROR,
        "A kept claim's final wording is not in the draft.",
        "Put the checked wording in the draft, or check the new wording and record it in the ledger.",
    ),
    Rule(
        "draft-keeps-wording",
        Severity.ERROR,
        "The draft still has a removed claim, or the first wording of a narrowed or qualified one.",
        "Take the words out of the draft.",
    ),
    Rule(
        "draft-cites-outside",
        Severity.ERROR,
        "A ledger decides `skip`, and its draft cites a web address outside this repository.",
        "Decide `activate` and record the claims, or cite the project's own files.",
    ),
)
