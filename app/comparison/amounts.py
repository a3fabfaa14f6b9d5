"""This module reads numbers, units, dates, times and versions, so that two spellings of one value are equal."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

AmountLabel: TypeAlias = Literal["number", "amount", "date", "time", "version"]


class Amount(NamedTuple):
    label: AmountLabel
    """A person would call the amount by this word."""
    dimension: str
    """Only amounts of one dimension can disagree."""
    value: str


_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen twenty".split())}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_MULTIPLES = {"k": 10**3, "thousand": 10**3, "hundred": 100, "m": 10**6, "million": 10**6, "billion": 10**9}
_DAY = 86_400_000
_UNITS = {
    spelling: (dimension, size)
    for dimension, size, spellings in (
        ("duration", 1, "ms millisecond"),
        ("duration", 1_000, "s sec second"),
        ("duration", 60_000, "min minute"),
        ("duration", 3_600_000, "h hr hour"),
        ("duration", _DAY, "d day night"),
        ("duration", 7 * _DAY, "week"),
        ("duration", 30 * _DAY, "month"),
        ("duration", 90 * _DAY, "quarter"),
        ("duration", 360 * _DAY, "year"),  # So that twelve months are a year.
        ("size", 1, "byte"),
        *(("size", 1000**power, f"{prefix}b {prefix}ib") for power, prefix in enumerate("kmgt", 1)),
        ("times", 1, "time"),
        ("share", 1, "% percent"),
        ("money", 1, "dollar euro pound usd eur gbp"),
    )
    for spelling in spellings.split()
}
_EVERY = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "monthly": "month"}
_EVERY |= {"quarterly": "quarter", "yearly": "year", "annually": "year"}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905

_MONTH = rf"(?:{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in _MONTHS)}|sept)"
_ORDINAL = r"(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_NUMBER = rf"(?P<number>\d{{1,3}}(?:,\d{{3}}){{1,6}}|-?\d{{1,18}}(?:\.\d{{1,9}})?|{'|'.join(_NUMBERS)})"
_UNIT = rf"(?P<unit>{'|'.join(_UNITS)})s?"


def _date(found: dict[str, str]) -> Iterator[Amount]:
    """Read a date by its parts, so that "3 March" agrees with "2026-03-03"."""
    for part, text in sorted(found.items()):
        value = text if text.isdecimal() else [name[:3] for name in _MONTHS].index(text[:3]) + 1
        yield Amount("date", part, str(int(value)))


def _time(found: dict[str, str]) -> Iterator[Amount]:
    hour = int(found["hour"])
    if "half" in found:
        hour = hour % 12 + 12 * (found["half"] == "p")
    yield Amount("time", "time", f"{hour}:{found.get('minute', '00')}")


def _named_time(found: dict[str, str]) -> Iterator[Amount]:
    return _time({"hour": "12" if found["name"] == "noon" else "0"})


def _one_of(found: dict[str, str]) -> Iterator[Amount]:
    return _quantity({"number": "1", **found})


def _weekday(found: dict[str, str]) -> Iterator[Amount]:
    yield Amount("date", "weekday", found["name"])


def _version(found: dict[str, str]) -> Iterator[Amount]:
    yield Amount("version", "number", found["number"].removesuffix(".0"))


def _frequency(found: dict[str, str]) -> Iterator[Amount]:
    yield Amount("amount", "frequency", str(_UNITS[_EVERY.get(found["unit"], found["unit"])][1]))


def _quantity(found: dict[str, str]) -> Iterator[Amount]:
    written = found["number"].replace(",", "")
    if len(found) == 1:  # Kept as written, since Python 3.10 is not Python 3.1.
        yield Amount("number", "number", str(_NUMBERS.get(written, written)).removesuffix(".0"))
        return
    dimension, size = _UNITS.get(found.get("unit", ""), ("money" if "currency" in found else "number", 1))
    value = Decimal(_NUMBERS.get(written, written)) * size * _MULTIPLES.get(found.get("multiple", ""), 1)
    yield Amount("number" if dimension == "number" else "amount", dimension, f"{value.normalize():f}")


_Reader = Callable[[dict[str, str]], Iterator[Amount]]
_SPELLINGS: list[tuple[re.Pattern[str], _Reader]] = [
    (re.compile(rf"(?:{pattern})(?![a-z\d_/]|[.:]\d)", re.IGNORECASE | re.ASCII), reader)
    for pattern, reader in (
        (r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _date),
        (rf"(?P<day>\d\d?){_ORDINAL} (?:of )?(?P<month>{_MONTH}){_YEAR}", _date),
        (rf"(?P<month>{_MONTH})\.? (?P<day>\d\d?){_ORDINAL}{_YEAR}", _date),
        (rf"(?<= )(?=(?-i:[A-Z]))(?P<month>{_MONTH}){_YEAR}", _date),
        (r"(?<=in )(?P<year>(?:19|20)\d\d)", _date),
        (r"(?P<name>(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?", _weekday),
        (r"(?P<hour>\d\d?)(?::(?P<minute>\d\d))? ?(?P<half>[ap])\.?m", _time),
        (r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?", _time),
        (r"(?P<name>noon|midnight)", _named_time),
        (r"(?:(?<=for )|(?<=after )|(?<=in )|(?<=is ))an? (?P<unit>minute|hour|day|week|month|year)", _one_of),
        (r"(?:v|version |(?=\d+\.\d+\.\d))(?P<number>\d+(?:\.\d+)*)", _version),
        (rf"(?P<unit>{'|'.join(_EVERY)})", _frequency),
        (
            r"(?:every|each|once an?|once per|per|an?) (?P<unit>second|minute|hour|day|night|week|month|year)",
            _frequency,
        ),
        (rf"(?P<currency>[$€£¥])?{_NUMBER}(?: ?(?P<multiple>{'|'.join(_MULTIPLES)}))??(?:[ -]?{_UNIT})", _quantity),
        (rf"(?P<currency>[$€£¥])?{_NUMBER}(?: ?(?P<multiple>{'|'.join(_MULTIPLES)}))?", _quantity),
    )
]
_ANY_SPELLING = re.compile(
    "|".join(re.sub(r"\?P<\w+>", "?:", each.pattern) for each, _ in _SPELLINGS), re.IGNORECASE | re.ASCII
)
"""Most words are no amount, and this says so in one match."""


def amounts_at(text: str, start: int) -> tuple[list[Amount], int] | None:
    """Return the amounts that are written at `start`, and where they end."""
    if _ANY_SPELLING.match(text, start):
        for pattern, reader in _SPELLINGS:
            if match := pattern.match(text, start):
                parts = {name: part.lower() for name, part in match.groupdict().items() if part}
                return list(reader(parts)), match.end()
    return None
