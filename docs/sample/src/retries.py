ATTEMPTS = 5


def gives_up(attempt: int) -> bool:
    """@evidence docs/requirements.md#retries Stops after the last attempt."""
    return attempt >= ATTEMPTS
