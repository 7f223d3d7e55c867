import pytest
from contract import Contract

SIZES = ["car", "van", pytest.param("bus", marks=pytest.mark.slow)]


class TestWood(Contract):
    works = True


class TestIron(Contract):
    works = False


@pytest.mark.parametrize("size", SIZES)
def test_sizes(size):
    assert size


@pytest.mark.parametrize("hour", [1, 2])
@pytest.mark.parametrize(("day", "rate"), [("mon", 1), ("sun", 2)])
def test_tolls(hour, day, rate):
    assert rate
