"""The figures that the audit compares, and when it takes two to agree."""

import pytest

from sphinx_evidence.english.figures import agreement, figures


@pytest.mark.parametrize(
    ("sentence", "read"),
    [
        ("It grew from 2000 users.", [("#user", 2000)]),
        ("It fell from 2000 ms.", [("time", 2)]),
        ("It began in 2000.", [("date", (2000,))]),
        ("It began on 3 May 2020.", [("date", (2020, 5, 3))]),
        ("It began in May 2020.", [("date", (2020, 5))]),
        ("It began on May 3, 2020.", [("date", (2020, 5, 3))]),
        ("It is 2000.", [("", 2000)]),
        ("It came from 2000 km.", [("length", 2_000_000)]),
        ("It gives Redis 1.5 MB.", [("size", 1.5 * 2**20)]),
        ("It has 500 concurrent users.", [("#user", 500)]),
        ("It has 500 users waiting.", [("#user", 500)]),
        ("It has 500 users groups.", [("#user", 500)]),
        ("It has 500 of them.", [("", 500)]),
        ("It returns 4xx.", [("", 4)]),
        ("See step 5.", []),
        ("It is at level $5.", [("USD", 5)]),
        ("It has three of them, and one user.", []),
        ("It has 1 user.", [("#user", 1)]),
        ("It takes one second.", [("time", 1)]),
        ("It has three users.", [("#user", 3)]),
        ("It has two hundred of them.", [("", 200)]),
        ("It is the 3rd, at 30m, of a thousand users.", []),
        ("Over 500 came.", [("#came", 500)]),
        ("It costs USD 5.", [("USD", 5)]),
        ("It gives Redis 5 MB.", [("size", 5 * 2**20)]),
        ("It gives Redis 5 workers.", [("#worker", 5)]),
        ("Redis 5.1 workers run.", [("version", (5, 1))]),
        ("The version 5 workers run.", [("version", (5,))]),
        ("It takes 60 calls a minute.", [("#call/time", 1)]),
        ("It takes 60 calls per user.", [("#call", 60)]),
    ],
)
def test_what_is_read(sentence, read):
    assert [(figure.unit, figure.parts or figure.value) for figure in figures(sentence)] == read


@pytest.mark.parametrize(
    ("said", "source", "expected"),
    [
        ("500 users", "500 users", "same"),
        ("over 500 users", "under 500 users", "differs"),
        ("500+ users", "600 users", "same"),
        ("over 500 users", "400 users", "differs"),
        ("under 500 users", "400 users", "same"),
        ("over 500 users", "over 600 users", "same"),
        ("over 500 users", "over 400 users", "open"),
        ("over 500 users", "under 600 users", "open"),
        ("600 users", "over 500 users", "open"),
        ("400 users", "over 500 users", "differs"),
        ("400 users", "under 500 users", "open"),
        ("about 500 users", "520 users", "same"),
        ("~500 users", "520 users", "same"),
        ("about 500 users", "700 users", "differs"),
        ("520 users", "about 500 users", "open"),
        ("500 users", "512 users", "rounded"),
        ("1.5 seconds", "1.58 seconds", "differs"),
        ("580 users", "about 550 users", "open"),
        ("100 users", "141 users", "differs"),
        ("510 users", "521 users", "differs"),
        ("512 users", "500 users", "open"),
        ("141 users", "100 users", "differs"),
        ("521 users", "510 users", "differs"),
        ("in May 2020", "in 2020", "open"),
        ("in 2020", "in May 2020", "same"),
        ("in 2020", "in May 2021", "differs"),
        ("version 3.0", "version 3", "same"),
        ("version 3.1", "version 3", "open"),
    ],
)
def test_agreement(said, source, expected):
    assert agreement(figures(said)[0], figures(source)[0]) == expected
