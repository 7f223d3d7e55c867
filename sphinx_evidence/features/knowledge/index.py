"""The search index: SQLite FTS5, as a cache that any command brings up to date and anyone may delete."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sphinx_evidence.core.cache import code_digest
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import cache_dir
from sphinx_evidence.features.knowledge.graph import Base, Graph, listing
from sphinx_evidence.features.knowledge.model import Component, Link
from sphinx_evidence.features.knowledge.terms import terms, title_key

_SCHEMA = """
CREATE TABLE IF NOT EXISTS folders (name PRIMARY KEY, stamp);
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, file BLOB UNIQUE, folder, stamp, code, data);
CREATE INDEX IF NOT EXISTS by_code ON files (code);
CREATE INDEX IF NOT EXISTS by_folder ON files (folder);
CREATE TABLE IF NOT EXISTS keys (key, id, link);
CREATE INDEX IF NOT EXISTS by_key ON keys (key);
CREATE INDEX IF NOT EXISTS by_id ON keys (id);
CREATE TABLE IF NOT EXISTS vectors (model, id, vector, PRIMARY KEY (id, model));
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, tags, summary, body, type, tokenize = ascii);
"""
_RANK = "bm25(words, 6, 4, 2, 1, 0)"
_MOST_TERMS = 40
BROKEN = "broken"
"""The key of each file that cannot be read."""


class SearchIndex(Graph):
    def __init__(self, root: Path, database: str | Path = ":memory:") -> None:
        self.root = root
        self.db = sqlite3.connect(database, timeout=600)
        self._known: dict[str, Component | None] = {}
        try:
            self.db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")
        except sqlite3.Error as error:
            self.db.close()
            if "fts5" in str(error):
                raise EvidenceError(
                    "this Python's SQLite was built without FTS5, which search needs"
                ) from None
            raise

    @classmethod
    def open(cls, root: Path, *, cached: bool = True) -> SearchIndex:
        """A cache that cannot be used costs only time."""
        if not cached:
            return cls(root).refreshed()
        for _attempt in range(2):
            path = None
            try:
                path = _cache_file(root)
                return cls(root, path).refreshed()
            except (OSError, RuntimeError, sqlite3.Error):
                with contextlib.suppress(OSError):
                    if path:
                        path.unlink()
        return cls(root).refreshed()

    def refreshed(self) -> SearchIndex:
        """Read the files whose size or times have changed. With none, this costs one `stat` for each."""
        known = dict(self.db.execute("SELECT name, stamp FROM folders"))
        with self.db:
            for folder, entries in listing(self.root):
                name, stamps = os.fsencode(folder), {entry.name: _stamp(entry) for entry in entries}
                stamp = hashlib.sha256(
                    os.fsencode(f"{'/'.join(stamps)}/{hash((*stamps.values(),))}")
                ).digest()
                if known.pop(name, None) != stamp:
                    self._update(name, {os.fsencode(f"{folder}/{file}"): n for file, n in stamps.items()})
                    self.db.execute("REPLACE INTO folders VALUES (?, ?)", (name, stamp))
            for name in known:
                self._update(name, {})
                self.db.execute("DELETE FROM folders WHERE name = ?", (name,))
        return self

    def _update(self, folder: bytes, stamps: dict[bytes, int]) -> None:
        from sphinx_evidence.features.knowledge.read import load
        from sphinx_evidence.features.knowledge.text import front_matter

        if not self.db.in_transaction:  # another reader may be doing the same
            self.db.execute("BEGIN IMMEDIATE")
        rows = self.db.execute("SELECT id, file, stamp FROM files WHERE folder = ?", (folder,)).fetchall()
        for row, file, stamp in rows:
            if stamps.get(file) == stamp:
                del stamps[file]
                continue
            for table, column in (("files", "id"), ("keys", "id"), ("vectors", "id"), ("words", "rowid")):
                self.db.execute(f"DELETE FROM {table} WHERE {column} = ?", (row,))
        for file, stamp in sorted(stamps.items()):
            component, text = load(self.root, os.fsdecode(file))
            if component:
                head = front_matter(text)
                self.add(component, text[head.end() if head else 0 :], folder, stamp)

    def add(self, component: Component, body: str, folder: bytes = b"", stamp: int = 0) -> None:
        values = (os.fsencode(component.file), folder, stamp, component.code, json.dumps(component))
        row = self.db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid
        self._known.pop(component.code, None)
        if component.broken:
            self.db.execute("INSERT INTO keys VALUES (?, ?, NULL)", (BROKEN, row))
            return
        keys: list[tuple[str, str | None]] = [(link.code, json.dumps(link)) for link in component.links]
        keys += ((key, None) for key in exact_keys(component))
        self.db.executemany("INSERT INTO keys VALUES (?, ?, ?)", ((key, row, link) for key, link in keys))
        texts = (component.title, " ".join(component.tags), component.summary, body)
        words = [" ".join(terms.__wrapped__(text)) for text in texts]
        self.db.execute(
            "INSERT INTO words (rowid, title, tags, summary, body, type) VALUES (?, ?, ?, ?, ?, ?)",
            (row, *words, f"·{component.code[:2]}"),
        )

    def select(self, clause: str, *values: object) -> list[Component]:
        rows = self.db.execute(f"SELECT data FROM files {clause}", values)
        return [Component.from_json(json.loads(data)) for (data,) in rows]

    def get(self, code: str) -> Component | None:
        if code not in self._known:
            found = self.select("WHERE code = ? ORDER BY file", code) if code else []
            self._known[code] = min(found, key=lambda component: component.broken, default=None)
        return self._known[code]

    def pointing_at(self, code: str) -> Iterable[tuple[str, Link]]:
        rows = self.db.execute(
            "SELECT code, link FROM keys JOIN files USING (id) WHERE key = ? ORDER BY file", (code,)
        )
        return [(other, Link(*json.loads(link))) for other, link in rows]

    def whole(self) -> Base:
        return Base(self.root, self.select(""))

    def with_key(self, key: str, limit: int) -> list[Component]:
        return self.select(
            "WHERE id IN (SELECT id FROM keys WHERE key = ? LIMIT ?) ORDER BY file", key, limit
        )

    def search(
        self, words: Sequence[str], limit: int, types: Collection[str] = ()
    ) -> list[tuple[Component, float]]:
        """The best matches for any of the words, with their BM25 scores."""
        if not words:
            return []
        query = f"({_query(words, 'OR')})" + (
            f" AND ({_query([f'·{code}' for code in types], 'OR')})" if types else ""
        )
        best = f"SELECT rowid AS id, -{_RANK} AS score FROM words(?) ORDER BY score DESC LIMIT ?"
        rows = self.db.execute(f"SELECT data, score FROM ({best}) JOIN files USING (id)", (query, limit))
        return [(Component.from_json(json.loads(data)), score) for data, score in rows]

    def candidates(self, words: Sequence[str], limit: int) -> list[Component]:
        """Components that share the rarer words. The work is bounded, so that bulk use is linear."""
        budget = 5 * limit
        count = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        counts = {
            word: self.db.execute(count, (_query([word], "OR"), budget + 1)).fetchone()[0]
            for word in list(dict.fromkeys(words))[:_MOST_TERMS]
        }
        rare, common = list[str](), list[str]()
        for word in sorted(filter(counts.get, counts), key=counts.__getitem__):
            budget -= counts[word]
            (rare if budget >= 0 else common).append(word)
        found = [component for component, _score in self.search(rare, limit)]
        if common and len(found) < limit:
            some = "WHERE id IN (SELECT rowid FROM words WHERE words MATCH ? LIMIT ?)"
            found += self.select(some, _query(common, "AND"), limit - len(found))
        return found


def _stamp(entry: os.DirEntry[str]) -> int:
    """Hashes of numbers, unlike those of text, are the same in every process."""
    status = entry.stat(follow_symlinks=False)
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def exact_keys(component: Component) -> list[str]:
    """What two components share if they are likely to be one: the title, a quote, or a source."""
    quotes = (f"quote {title_key(source.excerpt)}" for source in component.sources if source.excerpt)
    return [f"title {title_key(component.title)}", *quotes, *(f"source {s.url}" for s in component.sources)]


def _query(words: Sequence[str], operator: str) -> str:
    """Each word is quoted, so none is read as an operator."""
    quoted = (word.replace('"', "").replace("\0", "").encode("utf-8", "replace").decode() for word in words)
    return f" {operator} ".join(f'"{word}"' for word in list(dict.fromkeys(quoted))[:_MOST_TERMS])


def _cache_file(root: Path) -> Path:
    """Its name changes with the code that fills it."""
    folder = cache_dir() / "knowledge"
    folder.mkdir(parents=True, exist_ok=True)
    prefix = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    path = folder / f"{prefix}-{code_digest()[:8]}.sqlite"
    for outdated in () if path.exists() else folder.glob(f"{prefix}-*"):
        outdated.unlink()
    return path
