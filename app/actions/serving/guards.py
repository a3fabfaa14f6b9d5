"""A guard holds a tool call back, or has the person asked first. It can only withhold, and it is no sandbox."""

from typing import NamedTuple

from muniment.app.actions.packets.assembling import Occasion
from muniment.app.actions.packets.issuing import issue_text
from muniment.app.actions.serving.locating import touch_of
from muniment.app.actions.serving.session import Session
from muniment.app.actions.serving.session_state import session_state
from muniment.app.actions.workspace import Workspace
from muniment.app.packets import drawing
from muniment.app.store.packets import sessions
from muniment.app.store.read_transaction import ReadTransaction
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.errors import BudgetTooSmall, Unavailable
from muniment.models.packets.moments import GUARD_LABELS, Drawn, Moment
from muniment.models.packets.packet import Manifest
from muniment.models.packets.sessions import SessionNotes, ToolCall
from muniment.models.vocabulary import Guard

_MOST_NAMED = 3


class Tripped(NamedTuple):
    guard: Guard
    words: str
    """These are the memories' words, for the person."""
    packet: str
    """The agent is given this as the reason."""


def tripped_by(workspace: Workspace, session: Session, call: ToolCall, *, client_asks: bool) -> Tripped | None:
    """Return the strictest guard that the call trips. Its firing is recorded by its packet's receipt.

    Where the client cannot ask the person, the agent must. That guard then rests from the person's next prompt until
    the one after it.
    """
    with session_state(workspace, session) as state:
        if not state.corpus.guarded:
            return None
        touch = touch_of(call, session.folder, state.folder)
        guarded = (state.reader.memory(each.id) for each in drawing.meeting(state.corpus, touch) if each.guard)
        resting = frozenset() if client_asks else _main_notes(state.view, session, state.notes).answered
        tripped = [
            memory
            for memory in guarded
            if memory and memory.claim and touch.trips(memory.claim.applies_when, memory.claim.content)
            if memory.guard is Guard.BLOCK or (memory.guard is Guard.ASK and memory.id not in resting)
        ]
        if not tripped:
            return None
        guard = max((each.guard for each in tripped), key=lambda each: each.rank)
        named = [each for each in tripped if each.guard is guard][:_MOST_NAMED]
        ids = tuple(each.id for each in named)
        request = state.request(Moment.GUARD, GUARD_LABELS[guard])

    def with_receipt(change: WriteTransaction, manifest: Manifest) -> None:
        notes = sessions.notes_of(change, session.key) or state.notes
        sessions.keep_notes(change, session.key, notes.but(served=notes.served | set(ids)))
        if guard is Guard.ASK:
            main = _main_notes(change, session, SessionNotes(folder=notes.folder))
            sessions.keep_notes(change, session.main.key, main.but(asked=main.asked | set(ids)))

    try:
        occasion = Occasion(Drawn(due=ids))
        packet, _ = issue_text(workspace, request, meaning=False, occasion=occasion, with_receipt=with_receipt)
    except (BudgetTooSmall, Unavailable):  # No text is served without a receipt, but the guard still holds.
        packet = f"Its words could not be served just now. The tool `explain` gives them for {', '.join(ids)}."
    return Tripped(guard, " ".join(each.wording.content for each in named), packet)


def _main_notes(view: ReadTransaction, session: Session, otherwise: SessionNotes) -> SessionNotes:
    """The person answers in the main context, also when it was a subagent that had to ask."""
    return sessions.notes_of(view, session.main.key) or otherwise
