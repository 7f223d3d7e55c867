"""Sparing the garbage collector's time."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and keeps them all, in which looking for garbage only takes time."""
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
