"""These functions open other pages' dialogs. Each imports its module late, so that the first card waits for none."""

from collections.abc import Callable, Sequence

from muniment.models.record import Record
from muniment.ui.page_context import PageContext


def choose_client(context: PageContext) -> None:
    from muniment.ui.pages.agents import connecting

    connecting.choose_client(context)


def choose_import(context: PageContext) -> None:
    from muniment.ui.pages import importing

    importing.choose_import(context)


def choose_project(context: PageContext) -> None:
    from muniment.ui.pages.files import adding

    adding.choose_project(context)


def ask_for_chat(context: PageContext) -> None:
    from muniment.ui.pages.importing import from_chat

    from_chat.ask_for_chat(context)


def ask_to_escalate(context: PageContext, ids: Sequence[str]) -> None:
    from muniment.ui.pages.team import escalating

    escalating.ask_to_escalate(context, ids)


def ask_to_retract(context: PageContext, record: Record) -> None:
    from muniment.ui.memory import withdrawal

    withdrawal.ask_to_retract(context, record)


def pick_memory(context: PageContext, title: str, but_not: str, then: Callable[[Record], object]) -> None:
    from muniment.ui.memory import picker

    picker.pick_memory(context, title, but_not, then)
