"""These functions change a reading before it is imported, as a preview does when someone unticks or corrects rows."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import replace

from muniment.app.actions.importing.matching import identity
from muniment.app.actions.importing.reading import Entries, Entry, Reading
from muniment.models.memories.claim import Claim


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


def as_chosen(reading: Reading, choices: Mapping[int, Claim | None]) -> Reading:
    """Apply what a person chose in a preview, by entry number. A choice holds for the entry's repeats too."""
    if not choices:
        return reading
    chosen = {
        identity(entry.claim): choices[number] for number, entry in enumerate(reading.entries) if number in choices
    }

    def rewrite(_: int, entry: Entry) -> Entry | None:
        claim = chosen.get(identity(entry.claim), entry.claim)
        return entry._replace(claim=claim.but(source=entry.claim.source)) if claim else None

    return rewritten(reading, rewrite)
