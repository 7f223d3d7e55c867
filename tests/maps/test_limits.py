import json
from collections import Counter

import pytest

from sphinx_evidence.core.findings import Place
from sphinx_evidence.maps import hints
from sphinx_evidence.maps.limits import MAX_BYTES, MAX_DEPTH, MAX_ITEMS
from sphinx_evidence.maps.read import from_data, load_map, parse_map
from sphinx_evidence.maps.validate import check_contract, validate_map
from tests.maps.samples import RECEIPT, as_text, changed, check_text, edge, node, pairs, sample

TOO_LARGE = [("map-too-large", "$")]


def chain(size, end=lambda n: f"n{n - 1}"):
    nodes = [node("n0", "position"), *(node(f"n{n}") for n in range(1, size))]
    return sample() | {
        "nodes": nodes,
        "edges": [edge(f"n{n}", end(n)) for n in range(1, size)],
        "sources": [],
    }


def check(data):
    return check_contract(parse_map(json.dumps(data), Place("/m")))


def test_chain_of_as_many_nodes_as_the_limit():
    result = check(chain(MAX_ITEMS["nodes"]))
    assert (result.valid, result.metrics["claims"]) == (True, MAX_ITEMS["nodes"] - 1)


def test_one_long_loop():
    data = chain(5_000)
    data["edges"].append(edge("n0", "n4999"))
    findings = check(data).findings
    assert Counter(item.rule for item in findings) == {"reasoning-cycle": 5_000}
    assert findings[0].message.endswith("`n4` and 4,995 more")


def test_suggestions_do_not_compare_every_wrong_id_with_every_node(monkeypatch):
    compared = []
    monkeypatch.setattr(hints, "nearest", lambda name, known: compared.append(len(known)))
    findings = check(chain(10_000, lambda n: f"wrong{n}" if n < 9_999 else "N_1")).findings
    assert Counter(item.rule for item in findings) == {"unknown-node": 9_999, "unsupported-position": 1}
    assert sum(compared) <= 1_000_000
    assert findings[-1].fix == "did you mean `n1`?"


@pytest.mark.parametrize("name", MAX_ITEMS)
def test_one_item_too_many(name):
    """@evidence docs/rules/map-contract.md#map-too-large One item past each limit is refused."""
    assert from_data(changed(name, [0] * MAX_ITEMS[name])).error is None
    assert pairs(check(changed(name, [0] * (MAX_ITEMS[name] + 1))).findings) == TOO_LARGE


def test_file_of_exactly_the_limit_and_one_byte_more(tmp_path):
    file = tmp_path / "m.json"
    file.write_bytes(as_text(sample()).encode().ljust(MAX_BYTES))
    assert validate_map(load_map(file)).receipt == RECEIPT
    with file.open("ab") as stream:
        stream.write(b" ")
    assert pairs(validate_map(load_map(file)).findings) == TOO_LARGE
    file.unlink()


@pytest.mark.parametrize("prefix", ["", "# YAML\n"])
@pytest.mark.parametrize("depth", [MAX_DEPTH, MAX_DEPTH + 1, 200_000])
def test_nesting(prefix, depth):
    nested = "[" * (depth - 1) + "]" * (depth - 1)
    result = check_text(prefix + as_text(changed("extra", "here")).replace('"here"', nested))
    assert pairs(result.findings) == ([] if depth == MAX_DEPTH else TOO_LARGE)


def test_alias_bomb():
    levels = (f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30))
    assert pairs(check_text("\n".join(["l0: &l0 x", *levels])).findings) == TOO_LARGE


def test_nesting_through_aliases():
    levels = (f"l{n}: &l{n} [*l{n - 1}]" for n in range(1, MAX_DEPTH + 1))
    assert pairs(check_text("\n".join(["l0: &l0 x", *levels])).findings) == TOO_LARGE
