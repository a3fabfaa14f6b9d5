"""These actions cool what has long gone unused, under the policy that a reviewer signed."""

from typing import NamedTuple

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import cooling
from muniment.app.store.memories import lookups
from muniment.app.store.packets.receipts import last_used
from muniment.app.store.packets.verified_reader import check_once
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.instants import DAY
from muniment.models.ledger.events import EventType
from muniment.models.memories.memory import Memory
from muniment.models.record import Record
from muniment.models.review.delegation import Cooled, CoolingPolicy

USUAL_POLICY = CoolingPolicy(low=60, medium=180)


class CoolingResult(NamedTuple):
    cooled: tuple[str, ...] = ()
    warmed: tuple[str, ...] = ()


def cooling_policy(workspace: Workspace) -> CoolingPolicy:
    """Until a reviewer signs one, nothing ever cools."""
    with workspace.reading() as view:
        return next(iter(policies_in(view).values()), CoolingPolicy())


def cooled(workspace: Workspace) -> list[Record]:
    with workspace.reading() as view:
        return [view.record(memory) for memory in _cooled(view)]


def cool(workspace: Workspace) -> CoolingResult:
    """Cool what the policy allows, and warm whatever an agent has reported using since it cooled."""
    with workspace.reading() as view:
        to_cool, to_warm = _plan(view, workspace.device.key)
    if not to_cool and not to_warm:
        return CoolingResult()
    with workspace.writing() as change:
        to_cool, to_warm = _plan(change, workspace.device.key)
        for memory_id, policy_id in to_cool.items():
            change.append(EventType.MEMORY_COOLED, [memory_id, cooling.COOLED], Cooled(policy=policy_id))
        for memory_id in to_warm:
            change.append(EventType.MEMORY_WARMED, [memory_id])
    return CoolingResult(tuple(to_cool), tuple(to_warm))


def policies_in(view: ReadTransaction, scope: str | None = None) -> dict[str, CoolingPolicy]:
    return cooling.current_policies(map(check_once, view.ledger.about(cooling.POLICY)), view.roster, scope)


def _plan(view: ReadTransaction, device: str) -> tuple[dict[str, str], list[str]]:
    """Return each memory to cool with the policy to cite, and then the memories to warm."""
    periods = [days for policy in policies_in(view).values() for days in (policy.low, policy.medium) if days]
    member = view.roster.devices.get(device)
    if not periods or member is None:
        return {}, []
    used = last_used(view)
    warm = [each for each in lookups.settled_before(view, view.now - min(periods) * DAY) if not each.cooled_at]
    by_scope = {
        scope: policies_in(view, scope) for scope in {each.facts.scope for each in warm} if member.decides_in(scope)
    }
    to_cool = {
        memory.id: policy_id
        for memory in warm
        for policy_id, policy in by_scope.get(memory.facts.scope, {}).items()
        if memory.claim and cooling.cools_at(memory, policy, used.get(memory.id, 0)) <= view.now
    }
    in_use = [each for each in _cooled(view) if used.get(each.id, 0) >= (each.cooled_at or 0)]
    return to_cool, [each.id for each in in_use if member.decides_in(each.facts.scope)]


def _cooled(view: ReadTransaction) -> list[Memory]:
    ids = dict.fromkeys(event.subject for event in reversed(view.ledger.about(cooling.COOLED)))
    return [memory for memory in view.memories(ids) if memory.cooled_at and memory.holds_at(view.now)]
