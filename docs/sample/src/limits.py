LIMIT = 100
TIMEOUT = 60
BATCH_SIZE = 500


def allows(calls: int) -> bool:
    return calls < LIMIT
