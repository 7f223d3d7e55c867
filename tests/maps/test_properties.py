"""What holds for any map, tried on seeded mutations of a valid one."""

import copy
import json
import random
import re

import pytest
import yaml

from sphinx_evidence.core.positioned import path_text
from sphinx_evidence.core.rules import RULES
from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import as_text, check_text, edge, node, pairs, record_for, sample

VALUES = [
    *(None, True, False, 0, 7, 1.5, "", " ", "no", "04:10", "a: b #c", "😀", "\x00", [], {}, ["cache"]),
    *("cache", "latency", "bench", "position", "evidence", "contradicts", "2026-03-02", "2025-01-01"),
]
SEEDS = range(12)


def slots(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key, (*path, key)
        yield from slots(value[key], (*path, key))


def mutants(rng, count=25):
    for _ in range(count):
        data = sample()
        data["sources"][0]["verification"] = record_for(data["sources"][0]["excerpt"])
        for _ in range(rng.choice((1, 1, 2, 5))):
            holder, key, _ = rng.choice(list(slots(data)))
            action, value = rng.random(), copy.deepcopy(rng.choice(VALUES))
            if action < 0.2:
                del holder[key]
            elif action < 0.7:
                holder[key] = value
            elif isinstance(holder, list):
                holder.append(copy.deepcopy(holder[key]))
            else:
                holder["extra"] = value
        yield data


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return [shuffled(item, rng) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", SEEDS)
def test_result_depends_on_the_data_and_not_on_how_it_is_written(seed):
    rng = random.Random(seed)
    receipts = {}
    for data in mutants(rng):
        before = as_text(data)
        result = validate_map(data)
        assert as_text(data) == before
        assert result.valid == (not result.findings) == bool(result.receipt) == bool(result.map)
        assert all(RULES[item.rule].in_contract for item in result.findings)
        assert not any(RULES[item.rule].in_contract for item in result.advice)
        for text in (json.dumps(shuffled(data, rng)), yaml.safe_dump(data, allow_unicode=True)):
            twin = check_text(text)
            assert (twin.receipt, twin.metrics) == (result.receipt, result.metrics)
            assert pairs(twin.findings) == pairs(result.findings)
        if result.valid:
            assert receipts.setdefault(result.receipt, data) == data


@pytest.mark.parametrize("seed", SEEDS)
def test_each_finding_points_at_its_value_or_at_the_object_that_lacks_it(seed):
    for data in mutants(random.Random(seed)):
        text = as_text(data)
        values = {"$": data} | {path_text(path): holder[key] for holder, key, path in slots(data)}
        for item in check_text(text).findings:
            path = item.path if item.path in values else re.sub(r"\.\w+$", "", item.path)
            rest = "\n".join(text.split("\n")[item.line - 1 :])[item.column - 1 :]
            assert json.JSONDecoder().raw_decode(rest)[0] == values[path]


@pytest.mark.parametrize("seed", SEEDS)
def test_graph_rules_agree_with_a_transitive_closure(seed):
    rng = random.Random(seed)
    names = "abcdefgh"
    for _ in range(25):
        links = {("b", "a")} | {tuple(rng.sample(names, 2)) for _ in range(rng.randrange(14))}
        leads = set(links)
        for via in names:
            leads |= {(x, y) for x in names for y in names if (x, via) in leads and (via, y) in leads}
        nodes = [node("a", "position"), *map(node, names[1:])]
        data = sample() | {"nodes": nodes, "edges": [edge(*ends) for ends in sorted(links)], "sources": []}
        places = {name: f"$.nodes[{index}]" for index, name in enumerate(names)}
        expected = [("disconnected-node", places[x]) for x in names[1:] if (x, "a") not in leads]
        expected += [("reasoning-cycle", places[x]) for x in names if (x, x) in leads]
        assert pairs(validate_map(data).findings) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_text_gives_findings_inside_the_text(seed):
    rng = random.Random(seed)
    pieces = [*"{}[],:\"'\\\n\t#&*!|>-?%“\x00\xa0 ", "", "NaN", "<<", "---\n", "\\u", "&a ", "*a", ": "]
    for whole in (as_text(sample()), yaml.safe_dump(sample())) * 50:
        text = whole[: rng.choice((len(whole), rng.randrange(len(whole))))]
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randrange(3) :]
        result = check_text(text)
        lines = text.split("\n")
        for item in (*result.findings, *result.advice):
            assert item.column <= len(lines[item.line - 1]) + 1
