"""What Hookline assumes of SQLite. Run it with pytest after any upgrade."""

import sqlite3

import pytest

# external-contract:
#   source: https://www.sqlite.org/wal.html
#   version: 3.40.1
#   evidence: empirical
#   verified: 2026-12-25
#   purpose: A reader is not blocked while a writer holds the database.
#   reverify: probes/test_sqlite.py::test_one_writer_and_many_readers


def test_one_writer_and_many_readers(tmp_path):
    first, second = (sqlite3.connect(tmp_path / "db", timeout=0, isolation_level=None) for _ in range(2))
    first.executescript(
        "PRAGMA journal_mode = WAL; CREATE TABLE t (x); BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)"
    )
    assert second.execute("SELECT count(*) FROM t").fetchone() == (0,)
    with pytest.raises(sqlite3.OperationalError, match="locked"):
        second.execute("INSERT INTO t VALUES (2)")


def test_update_returns_the_row():
    db = sqlite3.connect(":memory:")
    db.executescript("CREATE TABLE t (x); INSERT INTO t VALUES (1)")
    assert db.execute("UPDATE t SET x = 2 RETURNING x").fetchall() == [(2,)]
