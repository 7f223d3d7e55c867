import random
import sys
from itertools import combinations

import pytest

from sphinx_evidence.graph import engine
from sphinx_evidence.graph.column import lay_out_column
from sphinx_evidence.graph.layout import lay_out
from sphinx_evidence.graph.model import LABEL_SIZE, Arrow, Box, Diagram, Rect
from sphinx_evidence.graph.text import measure, wrap

LABELS = [
    "Short",
    "A label of several ordinary words",
    "W" * 60,
    "決定を記録する" * 4,
    "path/to/some-long_name.py",
    " ",
]


def diagram(seed, size=None, loops=False):
    chance = random.Random(seed)
    size = size or chance.randint(1, 9)
    boxes = tuple(Box(str(i), "claim", chance.choice(LABELS), "rounded", "plain") for i in range(size))
    pairs = {
        (i, chance.randrange(size if loops else i))
        for i in range(1, size)
        for _ in range(chance.randint(1, 2))
    }
    words = ("supports", "contradicts")
    arrows = (
        Arrow(str(a), str(b), chance.choice(words), "solid", "arrow", "good")
        for a, b in sorted(pairs)
        if a != b
    )
    return Diagram("Test", boxes, tuple(arrows))


@pytest.mark.parametrize("arrange", [lay_out, lay_out_column])
@pytest.mark.parametrize("seed", range(12))
def test_nothing_overlaps_or_is_clipped_and_arrows_join_their_boxes(arrange, seed, capfd):
    layout = arrange(diagram(seed, loops=seed % 3 == 0))
    rects = {placed.box.key: placed.rect for placed in layout.boxes}
    solids = [*rects.values(), *(placed.tag for placed in layout.arrows if not placed.quiet)]
    assert not any(a.overlap(b) for a, b in combinations(solids, 2))
    page = Rect(layout.width / 2, layout.height / 2, layout.width, layout.height)
    assert all(page.overlap(rect) >= rect.width * rect.height - 1e-6 for rect in solids)
    for placed in layout.boxes:
        assert all(measure(line, LABEL_SIZE) < placed.rect.width for line in placed.lines)
        assert "".join("".join(placed.lines).split()) == "".join(placed.box.label.split())
    for placed in layout.arrows:
        assert rects[placed.arrow.start].overlap(Rect(*placed.curve[0], 8, 8))
        assert rects[placed.arrow.end].overlap(Rect(*placed.tip, 8, 8))
    assert capfd.readouterr() == ("", "")


def test_a_tangle_is_refused_rather_than_laid_out_for_minutes():
    boxes = tuple(Box(str(i), "claim", "L", "rounded", "plain") for i in range(200))
    pairs = [(i, end) for i in range(2, 200) for end in (i - 1, 0)]
    assert (
        lay_out(
            Diagram("T", boxes, tuple(Arrow(str(a), str(b), "w", "solid", "arrow", "good") for a, b in pairs))
        )
        is None
    )


def test_an_endless_label_ends_in_an_ellipsis():
    lines = wrap("word " * 100_000, LABEL_SIZE, 100, most=5)
    assert len(lines) == 5 and lines[-1].endswith("…")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for dot is a script")
def test_a_dot_on_the_path_serves_when_pygraphviz_is_absent(tmp_path, monkeypatch):
    expected = lay_out(diagram(1, 6))
    dot = tmp_path / "dot"
    dot.write_text(
        f"#!{sys.executable}\nimport sys\n"
        "import pygraphviz\ngraph = pygraphviz.AGraph(string=sys.stdin.read())\n"
        "sys.stdout.buffer.write(graph.draw(format=sys.argv[1][2:], prog='dot'))\n"
    )
    dot.chmod(0o755)
    monkeypatch.setattr(engine, "_bundled", lambda: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert lay_out(diagram(1, 6)) == expected
