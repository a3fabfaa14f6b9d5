"""Changing a reading before it is imported, as a preview does when someone unticks or corrects its rows."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from muniment.app.actions.importing.reading import Entries, Entry, Reading


def rewritten(reading: Reading, rewrite: Callable[[int, Entry], Entry | None]) -> Reading:
    """Return a copy in which each entry is what `rewrite` makes of it, given its number. None leaves it out."""
    entries, kept = Entries(), []
    for number, entry in enumerate(reading.entries):
        if changed := rewrite(number, entry):
            entries.append(changed)
            kept.append(number)
    documents = [
        each._replace(numbers=range(bisect_left(kept, each.numbers.start), bisect_left(kept, each.numbers.stop)))
        for each in reading.documents
    ]
    return replace(reading, entries=entries, documents=documents)
