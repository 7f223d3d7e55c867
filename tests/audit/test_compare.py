import pytest

from sphinx_evidence.features.audit.compare import compare
from sphinx_evidence.features.audit.judge import Judge, Scores
from tests.audit.support import passage

LIMIT = "The API allows 100 requests a minute."


def judged(statement, text, judge=None, **more):
    found = compare(statement, passage(text, **more), judge)
    return found.evidence.stance, [flag.rule for flag in found.flags if not flag.advice]


@pytest.mark.parametrize(
    ("statement", "text", "stance"),
    [
        (LIMIT, "The API allows 6,000 requests per hour.", "supports"),
        (f"According to Acme, t{LIMIT[1:]}", LIMIT, "supports"),
        (LIMIT, "The API allows 60 requests a minute.", "contradicts"),
        (LIMIT, "The API allows 100 requests a second.", "contradicts"),
        ("Acme was founded in 2012.", "Acme was founded in March 2014.", "contradicts"),
        ("The driver needs Python 3.9.", "The driver needs Python 3.11.", "contradicts"),
        ("The broker keeps message order.", "The broker does not keep message order.", "contradicts"),
        (LIMIT, "The API usually allows 100 requests a minute.", "leans"),
        (LIMIT, "It is a myth that the API allows 100 requests a minute.", "leans"),
        ("Acme acquired Bolt.", "Bolt acquired Acme.", "leans"),
        ("Acme acquired Bolt.", "Acme was acquired by Bolt.", "leans"),
        ("Latency fell from 9 ms to 5 ms today.", "Latency fell from 5 ms to 9 ms today.", "leans"),
        (
            "The Acme API allows 100 requests a minute.",
            "The Bolt API allows 60 requests a minute.",
            "undecided",
        ),
        (LIMIT, "The API allows 60 requests a minute, or 600 requests a minute with a key.", "undecided"),
        (LIMIT, "Invoices are sent each month.", "undecided"),
    ],
)
def test_words_and_figures_decide_only_plain_cases(statement, text, stance):
    assert judged(statement, text)[0] == stance


@pytest.mark.parametrize(
    ("statement", "text", "stance", "rule"),
    [
        ("The plan allows over 1000 seats.", "The plan allows 987 seats.", "contradicts", "round-number"),
        ("The plan allows 1000 seats.", "The plan allows 987 seats.", "leans", "round-number"),
        ("Backups are free.", "Backups are free, except in Asia.", "leans", "missing-qualifier"),
        (
            "The cache saves 40% of reads.",
            "The cache saves up to 40% of reads.",
            "leans",
            "missing-qualifier",
        ),
        ("All regions offer backups.", "Some regions offer backups.", "leans", "overgeneralisation"),
        (
            "Einstein said that premature optimisation is the root of evil.",
            "Knuth said that premature optimisation is the root of evil.",
            "contradicts",
            "wrong-association",
        ),
    ],
)
def test_patterns_against_a_source(statement, text, stance, rule):
    """
    @evidence docs/rules/audit.md#round-number A round figure above, and beside, the source's.
    @evidence docs/rules/audit.md#missing-qualifier A dropped exception and a dropped "up to".
    @evidence docs/rules/audit.md#overgeneralisation "All" against "some".
    @evidence docs/rules/audit.md#wrong-association The same words from another person.
    """
    assert judged(statement, text) == (stance, [rule])


def test_a_source_that_repeats_another_is_secondary():
    """@evidence docs/rules/audit.md#chain-of-quotes The passage names its own source."""
    found = compare("Some 70% of projects run late.", passage("According to Acme, 70% of projects run late."))
    assert (found.evidence.kind, [flag.rule for flag in found.flags]) == ("secondary", ["chain-of-quotes"])


def test_documentation_alone_is_no_proof_of_behaviour():
    """@evidence docs/rules/audit.md#vendor-word-as-behaviour A manual as proof of a guarantee."""
    said = "The broker never drops a message."
    found = compare(said, passage(said, "https://docs.acme.example/broker"))
    assert [flag.rule for flag in found.flags] == ["vendor-word-as-behaviour"]


def test_a_vendor_does_not_verify_its_own_boast():
    """@evidence docs/rules/audit.md#borrowed-authority A stake that is not stated."""
    boast = "Acme is faster than Bolt."
    assert judged(boast, boast, address="https://acme.example/why") == ("leans", ["borrowed-authority"])
    assert judged(boast, boast, address="https://lab.example/why") == ("supports", [])


def model(entailment, contradiction):
    return lambda text, statement: Scores(entailment, contradiction)


def test_a_model_reads_wording_but_never_overrules_a_figure_or_a_name():
    agrees, denies = Judge("m", model(1, 0), model(1, 0)), Judge("m", model(0, 1), model(0, 1))
    reworded = compare(
        LIMIT, passage("Each API client may send 100 calls a minute; 100 requests a minute."), agrees
    )
    assert (reworded.evidence.stance, reworded.evidence.judge) == ("supports", "m")
    assert judged(LIMIT, "Clients may send 60 requests a minute.", agrees)[0] == "undecided"
    assert judged(LIMIT, "Clients may send plenty.", agrees)[0] == "leans"
    assert judged("The disk of Acme is fast.", "The disk of Bolt is fast.", agrees)[0] == "leans"
    assert judged("Caching raises latency.", "Caching lowers latency.", denies)[0] == "contradicts"
    assert judged("Caching raises latency.", "Invoices are sent monthly.", denies)[0] == "undecided"


def test_the_second_model_must_agree():
    assert Judge("m", model(1, 0), model(0, 0)).stance("a", "b") == "leans"
    assert Judge("m", model(0, 1), model(0, 0.9)).stance("a", "b") == "undecided"
