"""These functions translate the window's text, and put times, authors and scopes into plain words."""

import gettext
from pathlib import Path

from PySide6.QtCore import QLocale

from muniment import resources
from muniment.models.instants import DAY, HOUR, MINUTE, Instant, in_local_zone, to_datetime
from muniment.ui.markdown import MemoryText

RESOURCES = Path(resources.__file__).parent

_LANGUAGES = [each.replace("-", "_") for each in QLocale.system().uiLanguages()[:1]]
_CATALOGUE = gettext.translation("muniment", RESOURCES / "locale", _LANGUAGES, fallback=True)


def tr(text: str) -> str:
    return text and _CATALOGUE.gettext(text)  # To gettext, the empty text names the catalogue's header.


def counted(one: str, many: str, count: int) -> str:
    """Both forms say `{n}` where the number goes."""
    return _CATALOGUE.ngettext(one, many, count).replace("{n}", f"{count:,}")


def ago(instant: Instant, now: Instant) -> str:
    passed = now - instant
    if passed < MINUTE:
        return tr("just now")
    if passed < HOUR:
        return tr("{n} min ago").format(n=passed // MINUTE)
    if passed < DAY:
        return tr("{n} h ago").format(n=passed // HOUR)
    if passed < 14 * DAY:
        return counted("{n} day ago", "{n} days ago", passed // DAY)
    return day(instant, now)


def day(instant: Instant, now: Instant) -> str:
    """A bare date is a whole day in UTC, so its first and last instants keep that date in every zone."""
    then, today = to_datetime(instant) if instant % DAY in (0, DAY - 1) else in_local_zone(instant), in_local_zone(now)
    near = {-1: tr("yesterday"), 0: tr("today"), 1: tr("tomorrow")}
    dated = f"{then.day} {QLocale().monthName(then.month, QLocale.FormatType.ShortFormat)}"
    return near.get((then.date() - today.date()).days, dated if then.year == today.year else f"{dated} {then.year}")


def moment(instant: Instant, now: Instant) -> str:
    return f"{day(instant, now)} {in_local_zone(instant):%H:%M}"


def name_of(author: str) -> str:
    """`agent:codex` is said as `codex`."""
    return author.partition(":")[2] or author


def scope_name(scope: str) -> str:
    return scope or tr("everywhere")


def quoted(text: str, limit: int = 60) -> str:
    """Quote the first words of a text. A memory is quoted by its rule, without its headings or Markdown."""
    line = " ".join((text.body.text if isinstance(text, MemoryText) else text).split())
    return f"“{line if len(line) <= limit else line[: limit - 1].rstrip() + '…'}”"
