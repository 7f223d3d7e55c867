"""What a record of the lock says about a quote, and how a new reading changes it. Nothing is fetched."""

from dataclasses import replace
from datetime import timedelta

import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence.checker import aged
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds.quote import recorded_verdict
from sphinx_evidence.evidence.refresh import Refresh
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.lock import Key, Lock, Record
from sphinx_evidence.sources.model import Status
from sphinx_evidence.sources.readings import Reading
from tests.evidence.support import DAY, ROOT, check, files_of, outcome, source
from tests.sources.support import quote

QUOTE = quote("https://example.org/a", "It allows many calls.")
ARCHIVE = "https://example.org/copy"
MATCHED, DOWN = Result(Status.MATCHED), Result(Status.UNREACHABLE, "it is down")


def record(result=MATCHED, age=1, cited=QUOTE, **fields):
    day = DAY - timedelta(age)
    matched = day if result.status.is_found else None
    return replace(Record(Key.of(cited), result, day, matched, matched), **fields)


def refresh_of(*records, **options):
    return Refresh(Config(ROOT), Lock(ROOT / "evidence.lock", {r.key: r for r in records}), DAY, **options)


@pytest.mark.parametrize(
    ("known", "cited", "expected"),
    [
        (None, QUOTE, "unread"),
        (record(), QUOTE, "holds"),
        (record(age=-1), QUOTE, "holds"),
        (record(age=-2), QUOTE, "unread"),
        (record(last_matched=DAY + timedelta(2)), QUOTE, "unread"),
        (record(Result(Status.CHANGED), age=-2), QUOTE, "fails"),
        (record(archive=ARCHIVE), QUOTE, "unread"),
        (record(archive=ARCHIVE), replace(QUOTE, archive=ARCHIVE), "holds"),
        (record(archive=ARCHIVE), replace(QUOTE, archive=f"{ARCHIVE}2"), "unread"),
        (record(extractor="html/1"), QUOTE, "holds"),
        (record(extractor="html/1"), replace(QUOTE, excerpt="calls"), "weak"),
        (record(replace(MATCHED, occurrences=2), extractor="html/1"), QUOTE, "weak"),
        (record(replace(MATCHED, occurrences=2, locator_checked=True), extractor="html/1"), QUOTE, "holds"),
        (record(replace(MATCHED, weakness="negated"), extractor="html/1"), QUOTE, "weak"),
    ],
)
def test_a_record(known, cited, expected):
    assert outcome(recorded_verdict(cited, known, DAY)) == expected


@pytest.mark.parametrize("days_over", [0, 1])
def test_an_old_match_is_stale(days_over):
    known = record(age=Config(ROOT).max_age_days + days_over)
    assert aged(recorded_verdict(QUOTE, known, DAY), files_of({})).is_stale == bool(days_over)


@pytest.mark.parametrize(
    ("known", "older_than", "options", "is_due"),
    [
        ([], None, {"only_unchecked": True}, True),
        ([record()], None, {}, True),
        ([record()], None, {"only_unchecked": True}, False),
        ([record()], None, {"only_unchecked": True, "moved": True}, False),
        ([record(DOWN)], None, {"only_unchecked": True}, True),
        ([record(Result(Status.MOVED))], None, {"only_unchecked": True}, False),
        ([record(Result(Status.MOVED))], None, {"only_unchecked": True, "moved": True}, True),
        ([record(age=4)], 5, {}, False),
        ([record(age=5)], 5, {}, True),
    ],
)
def test_what_is_read_again(known, older_than, options, is_due):
    others = [quote("a.txt", "It is so."), replace(QUOTE, excerpt="")]
    assert refresh_of(*known, older_than=older_than).due([QUOTE, *others], **options) == [QUOTE] * is_due


@pytest.mark.parametrize(
    ("known", "result", "status", "age", "matched_age"),
    [
        ([], MATCHED, Status.MATCHED, 0, 0),
        ([], DOWN, Status.UNREACHABLE, 0, None),
        ([], Result(Status.NOT_FOUND), Status.NOT_FOUND, 0, None),
        ([record()], MATCHED, Status.MATCHED, 1, 1),
        ([record(age=900)], MATCHED, Status.MATCHED, 0, 0),
        ([record(age=-5)], MATCHED, Status.MATCHED, 0, 0),
        ([record(age=-5)], Result(Status.NOT_FOUND), Status.NOT_FOUND, 0, None),
        ([record()], Result(Status.NOT_FOUND), Status.CHANGED, 0, 1),
        ([record(age=900)], DOWN, Status.MATCHED, 900, 900),
        ([record(Result(Status.CHANGED))], DOWN, Status.CHANGED, 1, None),
        ([record(archive=ARCHIVE)], DOWN, Status.UNREACHABLE, 0, 1),
        ([record(cited=replace(QUOTE, locator="p. 2"))], DOWN, Status.UNREACHABLE, 0, 1),
        (
            [record(Result(Status.CHANGED), cited=replace(QUOTE, locator="p. 2"))],
            DOWN,
            Status.CHANGED,
            1,
            None,
        ),
    ],
)
def test_a_new_reading(known, result, status, age, matched_age):
    refresh = refresh_of(*known)
    refresh.record(Reading(QUOTE, result))
    verdict = refresh.check(QUOTE)
    assert (verdict.status, (DAY - verdict.checked).days) == (status, age)
    assert verdict.last_matched == (None if matched_age is None else DAY - timedelta(matched_age))


@pytest.mark.parametrize("is_archived", [False, True])
def test_a_match_in_an_archived_copy_is_recorded_as_such(is_archived):
    refresh = refresh_of()
    refresh.record(Reading(replace(QUOTE, archive=ARCHIVE), MATCHED, archived=is_archived))
    assert refresh.check(QUOTE).found != is_archived


def test_lost_words_stay_lost_under_another_locator():
    assert refresh_of(record(Result(Status.CHANGED))).check(replace(QUOTE, locator="p. 2")).lost


def test_no_record_verifies_a_source_with_no_excerpt(monkeypatch):
    cited = source(QUOTE.address)
    known = record(cited=cited.written)
    monkeypatch.setattr(ProjectFiles, "lock", Lock(ROOT / "evidence.lock", {known.key: known}))
    assert outcome(check({}, cited)) == "unread"


def test_the_words_around_a_repeated_quote_are_kept_up_to_date():
    refresh = refresh_of(record(replace(MATCHED, occurrences=2, context=("a", "b"))))
    refresh.record(Reading(QUOTE, replace(MATCHED, occurrences=2, context=("c", "d"))))
    assert refresh.records[Key.of(QUOTE)].result.context == ("c", "d")
