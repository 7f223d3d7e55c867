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
    db.execute("INSERT INTO outbox (url, body, due) VALUES (?, ?, ?)", (url, body, time.time()))


def take(db):
    now = time.time()
    rows = db.execute(
        "UPDATE outbox SET due = ? WHERE id = (SELECT min(id) FROM outbox WHERE due <= ?) RETURNING *",
        (now + LEASE_SECONDS, now),
    ).fetchall()
    return rows[0] if rows else None


def done(db, webhook_id):
    db.execute("DELETE FROM outbox WHERE id = ?", (webhook_id,))
