"""Rows for a drawing that must fit a column of text.

Left alone, Graphviz puts every reason for one thing side by side, far wider than a page.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque

from sphinx_evidence.graph.model import Diagram


def assign_rows(diagram: Diagram, per_row: int) -> dict[str, int]:
    """Each box's row, below all that it points to (except around a loop), at most ``per_row`` to a row."""
    below, above = defaultdict(list), defaultdict(list)
    for arrow in diagram.arrows:
        below[arrow.end].append(arrow.start)
        above[arrow.start].append(arrow.end)
    waiting = {box.key: len(above[box.key]) for box in diagram.boxes}
    ready = deque(key for key, count in waiting.items() if not count)
    unplaced = iter(waiting)
    rows: dict[str, int] = {}
    filled: Counter[int] = Counter()
    while len(rows) < len(waiting):
        key = ready.popleft() if ready else next(unplaced)
        if key in rows:
            continue
        row = max((rows[end] + 1 for end in above[key] if end in rows), default=0)
        # In a loop, a box that points here may have its row already. An arrow within a row has no room.
        taken = {rows.get(start) for start in below[key]}
        while filled[row] >= per_row or row in taken:
            row += 1
        rows[key] = row
        filled[row] += 1
        for start in below[key]:
            waiting[start] -= 1
            if not waiting[start]:
                ready.append(start)
    return rows
