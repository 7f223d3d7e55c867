from tests.sources.support import server

__all__ = ["server"]
