"""This module reads the days that a memory names, in the commonest languages: "3. März", "2027-03-01", "tomorrow"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from muniment.models.errors import BadInput
from muniment.models.instants import Instant, start_of, to_datetime
from muniment.models.text import prose_of

_MONTH_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WEEKDAY_NAMES = ("monday montag", "tuesday dienstag", "wednesday mittwoch", "thursday donnerstag", "friday freitag")
_WEEKDAYS = {
    name: number
    for number, names in enumerate((*_WEEKDAY_NAMES, "saturday samstag", "sunday sonntag"))
    for name in names.split()
}
_DAYS_AHEAD = {
    r"tonight|heute abend|ce soir|esta noche|今晚|今夜": 0,
    r"day after tomorrow|übermorgen|après-demain|pasado mañana|dopodomani|后天|明後日": 2,
    r"tomorrow|(?<!am )(?<!jeden )(?<!guten )morgen|demain|(?<!la )mañana|domani|amanhã|завтра|明天|明日": 1,
    r"this week(?:end)?|diese woche|cette semaine|esta semana|这周|今週": 7,
    r"next week(?:end)?|nächste woche|semaine prochaine|próxima semana|prossima settimana|下周|来週": 14,
    r"next month|nächsten monat|mois prochain|próximo mes|prossimo mese|下个月|来月": 62,
    r"next year|nächstes jahr|année prochaine|próximo año|prossimo anno|明年|来年": 730,
}
"""Each gives the most days after which what it speaks of has surely passed."""
_UNIT_DAYS = {"day": 1, "tag": 1, "week": 7, "woche": 7, "month": 31, "monat": 31}
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "six": 6, "einer": 1, "zwei": 2, "drei": 3}

_MONTH = "|".join(sorted(_MONTHS, key=len, reverse=True))
_DAY = r"(\d{1,2})(?:st|nd|rd|th|er|\.|o)?"
_YEAR = r"(?:,? (?:de )?(\d{4}))?\b"
_DAY_FIRST = re.compile(rf"(?<![\w.]){_DAY} (?:of |de )?(?!may [a-z])(?i:({_MONTH}))\b\.?{_YEAR}")
_MONTH_FIRST = re.compile(rf"\b(?!may )(?i:({_MONTH})\.? {_DAY}(?![\d:]){_YEAR})")
_WHOLE_MONTH = re.compile(rf"(?<!\d )(?<!\d\. )(?<!\d de )\b({_MONTH}) (?:de )?(\d{{4}})\b", re.IGNORECASE)
_IN_FIGURES = re.compile(r"(?<![\w./-])(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})(?![\d/-]|\.\w)")
_LETTERS = re.compile(r"[^\W\d_]+")
_IN_HAN = re.compile(r"(?:(\d{4})年)?(\d{1,2})月(\d{1,2})[日号]")
_AHEAD = re.compile(
    r"(?<![a-z])(?:{})(?![a-z])".format("|".join(f"({words})" for words in _DAYS_AHEAD)), flags=re.IGNORECASE
)
_IN_A_WHILE = re.compile(rf"(?i)\bin (\d{{1,3}}|{'|'.join(_NUMBERS)}) ({'|'.join(_UNIT_DAYS)})(?:s|e?n)?\b")
_COMING_WEEKDAY = re.compile(rf"(?i)\b(next|this|coming|nächsten|diesen|kommenden) ({'|'.join(_WEEKDAYS)})\b")
_OTHERWISE_RELATIVE = re.compile(
    rf"(?i)\b(?:today|yesterday|(?:last|this) (?:night|week|month|year)|(?:days?|weeks?|months?|years?) ago"
    rf"|(?:last|on|by|until) (?:{'|'.join(_WEEKDAYS)})|heute|gestern|aujourd['’]hui|hoy|ayer|oggi|hoje)\b"
    r"|今天|昨天|今日|昨日"
)
_DAY_SAID = re.compile(r" \(said on (\d{4}-\d\d-\d\d)\)$")


def with_day_said(text: str, said_at: Instant | None) -> str:
    """Append the day on which something was said, if words such as "tomorrow" mean nothing without it."""
    words = prose_of(text)
    relative = any(each.search(words) for each in (_AHEAD, _IN_A_WHILE, _COMING_WEEKDAY, _OTHERWISE_RELATIVE))
    if said_at is None or not relative or _DAY_SAID.search(text):
        return text
    return f"{text} (said on {to_datetime(said_at).date()})"


def day_said(text: str, recorded_at: Instant) -> date:
    """Return the day that the text says it was said on, or else the day on which it was recorded."""
    said = _DAY_SAID.search(text)
    recorded = to_datetime(recorded_at).date()
    return next(_in_figures(said[1]), recorded) if said else recorded


def days_named(text: str, said: date) -> list[date]:
    """Return the last day of each time that the text names. A day without a year is the next one after `said`."""
    words = prose_of(_DAY_SAID.sub("", text))
    try:
        return [*_relative(words, said), *(_absolute(words, said) if re.search(r"\d", words) else ())]
    except OverflowError:  # The calendar ends in the year 9999.
        return []


def _relative(words: str, said: date) -> Iterator[date]:
    ahead = list(_DAYS_AHEAD.values())
    yield from (said + timedelta(ahead[(each.lastindex or 1) - 1]) for each in _AHEAD.finditer(words))
    for count, unit in _IN_A_WHILE.findall(words.lower()):
        yield said + timedelta((_NUMBERS.get(count) or int(count)) * _UNIT_DAYS[unit])
    for _, weekday in _COMING_WEEKDAY.findall(words.lower()):
        yield said + timedelta((_WEEKDAYS[weekday] - said.weekday() - 1) % 7 + 1)


def _absolute(words: str, said: date) -> Iterator[date]:
    for written in _IN_FIGURES.findall(words):
        yield from _in_figures(written)
    spelled = [(year, int(month), day) for year, month, day in _IN_HAN.findall(words)]
    # Every fold comes here, and the patterns that list the months are slow.
    if _MONTHS.keys().isdisjoint(_LETTERS.findall(words.lower())):
        words = ""
    spelled += [(year, _month(month), day) for day, month, year in _DAY_FIRST.findall(words)]
    spelled += [(year, _month(month), day) for month, day, year in _MONTH_FIRST.findall(words)]
    for year, month, day in spelled:
        next_one = said.year + ((month, int(day)) < (said.month, said.day))
        yield from _in_figures(f"{year or next_one}-{month:02}-{int(day):02}")
    for month, year in _WHOLE_MONTH.findall(words):
        for first in _in_figures(f"{year}-{_month(month):02}-01"):
            yield first.replace(day=monthrange(first.year, first.month)[1])


def _month(name: str) -> int:
    return _MONTHS.get(name.lower(), 0)


def _in_figures(written: str) -> Iterator[date]:
    """Yield the day, unless there is none such or the figures could mean two."""
    try:
        yield to_datetime(start_of(written)).date()
    except (BadInput, OverflowError):
        return
