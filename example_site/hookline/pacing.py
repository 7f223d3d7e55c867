"""When to try a delivery again, and how fast to send to one receiver."""

import random
from collections import Counter

# A webhook is tried 12 times in all, then dropped.
ATTEMPTS = 12

# No receiver gets more than 20 requests a second from this process.
PER_SECOND = 20


def delay(attempt, rng=random):
    """Wait a random time up to a ceiling that doubles with each attempt, to at most one hour.

    @evidence decisions/0003-back-off-between-retries.rst The ceiling starts at 15 seconds and doubles.
    """
    return rng.uniform(0, min(3600, 15 * 2**attempt))


def gives_up(attempts):
    """Whether a webhook that has failed this often is dropped.

    @evidence claim:twelve-attempts True from the twelfth failure.
    @evidenceReview claim:twelve-attempts #6a2c7354d4aa `ATTEMPTS` is 12, and the test is `>=`.
    """
    return attempts >= ATTEMPTS


class Limiter:
    """Counts are kept in memory, so two processes know nothing of each other's requests.

    @evidence decisions/0004-limit-rates-in-memory.md The counts are a `Counter` in this process.
    @evidence claim:receiver-limit It refuses a receiver's 21st request in one second.
    @evidenceReview claim:receiver-limit #020d5e2ac7c1 It holds for one process only.
    """

    def __init__(self):
        self.second, self.sent = None, Counter()

    def allow(self, receiver, now):
        if int(now) != self.second:
            self.second, self.sent = int(now), Counter()
        self.sent[receiver] += 1
        return self.sent[receiver] <= PER_SECOND
