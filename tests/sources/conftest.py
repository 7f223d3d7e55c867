from tests.sources.support import server

__all__ = ["server"]

collect_ignore = ["road"]
