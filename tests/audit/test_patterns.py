import pytest

from tests.audit.support import FIGURE, offline, warned

LINK = "([source](https://example.org/a))"
SIGNS = [
    ("fabricated-citation", "The method is in arXiv:2319.00001."),
    ("fabricated-citation", "The flaw is CVE-2091-12345."),
    ("unsourced-precision", FIGURE),
    ("unsourced-precision", "The cache cut page loads by 37.5%."),
    ("unsourced-precision", "Acme allows 100 requests a minute."),
    ("unsourced-precision", "Acme guarantees 99.99% uptime."),
    ("unsourced-precision", "The outage cost $4.35 million."),
    ("round-number", "More than 10,000 companies run it."),
    ("confident-specifics", "On 1 August 2012 a trading error at Acme was reported."),
    ("temporal-confusion", "At the time of writing, the driver has no pool."),
    ("temporal-confusion", "The latest version of Acme is 4.2."),
    ("temporal-confusion", "Acme currently supports three regions."),
    ("temporal-confusion", "It was written in 2019 and, two years later, in 2017, rewritten."),
    ("temporal-confusion", "The driver was released in 2031."),
    ("overgeneralisation", "All modern browsers have this feature."),
    ("borrowed-authority", "Studies show that reviews find most defects."),
    ("borrowed-authority", "As Dijkstra said, tests are never enough."),
    ("unrun-check", "The migration would pass if the index existed."),
    ("unrun-check", "The fix is likely correct, pending a run on staging."),
    ("unrun-check", "One could confirm with a packet capture."),
    ("unsourced-comparison", "Acme is the most popular broker."),
]


@pytest.mark.parametrize(("rule", "sentence"), SIGNS)
def test_each_sign_gives_its_rule_alone(rule, sentence):
    """
    @evidence docs/rules/audit.md#unsourced-precision Shares, changes, limits and amounts with no origin.
    @evidence docs/rules/audit.md#confident-specifics A dated event with a name.
    @evidence docs/rules/audit.md#temporal-confusion No date, the wrong order, and a past in the future.
    @evidence docs/rules/audit.md#unrun-check The three wordings.
    @evidence docs/rules/audit.md#unsourced-comparison A superlative.
    """
    assert warned(sentence) == [rule]


@pytest.mark.parametrize(
    "sentence",
    [
        f"{FIGURE[:-1]} {LINK}.",
        f"{FIGURE} It is in [the survey](https://example.org/a).",
        f"The [survey](https://example.org/a) found:\n\n- {FIGURE}",
        "About 43% of users leave ({claim}`churn`).",
        "For example, 43% of users may leave.",
        "The default timeout is 30 seconds.",
        "If 50% of users fail, an alert fires.",
        "We measured it on a laptop. It is 3x faster.",
        "As of May 2025, the latest version of Acme is 4.2.",
        "---\ndate: 2025-05-01\n---\nAt the time of writing, the driver has no pool.",
        "# Changelog\n\nStart-up is 40% faster.",
        "The job that is currently running keeps its lock.",
        "The function always returns a list.",
        "It [retries twice](https://example.org/a/b/blob/v1.2.0/x.py#L4).",
        "The docs say that it never drops a message. We tested that on staging.",
        "```{py:function} f()\nIt is 40% faster than `g`.\n```",
    ],
)
def test_sourced_supposed_and_reference_text_is_silent(sentence):
    assert warned(sentence) == []


@pytest.mark.parametrize(
    ("profile", "sentence"),
    [
        ("legal", "Article 17 gives a right to erasure."),
        ("legal", "Scraping is legal in Germany."),
        ("medical", "Take 400 mg every six hours."),
        ("medical", "A randomised trial saw no harm."),
        ("financial", "The reporting threshold is 600."),
        ("technical", "The parser is open to CVE-2021-44228."),
        ("technical", "`loop.run` was removed some time ago."),
        ("technical", "The driver requires Python 3.9."),
    ],
)
def test_a_profile_asks_for_a_source_for_what_hurts_most(profile, sentence):
    """@evidence docs/rules/audit.md#high-stakes-unsourced Only with the profile, and only without a link."""
    assert warned(sentence) == []
    assert warned(sentence, profiles=[profile]) == ["high-stakes-unsourced"]
    linked = offline(f"{sentence[:-1]} {LINK}.", profiles=[profile]).statements
    assert [(s.risk, s.flags) for s in linked] == [("high", [])]


