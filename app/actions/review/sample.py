"""This module makes the sample workspace, by playing an invented half year through the real actions."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from muniment.app.actions.analysis.analyse import analyse_words
from muniment.app.actions.delegation.cooling import USUAL_POLICY, cool
from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.importing.reading import Reading
from muniment.app.actions.intake.links import LinkRequest, propose_link
from muniment.app.actions.intake.propose import as_agent, propose
from muniment.app.actions.intake.returns import submit_return
from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.packets.issuing import issue
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.adopt import adopt_reading
from muniment.app.actions.review.cooling import set_cooling
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.review.reviewer import Reviewer, create_workspace
from muniment.app.actions.review.rules import turn_on, write_rule
from muniment.app.actions.review.sample_team import teammate
from muniment.app.actions.review.writing import remember
from muniment.app.actions.workspace import Workspace, World
from muniment.app.keys.home import Home
from muniment.models.files.imports import Found
from muniment.models.instants import DAY, MINUTE, Instant
from muniment.models.memories.claim import Draft
from muniment.models.packets.packet import PacketRequest
from muniment.models.packets.returns import Return
from muniment.models.review.delegation import RuleDraft
from muniment.models.vocabulary import PromotionState, Relation

PASSPHRASE = "sample workspace"
NEW_PORT = "The admin port is 8444."

_REVIEWER = "dana"
_Scene = Mapping[str, Any]
_Ids = dict[str, str]
"""This holds the id of each memory that the script names."""


class _Past:
    """This clock can be set back."""

    def __init__(self) -> None:
        self.minutes = 0
        self._real = World().clock

    def __call__(self) -> Instant:
        return self._real() - self.minutes * MINUTE


def build(home: Home) -> Reviewer:
    """Its keys are in a file in `home`, so that nothing is left in the system keyring."""
    scenes, past = sorted(_scenes(), key=lambda pair: -pair[1]["ago"]), _Past()
    past.minutes = scenes[0][1]["ago"] + 1
    reviewer, _ = create_workspace(home, _REVIEWER, PASSPHRASE, use_keyring=False, world=World(clock=past))
    ids: _Ids = {}
    for play, scene in scenes:
        past.minutes = scene["ago"]
        play(reviewer, scene, ids)
    past.minutes = 0
    set_grant(reviewer, "cursor", {"scopes": ("website", "billing-api"), "budget": 1_500})
    set_grant(reviewer, "claude-code", {"boundary": "confidential"})
    set_cooling(reviewer, USUAL_POLICY)
    for upkeep in (analyse_words, apply_rules, cool):
        upkeep(reviewer.workspace)
    return reviewer


def first_to_show(workspace: Workspace) -> str:
    """Return the id of the proposal to show first: one that conflicts with a memory in force."""
    return list_records(workspace, Listing(state=PromotionState.PROPOSED, containing=NEW_PORT))[0].id


def _scenes() -> Iterator[tuple[Callable[[Reviewer, _Scene, _Ids], None], _Scene]]:
    script = tomllib.loads((files("muniment.resources") / "sample.toml").read_text(encoding="utf-8"))
    plays = {"memory": _memory, "link": _link, "rule": _rule, "file": _file, "packet": _packet, "team": _team}
    for kind, play in plays.items():
        yield from ((play, scene) for scene in script[kind])
    for number, run in enumerate(script["run"]):
        for note in run["notes"]:
            yield _memory, {**run, "content": note, "stakes": "low", "run": f"run-{number}"}


def _memory(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    draft, author = Draft.parse(scene), scene.get("by", "codex")
    for relation in Relation:
        if relation in scene:
            draft = draft.linked(relation, ids[scene[relation]])
    if author == _REVIEWER:
        (memory_id,) = remember(reviewer, draft).changed
    else:
        memory_id = propose(reviewer.workspace, draft, as_agent(author, scene.get("run", ""))).id
        _decide(reviewer, memory_id, scene.get("then", ""))
    ids[scene.get("name", "")] = memory_id


def _link(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    link = LinkRequest.parse({**scene, "source": ids[scene["source"]], "target": ids[scene["target"]]})
    propose_link(reviewer.workspace, link, as_agent("codex"))


def _rule(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    rule = write_rule(reviewer, RuleDraft.parse(scene))
    if scene.get("then") == "turn on":
        turn_on(reviewer, rule.id)


def _file(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    reading = Reading(scene["name"])
    for number, content in enumerate(scene["lines"], 1):
        where = f"{scene['name']}:{number}"
        reading.add(Found(where, Draft.parse({**scene, "content": content, "source": where}), own=True))
    adopt_reading(reviewer, reading)


def _packet(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    packet = issue(reviewer.workspace, PacketRequest.parse(scene), meaning=False).packet
    if "claims" in scene:
        answer = Return.parse({**scene, "packet_id": packet.id, "used": [item.id for item in packet.items[:2]]})
        for receipt in submit_return(reviewer.workspace, answer):
            _decide(reviewer, receipt.id, scene.get("then", ""))


def _team(reviewer: Reviewer, scene: _Scene, ids: _Ids) -> None:
    disputed = [ids[scene["disputed"]]]
    with teammate(reviewer, scene["teammate"]) as other:
        remember(other, Draft.parse(scene["writes"]))
        dispositions.promote(reviewer, disputed, reason=scene["for"])
        dispositions.reject(other, disputed, reason=scene["against"])


def _decide(reviewer: Reviewer, memory_id: str, what: str) -> None:
    ids = [memory_id]
    if what in ("promote", "retract"):
        dispositions.promote(reviewer, ids)
    if what == "retract":
        dispositions.retract(reviewer, ids, reason="They never were.")
    elif what == "rule out":
        dispositions.reject(reviewer, ids, ruled_out=True, reason="We tried it, and caching got worse.")
    elif what == "snooze":
        dispositions.defer(reviewer, ids, until=reviewer.workspace.world.clock() + 14 * DAY, reason="After the launch.")
    elif what == "escalate":
        dispositions.escalate(reviewer, ids, reason="Whoever signed it will know.")
