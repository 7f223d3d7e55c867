"""Where a warning ends. Each case sets text that warns beside text, much like it, that does not."""

from unittest.mock import Mock

import pytest

from sphinx_evidence.features.audit import phrases
from tests.audit.support import FIGURE, LOUD, offline, warned

STALE = "At the time of writing, the driver has no pool."
SPEED = "The new parser is 3x faster than the old one."


def advised(text, **more):
    return [flag.rule for _, flag in offline(text, **more).flagged() if flag.advice]


def cases(rule, **pairs):
    return [pytest.param(rule, *pair, id=name) for name, pair in pairs.items()]


WEAKENED = [
    *cases(
        "temporal-confusion",
        lasting_ability=("Acme currently only supports TLS.", "Acme currently supports TLS."),
        own_product=(
            "Acme does not currently support hooks.",
            "Acme starts fast. " * 4 + "Acme does not currently support hooks.",
        ),
        past_release=("The latest version is 4.2.", "Back then it was the latest version (4.2)."),
        least_release=("It needs the latest version (4.2).", "It needs the latest version (4.2 or later)."),
        step_of_a_lesson=("As of now, hooks are unsupported.", "As of now, the list holds one item."),
        own_beta=("Hooks are currently the only way in.", "Hooks are currently in beta."),
        versioned=(STALE, "The driver (version 3.2 at the time of writing) has no pool."),
        condition=("The latest version is 4.2.", "It runs on 4.1 if the latest version is 4.2."),
        writing_data=(STALE, "The log writes the clock as it was at the time of writing."),
        quoted_aside=(STALE, 'The sign read "closed as of today" in red.'),
        own_result=(
            "The parser is currently 3x slower than Acme.",
            "# Results\n\nThe parser is currently 3x slower than Acme ([run](https://example.org/r)).",
        ),
    ),
    *cases(
        "unsourced-precision",
        method_on_the_page=(SPEED, f"The test setup is one laptop.\n\n{SPEED}"),
        own_measurement=(SPEED, f"Our measurements agree. {SPEED}"),
        quotation=(SPEED, f'"{SPEED}"'),
        quoted_figure=(SPEED, 'The box says "runs 3x faster than before" in gold.'),
        said_to_the_reader=("Acme cuts your bill by up to 40%.", "Your build is 40% faster."),
        arithmetic=("Packing gives 4x fewer reads.", "This leads to 4x fewer reads."),
        worked_out=("Packing gives 4x fewer reads.", "Packing works out to 4x fewer reads."),
        bound=("A remote read is 2x slower.", "In the worst case a remote read is 2x slower."),
        symptom=("A query runs 10x slower than Acme.", "A query runs 10x slower than usual."),
        setting=("Acme allows 50 calls per second.", "With this setting Acme allows 50 calls per second."),
        list_of_options=("- Packing gives a big 4x gain over Acme", "- `GAIN_HIGH` 4x gain"),
        plan=("The cache makes search 10x faster.", "We'll make search 10x faster."),
        allowance=("Acme charges $25 per month.", "Acme pays an allowance of $25 per month."),
        own_funding=("Acme raised $1.2 million.", "# About us\n\nAcme raised $1.2 million."),
        voting_rule=(
            "Two in 3 developers skip reviews.",
            "A vote will be closed after 2 in 3 members agree.",
        ),
    ),
    *cases(
        "round-number",
        threshold=("The outage cost over $10,000.", "A course that costs over $10,000 is rare."),
        guideline=("More than 200 packages use it.", "A trial on more than 200 packages is recommended."),
    ),
    *cases(
        "confident-specifics",
        own_history=("Acme was founded by Bolt in 2011.", "# Our story\n\nAcme was founded by Bolt in 2011."),
        authorship=("The format was banned by Acme in 2011.", "The format was designed by Acme in 2011."),
    ),
    *cases(
        "overgeneralisation",
        own_platforms=("All major platforms have this call.", "The tool runs on all major platforms."),
        listed=("All major browsers have it.", "All major browsers (Ant, Bee, Cat) have it."),
        excepted=("All major browsers have it.", "All major browsers have it, except on phones."),
        fragment=("It works with all the major editors.", "- At home with all the major editors."),
    ),
    *cases(
        "borrowed-authority",
        trite=("It is well known that tests reduce bugs.", "It is well known that the server uses events."),
        criterion=("Evidence shows wide use.", "A fork is accepted when clear evidence shows wide use."),
    ),
    *cases(
        "unrun-check",
    ),
    *cases(
        "unsourced-comparison",
        one_of=("Acme is the most popular broker.", "Acme is one of the most popular brokers."),
        hedged=("Acme is much faster than Bolt.", "Acme, when warm, is often much faster than Bolt."),
        explained=("Acme outperforms Bolt.", "Acme outperforms Bolt by skipping the log."),
        techniques=(
            "Acme is an order of magnitude faster than polling.",
            "Disks are an order of magnitude slower than memory, so disks come last.",
        ),
    ),
]


@pytest.mark.parametrize(("rule", "strong", "weak"), WEAKENED)
def test_a_sign_that_is_often_harmless_is_only_advice(rule, strong, weak):
    assert rule in warned(strong)
    assert warned(weak) == []
    assert rule in advised(weak)


