"""An undo signs new events that withdraw those of an earlier decision."""

from muniment.app.actions.library.log import log_entry
from muniment.app.actions.review.project_names import undo_renaming
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.review.transaction import Outcome, review_transaction
from muniment.app.governance.state import memories_named
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.errors import BadInput, NotFound, Refused
from muniment.models.ledger.events import Event, EventType
from muniment.models.ledger.facts import Withdrawn
from muniment.models.progress import Progress, reporting, silent
from muniment.models.vocabulary import Relation

UNDOABLE = frozenset(
    {
        EventType.MEMORY_PROPOSED,
        EventType.MEMORY_PUT_FORWARD,
        EventType.MEMORY_DECIDED,
        EventType.MEMORY_WARMED,
        EventType.LINK_PROPOSED,
        EventType.LINK_DECIDED,
    }
)


def undo(reviewer: Reviewer, which: str | None = None, *, reason: str = "", progress: Progress = silent) -> Outcome:
    """Withdraw a whole decision or import, named by its id or by any of its events; by default one's own last."""
    with review_transaction(reviewer, reason, progress) as review:
        change = review.change
        decision = _named(change, which) if which else _last(change, reviewer)
        events = change.ledger.about(decision)
        if final := next((event for event in events if event.type not in UNDOABLE), None):
            raise Refused(
                f"{final.batch} ({log_entry(change, final).what}) cannot be undone.",
                "Only imports and decisions on memories can: name an earlier one from `muniment log`.",
            )
        ids = list(dict.fromkeys(each for event in events for each in memories_named(event)))
        withdrawn = {_withdraws(event) for event in change.ledger.about(*ids)}
        live = [event for event in events if event.id not in withdrawn]
        _require_nothing_rests_on(change, live)
        for event in reporting(live, "Undoing", progress):
            review.sign(EventType.EVENT_WITHDRAWN, memories_named(event), Withdrawn(event=event.id))
        undo_renaming(change, decision)
        return review.outcome(ids) if live else review.outcome([], ids)


def _require_nothing_rests_on(view: ReadTransaction, events: list[Event]) -> None:
    """A version cannot be withdrawn under a later decision, nor taken from the middle of a line of succession."""
    ours = {event.id for event in events}
    for memory in view.memories(event.subject for event in events if event.type == EventType.MEMORY_PROPOSED):
        _require_none(memory.id, [each for each in memory.decisions if each not in ours])
    for memory in view.memories(event.subject for event in events if event.decides_succession):
        links = [link for link in memory.incoming(Relation.SUPERSEDES) if link.source in memory.successors]
        _require_none(memory.id, [each for link in links for each in link.decisions if each not in ours])


def _require_none(memory_id: str, later: list[str]) -> None:
    if later:
        raise Refused(f"A later decision rests on {memory_id}.", f"First run `muniment undo {later[-1][:12]}`.")


def _named(view: ReadTransaction, which: str) -> str:
    which = which.strip().lower()
    if which.startswith("b-"):
        batches = view.ledger.subjects_starting_with(which, 2)
    else:
        batches = [event.batch or "" for event in view.ledger.starting_with(which)]
    if len(batches) > 1:
        raise BadInput(f"More than one event starts with {which}.", "Give more of the id.")
    if batches == [""]:
        raise Refused(f"Event {which} is no part of a decision or an import.", "Reject a proposal that is not wanted.")
    if not batches:
        raise NotFound(f"No decision has the id {which[:80]!r}.", "Take it from `muniment log`.")
    return batches[0]


def _last(view: ReadTransaction, reviewer: Reviewer) -> str:
    """A decision that has no undo stops the search: to pass over it would undo something that the user did not mean."""
    withdrawn = set()
    for event in view.ledger.events(newest_first=True):
        withdrawn.add(_withdraws(event))
        decided = event.type != EventType.EVENT_WITHDRAWN
        if decided and event.header.actor == reviewer.signer.key and event.batch and event.id not in withdrawn:
            return event.batch
    raise NotFound("You have no decision to undo.", "See `muniment log` for everyone's.")


def _withdraws(event: Event) -> object:
    return event.header.facts.get("event") if event.type == EventType.EVENT_WITHDRAWN else None
