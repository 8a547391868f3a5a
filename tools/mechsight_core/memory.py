"""Keep a long-lived process's memory flat."""

import sys
from contextlib import suppress
from functools import cache

M_ARENA_MAX, HEAPS = -8, 2


@cache
def share_heaps() -> None:
    """glibc spreads threads over eight heaps a core, and each keeps the most it ever held.

    Our threads are short-lived and take turns under the GIL, so they gain nothing from that.
    """
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, HEAPS)
