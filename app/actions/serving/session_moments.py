"""These actions serve a session at its start, at each prompt, and when it touches a file or runs a command.

Each moment with something to say issues a real packet, and notes what the context now holds in the same transaction
as the receipt. A moment with nothing to say issues nothing. No prompt, path or command is ever stored.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

from muniment.app.actions.analysis.meaning import affinity
from muniment.app.actions.packets.assembling import NO_OCCASION, Occasion, assemble_checked, basis_of
from muniment.app.actions.packets.issuing import issue_text
from muniment.app.actions.serving.instruction_files import loaded_at_start, loaded_on_reading
from muniment.app.actions.serving.locating import from_root, touch_of
from muniment.app.actions.serving.session import Session
from muniment.app.actions.serving.session_news import endings, news
from muniment.app.actions.serving.session_state import SessionState, session_state
from muniment.app.actions.workspace import Workspace
from muniment.app.packets import drawing, relevance
from muniment.app.packets.assembly import Assembled
from muniment.app.packets.touching import Touch
from muniment.app.store.packets import sessions
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import Format, Manifest, PacketRequest
from muniment.models.packets.sessions import SessionNotes, ToolCall

_ATTEMPTS = 3


class Served(NamedTuple):
    text: str = ""
    complete: bool = True


class _ServedMeanwhile(Exception):
    """A parallel tool call of the same context has just been served some of the same memories."""


class _NothingFitted(Exception):
    """All that was drawn is too long for the packet, which would be empty."""


@dataclass(frozen=True)
class _Plan:
    """It holds the packet to issue, if there is one, and the notes as they will stand before its items are added."""

    state: SessionState
    notes: SessionNotes
    request: PacketRequest | None = None
    occasion: Occasion = NO_OCCASION
    afresh: bool = False


def serve_start(workspace: Workspace, session: Session, *, compacted: bool = False) -> Served:
    """Serve a context that holds nothing yet. After compaction, that is a seed."""

    def plan() -> _Plan:
        with session_state(workspace, session, moved=not compacted) as state:
            # Only a new session has surely loaded its instruction files.
            fresh = not (compacted or session.subagent)
            purpose = "After compaction" if compacted else "Session start" if fresh else "Subagent start"
            return _starting(state, purpose, Format.SEED if compacted else Format.TEXT, files_loaded=fresh)

    return _carry_out(workspace, session, plan)


def foresee_start(workspace: Workspace, session: Session) -> tuple[Assembled, frozenset[str]]:
    """Return the packet that a new session would start with, and what its client loads by itself. Nothing is issued."""
    with session_state(workspace, session, moved=True) as state:
        plan = _starting(state, "Session start", Format.TEXT, files_loaded=True)
        basis = basis_of(workspace, state.view, cast(PacketRequest, plan.request), None, plan.occasion)
        return assemble_checked(workspace, state.view, basis, meaning=False)[0], plan.notes.loaded


def serve_prompt(workspace: Workspace, session: Session, prompt: str, *, meaning: bool = False) -> Served:
    """Serve what bears on the prompt, and what was decided since the context last heard.

    A context whose start never ran, or was dropped by its client, gets its start packet now.
    """

    def plan() -> _Plan:
        with session_state(workspace, session) as state:
            corpus, notes = state.corpus, state.notes
            near = affinity(workspace, state.view, prompt, corpus) if meaning and relevance.is_query(prompt) else None
            bearing = relevance.of_prompt(corpus, prompt, near.scores if near else {})
            interest = drawing.carried_over(notes.interest, bearing.scores)
            named = Touch(mentioned=from_root(drawing.paths_in(prompt), session.folder, state.folder))
            applying = [*drawing.meeting(corpus, named), *drawing.on_topic(corpus, prompt)]
            if not notes.started:
                start = _starting(state, "Session start", Format.TEXT, files_loaded=True)
                drawn = drawing.for_prompt(corpus, drawing.Context(start.notes.held), bearing, applying)
                occasion = start.occasion._replace(drawn=drawn)
                return _Plan(state, start.notes.but(interest=interest), start.request, occasion, afresh=True)
            due, (notices, ended) = news(state), endings(state, notes)
            notes = notes.but(given=0) if bearing.scores else notes
            drawn = drawing.for_prompt(corpus, state.context(notes), bearing, applying)
            drawn = drawn.but(due=tuple(dict.fromkeys(due + drawn.due)))
            notes = notes.but(
                served=notes.served - ended,
                loaded=notes.loaded - ended,
                interest=interest,
                asked=frozenset(),
                answered=notes.asked,
            )
            if not (drawn.ids or notices):
                return _Plan(state, notes)
            notes = notes.but(met=notes.met | set(map(drawing.condition_key, applying)))
            request = state.request(Moment.PROMPT, "A prompt")
            return _Plan(state, state.caught_up(notes).but(owed=due), request, Occasion(drawn, notices))

    return _carry_out(workspace, session, plan)


def serve_tool_call(workspace: Workspace, session: Session, call: ToolCall) -> Served:
    """Serve what applies to the files that are read or edited, or to the command that is run."""

    def plan() -> _Plan:
        with session_state(workspace, session) as state:
            touch = touch_of(call, session.folder, state.folder)
            applying = drawing.meeting(state.corpus, touch)
            read = () if call.changes_files else touch.paths
            unheld = [each for each in applying if each.id not in state.notes.held]
            loaded = loaded_on_reading(state.view, session, state.folder, state.corpus, read, unheld)
            notes = state.notes.but(loaded=state.notes.loaded.union(loaded), places=state.notes.places | loaded)
            drawn = drawing.for_touch(state.corpus, state.context(notes), touch, applying)
            if not drawn.ids:
                return _Plan(state, notes)
            notes = notes.but(met=notes.met | set(map(drawing.condition_key, applying)))
            request = state.request(Moment.TOOL, "A command" if call.command else "A file")
            return _Plan(state, notes, request, Occasion(drawn))

    return _carry_out(workspace, session, plan)


def note_emptied(workspace: Workspace, session: Session) -> None:
    """Note that the context has lost what it held, in a client that takes no packet at that point."""
    with session_state(workspace, session) as state:
        notes = SessionNotes(folder=state.notes.folder)
    with workspace.writing_promptly() as change:
        sessions.keep_notes(change, session.key, notes)


def _starting(state: SessionState, purpose: str, layout: Format, *, files_loaded: bool) -> _Plan:
    loaded = loaded_at_start(state.view, state.session, state.folder, state.corpus) if files_loaded else {}
    notes = SessionNotes(folder=state.notes.folder, started=True, interest=state.notes.interest)
    notes = notes.but(loaded=frozenset(loaded), places=loaded)
    notices, ended = endings(state, notes)
    notes = state.caught_up(notes.but(loaded=notes.loaded - ended))
    request = state.request(Moment.START, purpose).but(format=layout, skip=tuple(sorted(notes.loaded)))
    return _Plan(state, notes, request, Occasion(notices=notices), afresh=True)


def _carry_out(workspace: Workspace, session: Session, make_plan: Callable[[], _Plan]) -> Served:
    with suppress(_NothingFitted):
        for attempts_left in reversed(range(_ATTEMPTS)):
            with suppress(_ServedMeanwhile):
                return _issue(workspace, session, make_plan(), exclusive=attempts_left > 0)
    return Served()


def _issue(workspace: Workspace, session: Session, plan: _Plan, *, exclusive: bool) -> Served:
    before = plan.state.notes

    def note(change: WriteTransaction, items: frozenset[str]) -> None:
        notes, stored = plan.notes, sessions.notes_of(change, session.key)
        if plan.afresh:
            sessions.forget_old_sessions(change)
        elif stored:
            meanwhile = stored.served - before.served
            if exclusive and items & meanwhile:
                raise _ServedMeanwhile
            notes = notes.but(served=notes.served | meanwhile, met=notes.met | stored.met)
        owed = tuple(each for each in notes.owed if each not in items)
        sizes = (entry.size for each in items if (entry := plan.state.corpus.eligible.get(each)))
        given = 0 if plan.afresh else notes.given + sum(sizes)
        sessions.keep_notes(change, session.key, notes.but(served=notes.served | items, owed=owed, given=given))

    def with_receipt(change: WriteTransaction, manifest: Manifest) -> None:
        if not (manifest.items or manifest.notices or plan.afresh):
            raise _NothingFitted
        note(change, frozenset(each.id for each in manifest.items))

    if plan.request is None:
        if plan.notes != before and session.name:
            with workspace.writing_promptly() as change:
                note(change, frozenset())
        return Served()
    text, manifest = issue_text(
        workspace,
        plan.request,
        meaning=False,
        repository=plan.state.folder,
        occasion=plan.occasion,
        with_receipt=with_receipt,
    )
    return Served(text, manifest.complete)
