"""The queue of webhooks that wait for delivery, in one SQLite file."""

import sqlite3
import time

# A taken webhook is hidden for 60 seconds. If its worker dies, it is delivered again.
LEASE_SECONDS = 60


def connect(path):
    db = sqlite3.connect(path, timeout=30, isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    # Every accepted webhook is flushed to disk before the sender gets its answer.
    db.execute("PRAGMA synchronous = FULL")
    db.execute("CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY, url, body, due)")
    return db


def put(db, url, body):
    """Store a webhook.

    @evidence decisions/0001-keep-the-queue-in-sqlite.md Each webhook is a row in the one SQLite file.
    @evidence claim:durable The row is committed and flushed before this returns.
    @evidenceReview claim:durable #5138233fb082 The connection autocommits, with `synchronous = FULL`.
    """
    db.execute("INSERT INTO outbox (url, body, due) VALUES (?, ?, ?)", (url, body, time.time()))


def take(db):
    """Lease the oldest webhook that is due.

    @evidence claim:at-least-once The row stays until `done`, and is due again when its lease ends.
    @evidenceReview claim:at-least-once #bd8aeac6d82f The `UPDATE` moves `due` and deletes nothing.
    """
    now = time.time()
    rows = db.execute(
        "UPDATE outbox SET due = ? WHERE id = (SELECT min(id) FROM outbox WHERE due <= ?) RETURNING *",
        (now + LEASE_SECONDS, now),
    ).fetchall()
    return rows[0] if rows else None


def done(db, webhook_id):
    db.execute("DELETE FROM outbox WHERE id = ?", (webhook_id,))
