"""The ledger keeps time as whole milliseconds since 1970, in UTC."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, WithJsonSchema

from muniment.models.errors import BadInput

Instant: TypeAlias = int

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR
FOREVER: Instant = 2**53 - 1
DAWN: Instant = -62_135_510_400_000
"""This stands for a start that nobody knows: the second day of the calendar, which every zone can print."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CALENDAR = range(DAWN, 253_402_300_800_000)
_MILLISECOND = timedelta(milliseconds=1)
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\. ?\d{4}")  # Wherever dates are written so, the day comes first.
_UNITS = {
    spelling: size
    for size, spellings in (
        (1000, "s sec secs second seconds"),
        (MINUTE, "m min mins minute minutes"),
        (HOUR, "h hr hrs hour hours"),
        (DAY, "d day days"),
        (7 * DAY, "w wk wks week weeks"),
    )
    for spelling in spellings.split()
}


def to_datetime(instant: Instant) -> datetime:
    return _EPOCH + instant * _MILLISECOND


@lru_cache(maxsize=4096)
def iso(instant: Instant) -> str:
    precision = "milliseconds" if instant % 1000 else "seconds"
    return to_datetime(instant).isoformat(timespec=precision).replace("+00:00", "Z")


def in_local_zone(instant: Instant) -> datetime:
    """This is for people only. Nothing stored or signed depends on the time zone."""
    try:
        return to_datetime(instant).astimezone()
    except (OverflowError, OSError):  # The calendar's last day has no morrow, and Windows has no zones before 1970.
        return to_datetime(instant)


def local(instant: Instant, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return in_local_zone(instant).strftime(pattern)


def start_of(text: str) -> Instant:
    """Return the time that the text names, or for a bare date the first instant of that day."""
    return _span(text)[0]


def end_of(text: str) -> Instant:
    """Return the time that the text names, or for a bare date the last instant of that day."""
    return _span(text)[1]


def assumed_utc(value: object) -> bool:
    """Say whether a valid time gives a time of day and no zone, so that it is read as UTC."""
    text = value.isoformat() if isinstance(value, date) else value
    if not isinstance(text, str) or not text.strip():
        return False
    return start_of(text) == end_of(text) and _moment(text.strip()).tzinfo is None


def duration(text: str) -> int:
    """Return the milliseconds in `90m`, `24h` or `7d`. A bare number is hours."""
    match = re.fullmatch(r"(\d{1,5})\s*([a-z]*)", text.strip().lower())
    if not match or (unit := match[2] or "h") not in _UNITS:
        raise BadInput(
            f"{text[:40]!r} is not a length of time in seconds, minutes, hours, days or weeks.",
            "Write it like 90m, 24h or 7d.",
        )
    return int(match[1]) * _UNITS[unit]


@lru_cache(maxsize=4096)
def _span(text: str) -> tuple[Instant, Instant]:
    text = text.strip()
    moment = _moment(text)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    first = (moment - _EPOCH) // _MILLISECOND
    return first, first if re.search(r"(?i):|\dT\d|\d ?[ap]m\b", text) else first + DAY - 1


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return _spelled_out(text)


def _spelled_out(text: str) -> datetime:
    """Read a date as people type it, but only if every reading agrees and no part is left to a default."""
    from dateutil import parser

    day_first = [False] if re.match(r"\d{4}\D", text) else [True] if _DOTTED.match(text) else [False, True]
    defaults = [datetime(2000, 1, 1), datetime(2004, 3, 3)]  # noqa: DTZ001
    try:
        readings = {
            parser.parse(text[:80], default=each, dayfirst=order, tzinfos=_zone)
            for each in defaults
            for order in day_first
        }
    except (ValueError, OverflowError):
        raise BadInput(f"{text[:40]!r} is not a date.", "Write it like 2026-05-03 or 2026-05-03T14:00Z.") from None
    if len(readings) > 1:
        raise BadInput(f"{text[:40]!r} could mean more than one day.", "Write the year first, like 2026-05-03.")
    return readings.pop()


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    """An abbreviation such as CST names several zones, and must not be taken for UTC."""
    if offset is None and name:
        raise BadInput(
            f"{name!r} could mean more than one time zone.", "Write its offset, like 2026-05-03T14:00-05:00."
        )
    return None if offset is None else timezone(timedelta(seconds=offset))


def _read(value: object, end: int) -> object:
    if isinstance(value, date):
        value = value.isoformat()
    if isinstance(value, str):
        try:
            value = _span(value)[end] if value.strip() else None
        except BadInput as error:
            raise ValueError(str(error)) from None
    if isinstance(value, int) and value not in _CALENDAR:
        raise ValueError("the time is not between 0001-01-02 and 9999-12-31")
    return value


_AS_TEXT = PlainSerializer(iso, return_type=str, when_used="json-unless-none")
_TEXT = {"type": "string", "format": "date-time"}
_OPTIONAL_TEXT = WithJsonSchema({"anyOf": [_TEXT, {"type": "null"}]})

# Fields that are integers in Python and ISO 8601 text in JSON.
Time = Annotated[Instant, BeforeValidator(lambda value: _read(value, 0)), _AS_TEXT, WithJsonSchema(_TEXT)]
StartTime = Annotated[Instant | None, BeforeValidator(lambda value: _read(value, 0)), _AS_TEXT, _OPTIONAL_TEXT]
EndTime = Annotated[Instant | None, BeforeValidator(lambda value: _read(value, 1)), _AS_TEXT, _OPTIONAL_TEXT]

SignedInstant = Annotated[Instant, AfterValidator(lambda value: _read(value, 0))]
"""An event's facts hold a time as an integer, which must lie within the calendar."""
