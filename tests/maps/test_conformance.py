import json

import pytest

from sphinx_evidence.maps.read import load_map
from sphinx_evidence.maps.validate import validate_map
from tests.maps.conformance import SHARED, cases


@pytest.mark.parametrize("case", cases())
def test_case_as_a_file_and_as_data(case, tmp_path):
    file = tmp_path / "case.doubt.json"
    file.write_text(case["text"], encoding="utf-8")
    for result in (validate_map(load_map(file)), validate_map(json.loads(case["text"]))):
        assert sorted([item.rule, item.path] for item in result.findings) == case["findings"]
        assert (result.valid, result.receipt) == (case["valid"], case["receipt"])
        assert result.metrics == case["metrics"]


@pytest.mark.skipif(not (SHARED / "real" / "doubt").is_dir(), reason="../shared/real is absent")
def test_real_maps_are_valid_and_get_only_informational_advice():
    results = [validate_map(load_map(file)) for file in (SHARED / "real" / "doubt").glob("*.json")]
    assert results
    assert all(result.valid for result in results)
    assert {item.severity for result in results for item in result.advice} <= {"info"}
