"""A running session is told what was promoted, replaced or retracted since it last heard."""

from muniment.app.actions.serving.session_state import SessionState
from muniment.app.governance.succession import newest_versions
from muniment.app.packets.corpus import Entry, Weight
from muniment.app.store.packets import sessions
from muniment.models.memories.memory import UNDECIDED, Memory
from muniment.models.packets.moments import Ending, Notice
from muniment.models.packets.sessions import SessionNotes
from muniment.models.vocabulary import Standing

_MOST_NEWS = 200
_MOST_NOTICES = 20
"""Any further ones are given at the next prompt."""
_FEW_IMPORTED = 10
"""So many imported statements are news. More are an adoption, and come when they are relevant."""
_ENDINGS = {
    Standing.SUPERSEDED: Ending.REPLACED,
    Standing.MERGED: Ending.REPLACED,
    Standing.RETIRED: Ending.RETIRED,
    Standing.RETRACTED: Ending.RETRACTED,
}


def news(state: SessionState) -> tuple[str, ...]:
    """Return what has come into force since the context last heard, with a person's own decisions first."""
    corpus, notes = state.corpus, state.notes
    reviewed = sessions.reviewed_since(state.view, notes.heard)
    ids = dict.fromkeys([*reviewed, *notes.owed, *corpus.begun_after(notes.heard_at)])
    entries = [corpus.eligible[each] for each in ids if each in corpus.eligible and each not in notes.held]
    imported = [each for each in entries if not each.decided]
    few = len(imported) <= _FEW_IMPORTED
    wanted = [each for each in entries if each.decided] + [each for each in imported if _is_news(state, each, few=few)]
    return tuple(each.id for each in wanted[:_MOST_NEWS])


def endings(state: SessionState, notes: SessionNotes) -> tuple[tuple[Notice, ...], frozenset[str]]:
    """Return a notice of each held memory that has left force, and the ids that need no longer be watched."""
    notices: list[Notice] = []
    ended = set()
    gone = sorted(notes.held - state.corpus.eligible.keys())
    for memory in state.view.memories(gone):
        if len(notices) == _MOST_NOTICES:
            break
        loaded = memory.id not in notes.served
        if loaded and memory.standing in UNDECIDED:
            continue  # The file says it, and nobody has yet decided against it.
        ended.add(memory.id)
        if (verified := state.reader.memory(memory.id)) and _has_ended(state, verified, loaded=loaded):
            where = notes.places.get(memory.id, "") if loaded else ""
            ending = Ending.OTHER if verified.erased else _ENDINGS.get(verified.standing, Ending.OTHER)
            notices.append(Notice(id=memory.id, ending=ending, where=where))
    return tuple(notices), frozenset(ended)


def _is_news(state: SessionState, entry: Entry, *, few: bool) -> bool:
    if entry.condition is None and (few or entry.weight == Weight.MUST_KEEP):
        return True
    memory = state.view.memory(entry.id) if few else None
    return memory is not None and not state.notes.held.isdisjoint(memory.predecessors)


def _has_ended(state: SessionState, memory: Memory, *, loaded: bool) -> bool:
    """A memory that is only out of this agent's reach, or that lives on in the same words, has not ended."""
    if memory.holds_at(state.view.now) or (loaded and not state.corpus.visibility.sees(memory)):
        return False
    heirs = newest_versions(memory, state.reader.memory) if memory.successors else []
    if memory.standing is Standing.MERGED and loaded:
        return False
    said = memory.claim and memory.claim.content
    return not any(heir.claim and heir.claim.content == said and heir.holds_at(state.view.now) for heir in heirs)
