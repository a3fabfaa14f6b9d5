"""This rule says which automatic backups to keep."""

from collections.abc import Collection
from datetime import datetime

_PERIODS = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 12}


def worth_keeping(taken: Collection[datetime]) -> set[datetime]:
    """Return the newest of each of the last 7 days, 4 weeks and 12 months that have one.

    Periods are counted rather than measured, so that a long absence or a wrong clock throws nothing away.
    """
    kept: set[datetime] = set()
    for period, count in _PERIODS.items():
        newest = {when.strftime(period): when for when in sorted(taken)}
        kept.update(list(newest.values())[-count:])
    return kept
