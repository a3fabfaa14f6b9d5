"""A process that has been idle for a while looks for work less often, so that it hardly ever wakes."""

import time

_SLOWEST_TICK = 15.0
_SLOWING = 8
"""A tick lasts this fraction of the time for which nothing has happened."""


def tick_after(last_active: float, fastest: float) -> float:
    """Return how many seconds to wait before looking again, given when something last happened."""
    return min(max(fastest, (time.monotonic() - last_active) / _SLOWING), _SLOWEST_TICK)
