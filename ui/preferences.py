"""The window keeps its own settings in the home folder. They hold no memory text."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings

from muniment.app.keys.home import Home
from muniment.ui.theme import Appearance

T = TypeVar("T")


@dataclass(frozen=True)
class Preference(Generic[T]):
    name: str
    default: T


class Use(Enum):
    """The first run asks what the workspace is for."""

    WORK = "work"
    PERSONAL = "personal"
    BOTH = "both"


USE = Preference("use", Use.WORK)
HIDE_AT_START = Preference("hide_until_unlocked", False)
APPEARANCE = Preference("appearance", Appearance.SYSTEM)
IDLE_MINUTES = Preference("lock_after_minutes", 15)
TRAY = Preference("tray", True)
DIGEST = Preference("digest", True)
DIGEST_DAY = Preference("digest_day", "")
GEOMETRY = Preference("geometry", QByteArray())


class Preferences:
    def __init__(self, home: Home) -> None:
        self._file = QSettings(str(home.path / "window.ini"), QSettings.Format.IniFormat)

    def get(self, preference: Preference[T]) -> T:
        kind, stored = type(preference.default), self._file.value(preference.name)
        if stored is None:
            return preference.default
        try:
            return cast(T, str(stored).lower() == "true" if kind is bool else cast(Any, kind)(stored))
        except (TypeError, ValueError):  # The file was edited by hand.
            return preference.default

    def put(self, preference: Preference[T], value: T) -> None:
        self._file.setValue(preference.name, value.value if isinstance(value, Enum) else value)
        self._file.sync()
