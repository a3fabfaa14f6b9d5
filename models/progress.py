"""Long work reports through a callback. A door cancels the work by raising from it, which rolls the work back."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, TypeVar

Progress: TypeAlias = Callable[[str, int, int], None]
"""It takes the stage, how much of it is done, and how much there is."""

T = TypeVar("T")


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress that nobody watches."""


def reporting(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % 200 == 0:
            progress(stage, done, len(items))
        yield item


def in_batches(items: Sequence[T], size: int, stage: str = "", progress: Progress = silent) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(stage, start, len(items))
        yield items[start : start + size]
