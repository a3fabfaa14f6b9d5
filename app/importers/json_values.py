"""This module yields the objects in a JSON file, whether it holds one, an array, a wrapped array or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from muniment.app.importers.json_stream import Fault, values
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.omissions import Skipped

T = TypeVar("T")

_WRAPPERS = ("results", "memories", "records", "conversations", "entities", "relations")


@dataclass(frozen=True, slots=True)
class Item:
    where: str
    fields: dict[str, Any]


def objects(source: Source) -> Iterator[Item | Skipped]:
    for place, value in values(source):
        where = f"{source.label}:{place}"
        if isinstance(value, Fault):
            yield Skipped(where=where, why=value.why)
        else:
            yield from _unwrapped(where, value)


def each_object(items: Iterable[Item | Skipped], read: Callable[[Item], Iterable[T]]) -> Iterator[T | Skipped]:
    """One object that cannot be read is named, and spoils no other."""
    for item in items:
        if isinstance(item, Skipped):
            yield item
            continue
        try:
            yield from read(item)
        except BadInput as error:
            yield Skipped(where=item.where, why=error.cause)


def mapping(value: object) -> dict[str, Any]:
    """Other tools' formats drift, so a field of the wrong type counts as a missing one."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _unwrapped(where: str, value: object) -> Iterator[Item | Skipped]:
    if isinstance(value, dict) and "content" not in value:
        lists = [value[key] for key in _WRAPPERS if isinstance(value.get(key), list)]
        value = [each for inner in lists for each in inner] if lists and "name" not in value else value
    for number, each in enumerate(value, 1) if isinstance(value, list) else [(0, value)]:
        place = f"{where} (record {number})" if number else where
        yield Item(place, each) if isinstance(each, dict) else Skipped(where=place, why="It is not a JSON object.")
