import codecs
import datetime
import json
from types import MappingProxyType

import pytest
import yaml

from sphinx_evidence.core.findings import Place
from sphinx_evidence.maps.read import load_map, parse_map
from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import RECEIPT, as_text, changed, check_text, edge, node, pairs, record_for, sample

JSON = as_text(sample())
YAML = yaml.safe_dump(sample(), sort_keys=False, allow_unicode=True).replace("'", "")  # dates unquoted


@pytest.mark.parametrize(
    ("name", "text"), [("m.json", JSON), ("m.yaml", YAML), ("M.YML", YAML)], ids=range(3)
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_however_it_is_saved_the_receipt_and_places_are_the_same(tmp_path, name, text, newline, encoding):
    file = tmp_path / name
    file.write_bytes(text.replace("\n", newline).encode(encoding))
    document = load_map(file)
    result = validate_map(document)
    assert result.receipt == RECEIPT
    quote = result.map.sources[1].quote
    for place, value in ((quote.place, quote.excerpt), (quote.locator_place, "L1-L3")):
        assert place.file == str(file)
        assert text.split("\n")[place.line - 1][place.column - 1 :].strip('",') == value
    start, end = document.span(("sources", 0, "retrievedAt"))
    assert document.decoded.text[start:end].strip('"') == "2026-02-01"
    assert document.decoded.encode(document.decoded.text) == file.read_bytes()


def test_other_encodings_are_named(tmp_path):
    """@evidence docs/rules/map-contract.md#invalid-json
    A file that is not Unicode is reported at its line.
    """
    file = tmp_path / "m.json"
    file.write_bytes(JSON.encode("cp1252", "ignore"))
    (item,) = validate_map(load_map(file)).findings
    assert (item.rule, item.line, item.fix) == ("invalid-json", 2, "Save it as UTF-8.")


def test_file_with_only_a_mark_is_empty(tmp_path):
    (tmp_path / "m.json").write_bytes(codecs.BOM_UTF8)
    assert load_map(tmp_path / "m.json").error.message == "the file is empty"


@pytest.mark.parametrize(
    "name", ["absent.json", ".", "a\0b", "x" * 5000, "no/such/folder.yaml"], ids=range(5)
)
def test_file_that_cannot_be_opened(tmp_path, name):
    """@evidence docs/rules/map-contract.md#missing-map
    A missing file, a folder and impossible names are reported.
    """
    result = validate_map(load_map(tmp_path / name))
    assert pairs(result.findings) == [("missing-map", "$")]
    assert set(result.metrics.values()) == {0}


def test_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "queue.doubt.json").touch()
    assert load_map(tmp_path / "qeue.doubt.json").error.fix == "did you mean `queue.doubt.json`?"
    assert "did you mean" not in load_map(tmp_path / "cache.doubt.json").error.fix


@pytest.mark.parametrize(
    ("body", "rule", "line", "column"),
    [
        ("title: x\nupdatedAt: soon", "map-date", 11, 15),
        ('\n{\n  "updatedAt": "soon"}', "map-date", 12, 19),
        ('{"a": 1,\n}', "invalid-json", 10, 11),
    ],
)
def test_places_in_an_inline_body_are_the_pages(body, rule, line, column):
    findings = validate_map(parse_map(body, Place("/page.rst", 10, 4))).findings
    assert [(f.file, f.line, f.column) for f in findings if f.rule == rule] == [("/page.rst", line, column)]


def test_absent_value_has_no_span():
    document = parse_map(JSON, Place("/m"))
    assert document.span(("sources", 0, "verification")) is None
    assert JSON[slice(*document.key_span(("sources", 0, "url")))] == '"url"'
    assert json.loads(JSON[slice(*document.span(("sources", 0)))]) == sample()["sources"][0]


def test_any_mapping_is_accepted():
    assert validate_map(MappingProxyType(changed("nodes", tuple(sample()["nodes"])))).receipt == RECEIPT


@pytest.mark.parametrize("value", [datetime.date(2026, 3, 1), float("nan"), {1: 2}, {"a"}])
def test_data_that_is_not_json(value):
    assert pairs(validate_map(changed("extra", value)).findings) == [("invalid-json", "$")]


def test_data_that_holds_itself():
    data = sample()
    data["extra"] = data
    assert pairs(validate_map(data).findings) == [("map-too-large", "$")]


def test_model_carries_the_archive_and_the_recorded_check():
    data = changed("sources.0.archiveUrl", "https://example.org/copy")
    data["sources"][0]["verification"] = record_for(data["sources"][0]["excerpt"])
    first, second = validate_map(data).map.sources
    assert (first.quote.archive, first.recorded) == ("https://example.org/copy", "2026-02-01")
    assert (second.quote.archive, second.recorded) == ("", None)


def test_model_is_safe_to_encode_and_its_ids_stay_apart():
    data = changed("title", "a\x00b\ud800c\fd\n")
    for name in ("x\x01", "x\x02", "x\ufffd"):
        data["nodes"].append(node(name, sourceId=0))
        data["edges"].append(edge(name, "cache"))
    model = check_text(json.dumps(data)).map
    assert model.title == "a\ufffdb\ufffdc d\n"
    assert len({item.id for item in model.nodes}) == 8
    assert [item.start for item in model.edges[4:]] == [item.id for item in model.nodes[5:]]
    assert model.nodes[5].source_id is None
