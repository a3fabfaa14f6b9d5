"""A splice is an edit to another program's file, small enough to keep and to take back exactly."""

import re
from collections.abc import Iterator

from muniment.models.value import Value


class Splice(Value):
    at: int
    old: str
    new: str

    @classmethod
    def between(cls, before: str, after: str) -> "Splice":
        """Return the splice that replaces the whole lines that differ."""
        old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        return cls(
            at=len("".join(old[:head])),
            old="".join(old[head : len(old) - tail]),
            new="".join(new[head : len(new) - tail]),
        )

    def applied(self, text: str) -> str:
        return text[: self.at] + self.new + text[self.at + len(self.old) :]

    def reversals(self, text: str) -> Iterator[str]:
        """Yield each way to take it back from a text that may have changed since, the likeliest first."""
        places = [found.start() for found in re.finditer(re.escape(self.new), text)] if self.new else [self.at]
        for at in sorted(places, key=lambda place: abs(place - self.at)):
            yield Splice(at=at, old=self.new, new=self.old).applied(text)


def _shared(old: list[str], new: list[str]) -> int:
    """Count the lines that both begin with."""
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
