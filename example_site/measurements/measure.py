"""Writes the two reports beside it. Run `python -m measurements.measure` from the site's folder."""

import os
import random
import sqlite3
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path

from hookline import outbox, pacing

HERE = Path(__file__).parent
WEBHOOKS = 4000


def relay(path, count):
    """Pass webhooks through the queue, and return the longest time that one took."""
    db, longest = outbox.connect(path), 0
    for _ in range(count):
        start = time.perf_counter()
        outbox.put(db, "https://receiver.example/hook", "x" * 1024)
        while (webhook := outbox.take(db)) is None:  # another writer took ours
            pass
        outbox.done(db, webhook[0])
        longest = max(longest, time.perf_counter() - start)
    return longest


def queue_report():
    yield f"Queue throughput: {WEBHOOKS} webhooks of 1 KiB, each put, taken and marked done."
    yield f"SQLite {sqlite3.sqlite_version}, {os.cpu_count()} cores, no network. One run."
    yield ""
    for writers in (1, 8):
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(writers) as pool:
            path = Path(folder, "outbox.db")
            outbox.connect(path).close()
            start = time.perf_counter()
            longest = max(pool.map(relay, [path] * writers, [WEBHOOKS // writers] * writers))
            rate = WEBHOOKS / (time.perf_counter() - start)
        who = "1 writer" if writers == 1 else f"{writers} writers"
        slowest = f"the slowest took {longest * 1000:.0f} ms"
        yield f"With {who} the queue passed {rate:.0f} webhooks a second; {slowest}."


def retry_report():
    yield "Retry simulation: 1000 webhooks fail at once, and their receiver is down for a while."
    yield f"Each is tried {pacing.ATTEMPTS} times at most. Seed 1."
    yield ""
    rng = random.Random(1)
    for name, delay in (("A fixed minute", lambda n: 60), ("Random backoff", lambda n: pacing.delay(n, rng))):
        tries = [list(accumulate(map(delay, range(pacing.ATTEMPTS - 1)))) for _ in range(1000)]
        peak = max(Counter(int(at) for times in tries for at in times).values())
        yield f"{name} sent at most {peak} retries in one second."
        for minutes in (5, 60):
            waits = [
                min(times) for row in tries if (times := [t - 60 * minutes for t in row if t >= 60 * minutes])
            ]
            last = f"; the last arrived {max(waits) / 60:.0f} minutes after it ended" if waits else ""
            yield f"{name} delivered {len(waits)} of 1000 after a {minutes}-minute outage{last}."


if __name__ == "__main__":
    for file, report in (("queue.txt", queue_report), ("retries.txt", retry_report)):
        (HERE / file).write_text("\n".join(report()) + "\n")
