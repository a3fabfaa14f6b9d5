"""Forms are made of these fields."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from muniment.models.vocabulary import Word
from muniment.ui.widgets.describe import said
from muniment.ui.widgets.layout import styled
from muniment.ui.widgets.text import label

T = TypeVar("T")
V = TypeVar("V", bound=Word)
W = TypeVar("W", bound=QWidget)


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setHorizontalSpacing(14)
        self.setVerticalSpacing(9)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def field(self, title: str, widget: W) -> W:
        """The title is also the field's accessible name."""
        caption = label(title, "muted")
        if title:
            widget.setAccessibleName(title)
            caption.setMinimumHeight(32 if isinstance(widget, QLineEdit | QComboBox | QSpinBox | QPlainTextEdit) else 0)
        self.addRow(caption, widget)
        return widget


class Choice(QComboBox, Generic[T]):
    """A person chooses one of some values, each by its title."""

    def __init__(self, options: Mapping[T, str], value: T | None = None) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._values: list[T] = []
        self.offer(options, value)

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]

    def offer(self, options: Mapping[T, str], value: T | None = None) -> None:
        """Replace the options."""
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        if value in options:
            self.choose(cast(T, value))

    def choose(self, value: T) -> None:
        self.setCurrentIndex(self._values.index(value))


def titled(words: Iterable[V]) -> dict[V, str]:
    """Turn a vocabulary into the options of a `Choice`."""
    return {word: said(word) for word in words}


def line(placeholder: str = "", text: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=placeholder)
    made.setAccessibleName(placeholder)
    return made


def secret(placeholder: str = "") -> QLineEdit:
    made = line(placeholder)
    made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


def number(value: int, lowest: int, highest: int, suffix: str = "") -> QSpinBox:
    made = QSpinBox(minimum=lowest, maximum=highest, suffix=suffix)
    made.setValue(value)
    return made


def text_box(text: str = "", *, read_only: bool = False, role: str = "") -> QPlainTextEdit:
    """Make a field of several lines. The role `code` sets them in a fixed width."""
    made = styled(QPlainTextEdit(text, tabChangesFocus=True, readOnly=read_only), role=role)
    if read_only:
        flags = Qt.TextInteractionFlag
        made.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
    return made
