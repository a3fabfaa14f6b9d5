from itertools import cycle

from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.review.dispositions import promote
from muniment.models.scopes import encloses
from muniment.ui.places import Place
from tests.promises.doors import DOORS
from tests.support.importing import write


class Moves:
    """Each makes a decision that bears on a must-keep memory, and returns all that the product said of it."""

    def __init__(self, doors, walk):
        self.doors, self.walk, self.door = doors, walk, cycle(DOORS)

    def proposal(self, **fields):
        return self.doors.propose(next(self.door), {"content": self.walk.sentence(), **fields})

    def merge_into_a_proposal(self, kept):
        survivor = self.proposal(stakes="low", scope=self.walk.choice([kept.scope + "/api", "elsewhere"]))
        return self.doors.decide("merge", kept.id, "--into", survivor)

    def merge_into_a_plain_memory(self, kept):
        survivor = self.doors.bench.confirm(self.walk.sentence(), scope=kept.scope + "/web", must_keep=False)
        return self.doors.decide("merge", kept.id, "--into", survivor)

    def promote_a_successor(self, kept):
        successor = self.proposal(supersedes=kept.id, **self.walk.some(scope=["elsewhere"]))
        return self.doors.decide("promote", successor, *self.walk.choice([[], ["--no-must-keep"]]))

    def promote_it_in_the_window(self, kept):
        successor, ui = self.proposal(supersedes=kept.id), self.doors.ui
        ui.notice()
        ui.go(Place.NEEDS_YOU, successor)
        ui.press("S")
        said = self.doors.screen()
        if ui.dialog:
            ui.press("Escape")
        return said

    def adopt_a_successor(self, kept):
        file = write(self.doors.folder / "adopted.jsonl", [{"content": self.walk.sentence(), "supersedes": kept.id}])
        return self.doors.decide("import", file, "--adopt")

    def narrow(self, kept):
        return self.doors.decide("edit", kept.id, "--scope", kept.scope + "/api")

    def end_it(self, kept):
        return self.doors.decide(*self.walk.choice([["retire"], ["retract"], ["erase", "--yes"]]), kept.id)

    def undo(self, _):
        return self.doors.decide("undo")


def must_keep(bench):
    return [each for each in list_records(bench.workspace, Listing()) if each.must_keep]


def test_no_decision_takes_a_must_keep_memory_out_of_force_without_having_said_so(doors, bench, walk):
    """A verb that names the memory as the one to end has said so. Any other decision must say it in words."""
    do, ended = Moves(doors, walk), 0
    moves = [do.merge_into_a_proposal, do.merge_into_a_plain_memory, do.narrow, do.end_it, do.undo]
    for move in walk.steps([*moves, do.promote_a_successor, do.promote_it_in_the_window, do.adopt_a_successor], 1):
        promote(bench.reviewer, [do.proposal(scope="shop", kind="caution")])
        before = must_keep(bench)
        said = move(chosen := walk.choice(before))
        after = must_keep(bench)
        for old in before:
            still_kept = any(each.content == old.content and encloses(each.scope, old.scope) for each in after)
            if not still_kept and (move, old) != (do.end_it, chosen):
                ended += 1
                assert "must-keep" in said, said
                assert old.content in said, said
    assert ended > 2
