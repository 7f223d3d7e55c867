"""The shared conformance cases, which are kept beside the repository."""

import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
_FILE = SHARED / "conformance" / "maps.jsonl"


def cases(*, only_valid=False):
    if not _FILE.is_file():
        return [pytest.param(None, marks=pytest.mark.skip(reason="../shared/conformance is absent"))]
    loaded = map(json.loads, _FILE.read_bytes().splitlines())
    return [
        pytest.param(case, id=ascii(case["name"])[1:-1][:60])
        for case in loaded
        if case["valid"] or not only_valid
    ]
