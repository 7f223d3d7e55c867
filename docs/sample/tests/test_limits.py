from limits import LIMIT, allows


def test_refuses_past_the_limit() -> None:
    assert allows(LIMIT - 1)
    assert not allows(LIMIT)
