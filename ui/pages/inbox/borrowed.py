"""Dialogs of other pages. Each is imported when it is wanted, so that the first card waits for none of them."""

from collections.abc import Callable, Sequence

from muniment.models.record import Record
from muniment.ui.page_context import Desk


def choose_client(desk: Desk) -> None:
    from muniment.ui.pages.agents import connecting

    connecting.choose_client(desk)


def choose_import(desk: Desk) -> None:
    from muniment.ui.pages import importing

    importing.choose_import(desk)


def ask_to_escalate(desk: Desk, ids: Sequence[str]) -> None:
    from muniment.ui.pages.team import escalating

    escalating.ask_to_escalate(desk, ids)


def ask_to_retract(desk: Desk, record: Record) -> None:
    from muniment.ui.memory import withdrawal

    withdrawal.ask_to_retract(desk, record)


def pick_memory(desk: Desk, title: str, but_not: str, then: Callable[[Record], object]) -> None:
    from muniment.ui.memory import picker

    picker.pick_memory(desk, title, but_not, then)
