"""This module reads, in one transaction, what a session may be served and what its context already holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from muniment.app.actions.serving.agent_api import within_grant
from muniment.app.actions.serving.grants import Caller
from muniment.app.actions.serving.projects import caller_in
from muniment.app.actions.serving.session import Session
from muniment.app.actions.workspace import Workspace
from muniment.app.packets import drawing
from muniment.app.packets.corpus import Corpus, Visibility
from muniment.app.store.packets import sessions
from muniment.app.store.packets.verified_reader import VerifiedReader
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.packets.grant import CHANNEL_BYTES, CHANNEL_TOKENS
from muniment.models.packets.moments import Moment
from muniment.models.packets.packet import PacketRequest
from muniment.models.packets.sessions import SessionNotes
from muniment.models.text import well_formed


@dataclass(frozen=True)
class SessionState:
    workspace: Workspace
    view: ReadTransaction
    session: Session
    caller: Caller
    notes: SessionNotes

    @property
    def folder(self) -> Path:
        """The session started here."""
        return Path(self.notes.folder)

    @cached_property
    def corpus(self) -> Corpus:
        visibility = Visibility.of(self.workspace.id, self._granted)
        return self.workspace.corpus_cache.corpus(self.view, visibility, self.view.now)

    @cached_property
    def reader(self) -> VerifiedReader:
        return self.workspace.corpus_cache.reader(self.view)

    def request(self, moment: Moment, purpose: str) -> PacketRequest:
        """The purpose is only a label."""
        return self._granted.but(moment=moment, purpose=purpose)

    def context(self, notes: SessionNotes) -> drawing.Context:
        return drawing.Context(notes.held, notes.interest, notes.met, notes.given)

    def caught_up(self, notes: SessionNotes) -> SessionNotes:
        return notes.but(heard=sessions.last_event(self.view), heard_at=self.view.now)

    @cached_property
    def _granted(self) -> PacketRequest:
        return hook_request(self.view, self.caller)


def hook_request(view: ReadTransaction, caller: Caller) -> PacketRequest:
    """A hook's packet may fill the channel that carries it, within the agent's grant."""
    asked = PacketRequest(purpose="", recipient=caller.agent, budget=CHANNEL_TOKENS, max_bytes=CHANNEL_BYTES)
    return within_grant(view, caller, asked)


@contextmanager
def session_state(workspace: Workspace, session: Session, *, moved: bool = False) -> Iterator[SessionState]:
    """A session keeps the project that it started in, unless it is `moved` by starting again. So do its subagents."""
    with workspace.reading() as view:
        notes = sessions.notes_of(view, session.key)
        parent = sessions.notes_of(view, session.main.key) if session.subagent else None
    if notes is None or (moved and not session.subagent):
        folder = parent.folder if parent else well_formed(str(session.started_in or session.folder))
        notes = SessionNotes(folder=folder, interest=parent.interest if parent else {})
    caller = caller_in(workspace, session.agent, Path(notes.folder), session.scope)
    with workspace.reading() as view:
        yield SessionState(workspace, view, session, caller, notes)
