"""How large a map may be. One past a limit is refused before any rule runs."""

MAX_BYTES = 50 * 2**20
MAX_DEPTH = 200
MAX_ITEMS = {"nodes": 100_000, "edges": 300_000, "sources": 100_000}
