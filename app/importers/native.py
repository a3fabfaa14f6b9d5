"""This module reads Muniment's own records. Tables and other tools' records are read by being put in this shape."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from muniment.app.importers.json_values import each_object, mapping, objects
from muniment.app.importers.limits import MAX_RECORDS
from muniment.app.importers.sources import Source
from muniment.models.errors import BadInput
from muniment.models.fields import MAX_NOTE, Names, listed
from muniment.models.files.imports import Found
from muniment.models.memories.claim import Claimed, Draft, Reference, Wording
from muniment.models.memories.conditions import CONDITION_FIELDS
from muniment.models.omissions import Skipped
from muniment.models.value import Value
from muniment.models.vocabulary import PromotionState, Relation, Standing

_GROUPS = {"provenance": "", "transaction_time": "", "valid_time": "valid_"}
"""Each group has the prefix that its fields take when they stand at the top."""
_CLAIMS = frozenset(Claimed.model_fields)
_WORDING = frozenset({*Wording.model_fields, *CONDITION_FIELDS}) - {"claimed"}
_LINKS = frozenset({*Relation, "unresolved", "edges"})
_TIMES = frozenset({"valid_from", "valid_to", "recorded_at", "promoted_at", "review_by"})
_STATES = {standing.value: standing.state for standing in Standing}
_SECONDS = range(10**8, 10**11)

FIELDS = _CLAIMS | _WORDING | {*Relation, "superseded_by", "edges"}


class _Successors(Value):
    superseded_by: Names = ()


def recognises(fields: Mapping[str, Any]) -> bool:
    return "content" in map(field_name, fields) and "role" not in fields


def read(source: Source) -> Iterator[Found | Skipped]:
    """Counting costs far less than validating, so a file that could hold too many is counted first."""
    if source.size > MAX_RECORDS * len('{"content":1}') and next(islice(objects(source), MAX_RECORDS, None), None):
        raise BadInput(f"It holds more than the limit of {MAX_RECORDS:,} records.", "Split it, and import the parts.")
    return each_object(objects(source), lambda item: [to_found(item.where, _as_stated(item.fields))])


def _as_stated(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Other readers guess the stakes. Here they are the file's own word."""
    return {**record, "gave_stakes": True} if _given(record).get("stakes") else record


def to_found(where: str, record: Mapping[str, Any]) -> Found:
    """Grouped fields may also stand at the top, as they must in a table: `source`, `valid_from` and so on."""
    fields = _flattened(record)
    for name in _TIMES.intersection(fields):
        fields[name] = epoch_time(fields[name], name)
    if "review_by" in fields:
        fields.pop("reopen_conditions", None)  # It only states that date.
    successors = _Successors.parse(fields).superseded_by if "superseded_by" in fields else ()
    wording = {"source": where[-MAX_NOTE:]} | {name: fields[name] for name in _WORDING.intersection(fields)}
    if claims := {name: fields[name] for name in _CLAIMS.intersection(fields)} | _state(fields, successors):
        wording["claimed"] = Claimed.parse(claims)
    if not _LINKS.isdisjoint(fields):
        wording["references"] = _references(fields)
    return Found(where, Draft.parse(wording), successors)


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    """`Valid from`, `validFrom` and `valid-from` all name `valid_from`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key)).strip("_").lower()


def epoch_time(value: object, name: str) -> object:
    """A number is seconds or milliseconds since 1970; one too small to be either is not guessed at."""
    if not isinstance(value, int | float):
        return value
    if not _SECONDS.start <= value < _SECONDS.stop * 1000:
        raise BadInput(f"Bad {name}: {value} is not a date; write it like 2026-05-03.", "Correct it and try again.")
    return int(value * 1000 if value < _SECONDS.stop else value)


def _flattened(record: Mapping[str, Any]) -> dict[str, Any]:
    fields = _given(record)
    for group, prefix in _GROUPS.items():
        if group not in fields:
            continue
        if not isinstance(fields[group], dict):
            raise BadInput(f"Bad {group}: it is not an object.", "Correct it and try again.")
        fields |= {prefix + name: value for name, value in _given(fields[group]).items()}
    earlier = mapping(fields.get("claimed"))
    if str(fields.get("author")).startswith("system:") and earlier.get("author"):
        fields["author"] = earlier["author"]  # It was imported before; the author to keep is the first one named.
    return fields


def _given(record: Mapping[str, Any]) -> dict[str, Any]:
    return {field_name(key): value for key, value in record.items() if value not in (None, "", [])}


def _state(fields: Mapping[str, Any], successors: tuple[str, ...]) -> dict[str, PromotionState]:
    """Where no state is given, a finer word or a named successor implies one."""
    if "promotion_state" in fields:
        return {}
    if state := _STATES.get(str(fields.get("standing")).lower()):
        return {"promotion_state": state}
    ended = successors or str(fields.get("epistemic_status")).strip().lower() == PromotionState.SUPERSEDED
    return {"promotion_state": PromotionState.SUPERSEDED} if ended else {}


def _references(fields: Mapping[str, Any]) -> tuple[Reference, ...]:
    """An edge carries a state, so it wins over the same link in a plain list."""
    written: list[object] = [
        {"type": relation, "to": target}
        for relation in Relation
        if relation in fields
        for target in _list(fields[relation])
    ]
    written += [*_list(fields.get("unresolved")), *_list(fields.get("edges"))]
    if not all(isinstance(each, dict) for each in written):
        raise BadInput('Bad edges: each is an object with "type" and "to".', "Correct it and try again.")
    references = [Reference.parse(_given(mapping(each))) for each in written]
    return tuple({(each.type, each.to): each for each in references}.values())


def _list(value: object) -> list[object]:
    found = listed(value)
    return list(found) if isinstance(found, list | tuple) else []
