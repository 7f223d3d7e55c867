import random

import pytest

from sphinx_evidence.sources.matching import MAX_GAP
from sphinx_evidence.sources.nearest import source_text
from tests.sources.support import look

SAME = [
    ("the cafe\u0301 opens", "the café opens"),
    ("an eﬃcient ﬁle", "an efficient file"),
    ("ＡＰＩ　ｖ２ is out", "API v2 is out"),
    ("ｶﾞｲﾄﾞを読む", "ガイドを読む"),
    ("it’s “fine” here", 'it\'s "fine" here'),
    ("pages 3–5", "pages 3-5"),
    ("fast—and cheap", "fast -- and cheap"),
    ("fast — and cheap", "fast—and cheap"),
    ("at −5 degrees", "at -5 degrees"),
    ("co\xadoperate, zero\u200bwidth", "cooperate, zerowidth"),
    ("one\xa0two\tthree\n\n  four", "one two\nthree four"),
    ("So the limit holds.", "The limit holds."),
    ("The limit holds.", "the limit holds"),
    ("a well-\nknown port", "a well-known port"),
    ("接続数の上限は\n百件です", "上限は百件"),
    ("call open(...) first", "call open(…) first"),
    ("Python's parser", "Python"),
    ("see l'état civil", "état civil"),
    ("the limit—30 requests", "30 requests"),
    ("او می\u200cرود", "او میرود"),
    ("zero\u200dwidth and \x1b[32mgreen\x1b[0m\0", "zerowidth and green"),
    ("use --force here", "--force here"),
]
DIFFERENT = [
    ("it is not supported", "it is supported"),
    ("it is unsupported", "supported"),
    ("it is non-compliant", "compliant"),
    ("it is lock-free", "it is lock"),
    ("you can't retry", "you can"),
    ("the limit is 300", "the limit is 30"),
    ("the limit is 30\u200d0", "the limit is 30"),
    ("the limit is 30.5", "the limit is 30"),
    ("the limit is 30,000", "the limit is 30"),
    ("the limit is 30%", "the limit is 30"),
    ("at 1,500 requests", "500 requests"),
    ("in .5 seconds", "5 seconds"),
    ("at -5 degrees", "5 degrees"),
    ("at −5 degrees", "5 degrees"),
    ("at 5 degrees", "-5 degrees"),
    ("at -5 degrees", "at 5 degrees"),
    ("it fell — 5 degrees", "it fell -5 degrees"),
    ("about 10⁶ rows", "about 106 rows"),
    ("about 10⁶ rows", "about 10"),
    ("about ½ of it", "about 1/2 of it"),
    ("up to 10 Mb", "up to 10 MB"),
    ("10 Mb at most", "10 mb at most"),
    ("mW of power", "MW of power"),
    ("clients MUST retry", "clients must retry"),
    ("MUST retry", "must retry"),
    ("it is not able", "it is notable"),
    ("1 5 rows", "15 rows"),
    ("they re-sign it", "they resign it"),
    ("they re-\nsign it", "they resign it"),
    ("use --force", "use -force"),
    ("rm -rf / tmp", "rm -rf /tmp"),
    ("set max_size here", "size here"),
    ("le résumé", "le resume"),
    ("यह किताबें हैं", "यह किताब"),
    ("first, then second", "second … first"),
    ("Purpose ........ 17 Scope ........ 18", "Purpose ........ 18"),
    ("some words", "…"),
]


@pytest.mark.parametrize(("source", "excerpt"), SAME)
def test_differences_that_cannot_change_the_meaning_match(source, excerpt):
    result = look(source, "a.txt", excerpt)
    assert (result.status, result.omitted) == ("matched", ())


@pytest.mark.parametrize(("source", "excerpt"), DIFFERENT)
def test_anything_else_does_not(source, excerpt):
    assert look(source, "a.txt", excerpt).status == "not-found"


@pytest.mark.parametrize("gap", ["…", "...", "[…]", "[...]"])
def test_a_gap_records_what_it_leaves_out(gap):
    result = look("Replication is not always safe to use.", "a.txt", f"Replication is {gap} safe to use.")
    assert (result.status, result.omitted) == ("matched", ("not always",))


def test_an_ellipsis_at_an_end_leaves_nothing_out():
    assert look("Well, it works today.", "a.txt", "…it works…").omitted == ()


def test_parts_must_be_close_together():
    assert look(f"alpha {'x ' * MAX_GAP} omega", "a.txt", "alpha … omega").status == "not-found"


def test_the_tightest_chain_of_parts_is_taken():
    source = f"a1 b2 {'x ' * MAX_GAP} a1 far a1 one b2 two c3"
    assert look(source, "a.txt", "a1 … b2 … c3").omitted == ("one", "two")


def test_a_miss_shows_the_nearest_passage_word_by_word():
    source = "Filler sentence here. " * 500 + "The API allows 300 requests a minute for each key. More."
    result = look(source, "a.txt", "The API allows 100 requests a minute for each key.")
    assert result.diff == (
        ("same", "The API allows"),
        ("removed", "100"),
        ("added", "300"),
        ("same", "requests a minute for each key."),
    )


def test_an_added_word_does_not_push_the_end_out_of_the_diff():
    result = look(
        "Note. Sharding is definitely not supported here. Next.", "a.txt", "Sharding is supported here."
    )
    assert source_text(result.diff) == "Sharding is definitely not supported here."


@pytest.mark.parametrize("source", ["", "Bananas ripen quickly.", "a"])
def test_no_diff_when_nothing_is_near(source):
    assert look(source, "a.txt", "The queue delivers each message once.").diff == ()


def test_every_run_of_words_matches_and_no_edited_one_does():
    chance = random.Random(4)
    words = [f"{chance.choice(['wo', 'é', 'x-y', '“q'])}{number}" for number in range(3000)]
    source = "".join(word + chance.choice([" ", "  ", "\n", "\n\n", "\xa0"]) for word in words)
    for _ in range(25):
        start = chance.randrange(len(words) - 20)
        run = words[start : start + chance.randint(3, 20)]
        assert look(source, "a.txt", " ".join(run)).status == "matched"
        run[chance.randrange(len(run))] += "0"
        assert look(source, "a.txt", " ".join(run)).status == "not-found"


def test_odd_text_never_raises():
    chance = random.Random(9)
    pieces = [*"a1 -—.…[]'\n\f\ufffc\u0301日#*`<>|:", "-\n", "not ", "\ud800"]
    for _ in range(1500):
        source, excerpt = ("".join(chance.choices(pieces, k=chance.randint(0, n))) for n in (30, 8))
        name = chance.choice(["a.txt", "a.md", "a.rst", "a.html", "a.py"])
        look(source.encode("utf-8", "replace"), name, excerpt, chance.choice(["L1", "§ a", ""]))
