"""The light and dark themes give the colours that painted widgets read, and fill in the style sheet."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from muniment.ui.words import RESOURCES

MONOSPACE = ["SF Mono", "Menlo", "Cascadia Mono", "Consolas", "DejaVu Sans Mono", "monospace"]


class Tone(StrEnum):
    """A tone always goes with words that say the same."""

    PLAIN = "plain"
    ACCENT = "accent"
    GOOD = "good"
    WARNING = "warning"
    DANGER = "danger"


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Colours:
    surface: str
    sunken: str
    selected: str
    chosen: str
    scrim: str
    code_wash: str
    line: str
    outline: str
    text: str
    muted: str
    primary: str
    on_primary: str
    plain: str
    plain_wash: str
    accent: str
    accent_wash: str
    good: str
    good_wash: str
    warning: str
    warning_wash: str
    danger: str
    danger_wash: str

    def ink(self, tone: Tone) -> QColor:
        return QColor(getattr(self, tone))

    def wash(self, tone: Tone) -> QColor:
        return QColor(getattr(self, f"{tone}_wash"))


LIGHT = Colours(
    surface="#ffffff",
    sunken="#f6f7f9",
    selected="#f0f3fe",
    chosen="#e6e9ef",
    scrim="#481b1f2a",
    code_wash="#145b6475",
    line="#e9ebef",
    outline="#d5d9e0",
    text="#1b1f2a",
    muted="#5b6475",
    primary="#3355d6",
    on_primary="#ffffff",
    plain="#485062",
    plain_wash="#eceef2",
    accent="#2f4fcb",
    accent_wash="#e4eafc",
    good="#176636",
    good_wash="#ddf5e4",
    warning="#7a4e06",
    warning_wash="#fdf0d7",
    danger="#a61f1f",
    danger_wash="#fde9e9",
)
DARK = Colours(
    surface="#14161b",
    sunken="#1a1d23",
    selected="#1f2539",
    chosen="#292e39",
    scrim="#96000000",
    code_wash="#1c9ca5b6",
    line="#252932",
    outline="#383d4a",
    text="#e7e9ee",
    muted="#9ca5b6",
    primary="#4665e0",
    on_primary="#ffffff",
    plain="#c3c9d5",
    plain_wash="#282c36",
    accent="#a3b6ff",
    accent_wash="#283358",
    good="#83dba3",
    good_wash="#1a3826",
    warning="#f0c673",
    warning_wash="#3d3017",
    danger="#ffa3a0",
    danger_wash="#432124",
)


def colours() -> Colours:
    """Read it when painting: the appearance can change while the window is open."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(pixels)
    chosen.setWeight(weight)
    return chosen


def apply(appearance: Appearance) -> None:
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = DARK if appearance is Appearance.DARK or (appearance is Appearance.SYSTEM and system_is_dark) else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        base = app.font()
        base.setFamilies(["Inter", *base.families()])
        base.setPixelSize(13)
        base.setFeature(QFont.Tag("calt"), 0)  # Inter would otherwise draw "<-" as an arrow, and "!=" as one sign.
        app.setFont(base)
    template = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    fixed = ", ".join(f'"{family}"' for family in MONOSPACE)
    sheet = template.substitute(asdict(chosen), resources=RESOURCES.as_posix(), monospace=fixed)
    if sheet != app.styleSheet():
        app.setStyleSheet("")  # Qt replaces one sheet with another several times more slowly.
        app.setPalette(_palette(chosen))
        app.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.sunken), QColor(chosen.surface))
    for colour, roles in (
        (chosen.surface, (role.Window, role.Base, role.ToolTipBase)),
        (chosen.sunken, (role.AlternateBase, role.Button)),
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.primary, (role.Highlight, role.Accent)),
        (chosen.on_primary, (role.HighlightedText,)),
        (chosen.accent, (role.Link,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.muted))
    return palette
