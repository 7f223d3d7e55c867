"""A site or a script that was written against a release keeps working.

Each JSON file here is one release's surface, named by its commit. Never edit one: add another.
"""

import json
from pathlib import Path

import pytest

from tests.released import surface


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def test_the_releases_example_builds_and_all_that_was_public_remains(release, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", surface.DAY)
    site = surface.export_example(release.stem, tmp_path)
    if site is None:
        pytest.skip(f"this copy has no git history back to {release.stem}")
    built = surface.build(site)
    assert (built.returncode, built.stderr) == (0, "")

    now = surface.surface(site)
    then = json.loads(release.read_bytes())
    gone = [f"{part}: {name}" for part, names in then.items() for name in names if name not in now[part]]
    assert gone == []
