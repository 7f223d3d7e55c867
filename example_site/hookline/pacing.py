"""When to try a delivery again, and how fast to send to one receiver."""

import random
from collections import Counter

# A webhook is tried 12 times in all, then dropped.
ATTEMPTS = 12

# No receiver gets more than 20 requests a second from this process.
PER_SECOND = 20


def delay(attempt, rng=random):
    """Wait a random time up to a ceiling that doubles with each attempt, to at most one hour."""
    return rng.uniform(0, min(3600, 15 * 2**attempt))


class Limiter:
    """Counts are kept in memory, so two processes know nothing of each other's requests."""

    def __init__(self):
        self.second, self.sent = None, Counter()

    def allow(self, receiver, now):
        if int(now) != self.second:
            self.second, self.sent = int(now), Counter()
        self.sent[receiver] += 1
        return self.sent[receiver] <= PER_SECOND
