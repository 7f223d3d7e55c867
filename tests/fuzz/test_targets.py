"""The fuzzer's seeds, and each input with which it once broke something."""

import pytest

from tests.fuzz import targets

FOUND = {
    targets.positioned: ["],"],
    targets.tags: ["///@evidence"],
    targets.contracts: ["```external-contract\n\x1d\x00"],
    targets.components: ["---\ne:\n---\n\n ", "---\ne:\n---\n## Related\n```\n", "---\nsources:\n-\n---"],
    targets.indexes: ["|](FA-1-.md)", "|Argument|1|Count", "|FA-1 ID|L"],
}


@pytest.mark.parametrize("target", targets.SEEDS, ids=lambda target: target.__name__)
def test_what_must_hold_holds(target):
    assert targets.SEEDS[target]
    for text in (*targets.SEEDS[target], *FOUND.get(target, ())):
        target(text)
