from secrets import choice

WAITS = (1, 2, 4)


def _capped(seconds: int) -> int:
    return min(seconds, 60)


def next_wait(attempt: int) -> int:
    return _capped(choice(WAITS) * attempt)


class Pacer:
    limit: int = 100

    def allows(self, calls: int) -> bool:
        return calls <= self.limit
