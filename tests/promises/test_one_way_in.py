from itertools import chain

from muniment.app.actions.review import dispositions
from tests.promises.doors import DOORS

DOORS_OWN = {"id", "object_id", "provenance", "transaction_time", "valid_time", "claimed", "edges", "repeats"}
"""These fields say which door a record came by, and when."""


def test_the_same_draft_gives_the_same_record_through_each_door(doors, bench, walk):
    """Each door has a project of its own, and all the projects go through the same history."""
    ids = {door: [] for door in DOORS}
    in_force = {}

    def new():
        details = walk.some(kind=["caution", "decision"], stakes=["low", "high"], use_guidance=[walk.sentence()])
        return {
            "content": walk.sentence(),
            "scope": "api",
            "boundary": walk.choice(["internal", "confidential"]),
            **details,
        }

    def successor():
        named = walk.some(scope=["web"], boundary=["public", "private"])
        return {"content": walk.sentence(), "supersedes": walk.choice(list(in_force)), **named}

    def bare_successor():
        return {"content": walk.sentence(), "supersedes": walk.choice(list(in_force))}

    def repeat():
        content, scope = in_force[walk.choice(list(in_force))]
        return {"content": content.upper().rstrip("."), "scope": scope + "/deeper"}

    def raise_():
        content, scope = in_force[walk.choice(list(in_force))]
        return {"content": content, "scope": scope, "boundary": "private"}

    def record_from(door, draft):
        own = {"scope": f"{door}/{draft['scope']}"} if "scope" in draft else {}
        own |= {"supersedes": ids[door][draft["supersedes"]]} if "supersedes" in draft else {}
        if (memory_id := doors.propose(door, draft | own)) is None:
            return None
        ids[door].append(memory_id)
        record = bench.show(memory_id).model_dump(exclude={*DOORS_OWN, "history"})
        replaced = [ids[door].index(each) for each in record["supersedes"]]
        return record | {"scope": record["scope"].removeprefix(f"{door}/"), "supersedes": replaced}

    for move in chain([new], walk.steps([new, successor, bare_successor, repeat, raise_], rounds=1)):
        draft = move()
        records = {door: record_from(door, draft) for door in DOORS}
        assert records == dict.fromkeys(DOORS, records["command"])
        if record := records["command"]:
            dispositions.promote(bench.reviewer, [each[-1] for each in ids.values()])
            in_force[len(ids["command"]) - 1] = record["content"], record["scope"]
            for replaced in record["supersedes"]:
                del in_force[replaced]
