"""Run `python -m pytest tests` from the site's folder."""

from types import SimpleNamespace

from hookline import outbox, pacing


def test_a_webhook_outlives_its_connection(tmp_path):
    """
    @evidence hookline.outbox.connect Opens the same file twice.
    @evidence hookline.outbox.put A second connection finds what the first one stored.
    """
    outbox.put(outbox.connect(tmp_path / "db"), "/hook", "hello")
    assert outbox.take(outbox.connect(tmp_path / "db"))[1:3] == ("/hook", "hello")


def test_a_webhook_comes_back_until_it_is_done(tmp_path, monkeypatch):
    """
    @evidence hookline.outbox.take With a lease of no length, the same webhook is taken again.
    @evidence hookline.outbox.done After it, there is nothing to take.
    """
    monkeypatch.setattr(outbox, "LEASE_SECONDS", -1)
    db = outbox.connect(tmp_path / "db")
    outbox.put(db, "/hook", "hello")
    assert outbox.take(db)[0] == outbox.take(db)[0] == 1
    outbox.done(db, 1)
    assert outbox.take(db) is None


def test_retries_slow_down_and_then_stop():
    """
    @evidence hookline.pacing.delay The ceiling doubles, and stops at an hour.
    @evidence hookline.pacing.gives_up Tries both sides of the limit.
    """
    longest = SimpleNamespace(uniform=max)
    assert [pacing.delay(attempt, longest) for attempt in (0, 1, 11)] == [15, 30, 3600]
    assert [pacing.gives_up(attempts) for attempts in (11, 12)] == [False, True]


def test_a_receiver_gets_twenty_requests_a_second():
    """@evidence hookline.pacing.Limiter The 21st request is refused, and the next second starts afresh."""
    limiter = pacing.Limiter()
    assert [limiter.allow("a", 0.5) for _ in range(21)] == [True] * 20 + [False]
    assert limiter.allow("a", 1.5)
