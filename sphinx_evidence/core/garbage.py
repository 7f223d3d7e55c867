"""Pausing Python's garbage collector."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def garbage_collector_paused() -> Iterator[None]:
    """For an analysis that keeps all that it makes, so that looking for garbage only takes time.

    After one edit to 200 pages of 10 claims, a build took 1.7 s of processor time, and 2.2 s without this.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on and not gc.get_freeze_count():
            # This moves it all to the oldest generation at once. Otherwise it is searched twice on the way.
            gc.freeze()
            gc.unfreeze()
        if was_on:
            gc.enable()
