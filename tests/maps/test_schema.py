import json
from importlib.resources import files

import pytest
from jsonschema import Draft7Validator

from sphinx_evidence.maps.fields import KNOWN_FIELDS
from sphinx_evidence.maps.model import NODE_TYPES, RELATIONS
from tests.maps.conformance import cases
from tests.maps.samples import changed, record_for, sample

SCHEMA = json.loads((files("sphinx_evidence") / "schemas" / "map.schema.json").read_bytes())
VALIDATOR = Draft7Validator(SCHEMA)


def test_schema_describes_exactly_the_known_fields():
    Draft7Validator.check_schema(SCHEMA)
    parts = {"map": SCHEMA, **SCHEMA["definitions"]}
    for kind, known in KNOWN_FIELDS.items():
        properties = parts[kind.removesuffix("s")]["properties"]
        assert set(properties) == set(known)
        assert all(field["description"] for field in properties.values())
    assert parts["node"]["properties"]["type"]["enum"] == list(NODE_TYPES)
    assert parts["edge"]["properties"]["relation"]["enum"] == list(RELATIONS)


def test_accepts_the_sample():
    VALIDATOR.validate(sample())
    VALIDATOR.validate(changed("sources.0.verification", record_for("words")))


@pytest.mark.parametrize("case", cases(only_valid=True))
def test_accepts_every_valid_conformance_case(case):
    VALIDATOR.validate(json.loads(case["text"]))


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ("title", ""),
        ("updatedAt", "1 March"),
        ("nodes", []),
        ("nodes.1.type", "evidence"),
        ("nodes.1.confidence", 0.8),
        ("edges.0.relation", "refutes"),
        ("sources.0.url", "notes.md"),
        ("sources.0.verification", {}),
    ],
)
def test_rejects_the_wrong_shape(where, value):
    assert not VALIDATOR.is_valid(changed(where, value))