@pytest.mark.parametrize(
    ("one", "other", "disagree"),
    [
        ("The free plan allows 5 seats.", "The free plan permits 10 seats.", True),
        ("Acme keeps deleted files for 30 days.", "Acme keeps deleted files for 2 weeks.", True),
        ("Acme supports nested transactions.", "Acme does not support nested transactions.", True),
        ("Acme keeps deleted files for 14 days.", "Acme keeps deleted files for 2 weeks.", False),
        ("The free plan allows 5 seats.", "The team plan allows 10 seats.", False),
        ("Deprecated in Acme Server v1.75.0.", "Deprecated in Acme Server v1.78.0.", False),
        ("It keeps deleted files for 30 days.", "It keeps deleted files for 2 weeks.", False),
        ("`a` keeps deleted files for 30 days.", "`b` keeps deleted files for 2 days.", False),
    ],
)
def test_statements_that_disagree_dispute_each_other(one, other, disagree):
    """@evidence docs/rules/audit.md#statements-disagree
    Figures and negation, but not two different subjects.
    """
    first, second = offline(f"{one}\n\n{other}").statements
    assert (first.rivals, second.rivals) == (([second], [first]) if disagree else ([], []))
    assert {first.rating, second.rating} == {"disputed" if disagree else "unverified"}


@pytest.mark.parametrize(
    ("format", "comment"),
    [
        ("markdown", "<!-- {} -->"),
        ("markdown", "% {}"),
        ("markdown", "{{/* {} */}}"),
        ("rst", ".. {}"),
        ("text", "{}"),
    ],
)
def test_comments_silence_a_block_a_rule_a_stretch_or_a_file(format, comment):
    def lines(*blocks):
        text = "\n\n".join(comment.format(b) if b.startswith("audit:") else b for b in blocks)
        return [s.place.line for s, flag in offline(text, format).flagged() if not flag.advice]

    assert lines("audit: ignore", f"- {FIGURE}\n- {FIGURE}", FIGURE) == [6]
    assert lines("audit: ignore unsourced-precision -- our own count", FIGURE, FIGURE) == [5]
    assert lines("audit: ignore round-number", FIGURE) == [3]
    assert lines("audit: off", FIGURE, FIGURE, "audit: on", FIGURE) == [9]
    assert lines(FIGURE, "audit: ignore-file") == []


def test_a_comment_in_a_paragraph_covers_that_paragraph():
    assert len(warned(f"{FIGURE} <!-- audit: ignore -->\n\n{FIGURE}")) == 1


@pytest.mark.parametrize(("format", "comment"), [("markdown", "<!-- {} -->"), ("rst", ".. {}")])
def test_a_mistyped_comment_is_reported(format, comment):
    """@evidence docs/rules/audit.md#invalid-audit-comment An unknown rule and an unknown order."""
    text = "\n\n".join(
        ["Words.", comment.format("audit: ignore round-numbers"), comment.format("audit: ignor")]
    )
    assert [(f.rule, f.line, f.fix) for f in offline(text, format).problems] == [
        ("invalid-audit-comment", 3, "did you mean `round-number`?"),
        ("invalid-audit-comment", 5, "did you mean `ignore`?"),
    ]


def test_silencing_a_finding_does_not_raise_the_rating():
    (statement,) = offline(
        "<!-- audit: ignore fabricated-citation -->\nIt is in arXiv:2319.00001."
    ).statements
    assert (statement.flags, statement.rating) == ([], "fabrication-risk")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The trial began in June 2023. We finished the trial in March 2023.", ["temporal-confusion"]),
        ("The trial began in June 2023. We finished the trial in July 2023.", []),
        ("The broker keeps logs for 3 days. So the broker stores logs for 9 days.", ["statements-disagree"]),
        ("The broker keeps logs for 2 days. So the broker stores logs for 48 hours.", []),
        ("The broker keeps logs for 3 days. If it is full, the broker keeps logs for 1 day.", []),
        ("PEP: 1\nTitle: A\nCreated: 05-Jan-2025\n\nAt the time of writing, the key is unused.", []),
    ],
)
def test_a_sentence_is_read_with_its_neighbour_and_its_pages_date(text, expected):
    assert [flag.rule for _, flag in offline(text, "rst").flagged()] == expected
