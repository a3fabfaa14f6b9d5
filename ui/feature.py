"""A module of `ui.pages` says what it adds to the window in one value, named `FEATURE`."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from muniment.ui import pages
from muniment.ui.commands import Command
from muniment.ui.page_context import PageContext
from muniment.ui.places import Place

T = TypeVar("T")


class Page(QWidget):
    """A page is built when it is first visited. It reads nothing until `refresh`, and then only through its context."""

    hints: Sequence[str] = ()
    """The status bar names these few keys."""
    hinted = Signal()

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self.context = context

    def hint(self, hints: Sequence[str]) -> None:
        """Change the keys that the status bar names, when they depend on what the page shows."""
        self.hints = hints
        self.hinted.emit()

    def refresh(self) -> None:
        """The window calls this when the page is shown, and whenever the ledger or the chosen project changes."""

    def commands(self) -> Sequence[Command]:
        """Return the commands that work while the page is shown."""
        return ()

    def reveal(self, subject: str) -> None:
        """Bring forward what `PageContext.go` named, such as a memory's id."""


@dataclass(frozen=True)
class Mount:
    """Several pages at one place become its tabs, in `order`."""

    place: Place
    build: Callable[[PageContext], Page]
    tab: str = ""
    order: int = 1
    reveals: Callable[[str], bool] = lambda subject: False
    """`PageContext.go` turns to this tab for the subjects that it accepts. Any other goes to the first tab."""


@dataclass(frozen=True)
class Reaction(Generic[T]):
    """The window does this when a background job, named in `app/runtime/jobs.py`, has something to report."""

    job: str
    result: type[T]
    show: Callable[[PageContext, T], object]


@dataclass(frozen=True)
class Drop:
    """This takes a file or folder that is dropped on the window. The first in `order` that accepts it gets it."""

    accepts: Callable[[Path], bool]
    handle: Callable[[PageContext, Path], object]
    order: int = 1


@dataclass(frozen=True)
class Feature:
    pages: Sequence[Mount] = ()
    commands: Callable[[PageContext], Sequence[Command]] = lambda context: ()
    """These commands work on every page."""
    reactions: Sequence[Reaction[Any]] = ()
    drops: Sequence[Drop] = ()
    bars: Sequence[Callable[[PageContext], QWidget]] = ()
    """Each stands above the status bar on every page, and hides itself while it has nothing to say."""


def discover() -> list[Feature]:
    modules = (
        importlib.import_module(f"{pages.__name__}.{each.name}") for each in pkgutil.iter_modules(pages.__path__)
    )
    return [module.FEATURE for module in modules if hasattr(module, "FEATURE")]