@pytest.mark.parametrize(
    "sentence",
    [
        "As of May 2025 the driver is small. At the time of writing, it has no pool.",
        "The job stops if benchmarks show a regression.",
        "The panel called Disk Statistics shows the load.",
        "Statistics Shows the load on each disk.",
        "The header is widely recognised by proxies.",
        "Groups with more than 500 members are split.",
        "The upstream project handle is kept in the lock file.",
        "Ant, Bee and Cat are all popular editors.",
        "No other system update is running.",
        "No other database rows are changed.",
        "The probe reaches 38% of pods.",
        "The download usually takes about 5 minutes.",
        "As Ada said earlier, the lock is kept.",
    ],
)
def test_wordings_that_only_look_like_a_sign(sentence):
    assert warned(sentence) == []


@pytest.mark.parametrize(
    ("rule", "sentence"),
    [
        ("unsourced-precision", "Nine out of ten developers skip the manual."),
        ("unsourced-precision", "Acme is used by 80% of the Fortune 500."),
        ("unsourced-precision", "In 2024, 38% of wells exceeded the limit for lead."),
        ("unsourced-precision", "The battery lasts 30% longer."),
        ("unsourced-precision", "The broker tops out at 90,000 messages per second."),
        ("unsourced-precision", f"The test setup is one laptop.\n\n{FIGURE}"),
        ("temporal-confusion", "Acme 4 is currently the latest release."),
        ("temporal-confusion", "At the time of writing, Acme writes no log."),
        ("temporal-confusion", "Acme starts fast. " * 4 + "Acme does not yet support hooks."),
        ("overgeneralisation", "No other database keeps every version."),
        ("borrowed-authority", "Data shows that small teams ship sooner."),
        ("borrowed-authority", "It is well known that small teams ship sooner."),
        ("borrowed-authority", "According to industry estimates, most backups are never restored."),
        ("borrowed-authority", "Clinically proven to calm operators"),
        ("unsourced-comparison", "Acme is the world's largest registry."),
        ("unsourced-comparison", "Acme has the cheapest storage on the market."),
    ],
)
def test_plain_boasts_and_statistics_warn(rule, sentence):
    assert warned(sentence) == [rule]


@pytest.mark.parametrize(
    "name", ["/rfcs/pool.md", "/adr/pool.md", "/docs/adr-012-pool.md", "/blog/pool.md", "/newsletter.md"]
)
def test_a_page_of_its_day_needs_sources_but_no_dates(name):
    assert warned(f"{STALE}\n\n{FIGURE}", name=name) == ["unsourced-precision"]
    assert advised(STALE, name=name) == ["temporal-confusion"]


@pytest.mark.parametrize(
    ("name", "warns"),
    [
        ("/call-transcript.md", False),
        ("/meeting-notes/may.md", False),
        ("/review-examples.md", False),
        ("/exercises.md", False),
        ("/style-guide.md", False),
        ("/api/pool.md", False),
        ("/reference/server/pool.md", False),
        ("/cli/pool.md", False),
        ("/api/docs/pool.md", True),
        ("/guide/pool.md", True),
        ("/frequently-asked-questions.md", True),
    ],
)
def test_records_specimens_and_reference_pages_do_not_warn(name, warns):
    assert warned(FIGURE, name=name) == (["unsourced-precision"] if warns else [])


KEEPS = "Acme keeps deleted files for {} days."


def test_entries_of_one_catalogue_may_differ():
    entry = "### {}\n\n" + KEEPS + "\n\n"
    first, second = entry.format("Small", 7), entry.format("Large", 30)
    assert warned(f"# Acme\n\n## Plans\n\n{first}{second}") == []
    assert warned(f"# Acme\n\n## Plans\n\n{first}## Help\n\n{second}") == ["statements-disagree"] * 2


@pytest.mark.parametrize(("other", "status"), [("api/trash.md", 0), ("guide/trash.md", 1)])
def test_a_reference_page_disagrees_with_a_guide_but_not_with_its_like(project, other, status):
    project.write("evidence.toml", LOUD)
    project.write("api/files.md", KEEPS.format(7))
    project.write(other, KEEPS.format(30))
    assert project.run(".").exit_code == status


def test_lists_of_features_describe_different_things(project):
    project.write("evidence.toml", LOUD)
    project.write("ant.md", "# Ant\n\n- 4 ports for serial cables and probes.")
    project.write("bee.md", "# Bee\n\n- 6 ports for serial cables and probes.")
    assert project.run(".").exit_code == 0


def test_a_limit_is_compared_however_it_is_worded():
    text = "The free plan allows 5 seats.\n\nThe free plan is limited to 10 seats."
    assert warned(text) == ["statements-disagree"] * 2


def test_a_long_page_is_searched_for_its_method_once(monkeypatch):
    searched = Mock(wraps=phrases.METHOD)
    monkeypatch.setattr(phrases, "METHOD", searched)
    filler = "".join(f"The module keeps its state in table {n} and reads it back.\n\n" for n in range(20))
    assert "unsourced-precision" in warned(f"{SPEED}\n\n{filler}" * 3)
    assert searched.search.call_count == 1


def test_a_quiet_rule_warns_only_when_the_settings_ask(project):
    project.write("page.md", STALE)
    result = project.run("page.md", "--advice")
    assert (result.exit_code, "[temporal-confusion]" in result.stdout) == (0, True)
    project.write("evidence.toml", '[severity]\ntemporal-confusion = "warning"\n')
    assert project.run("page.md").exit_code == 1
