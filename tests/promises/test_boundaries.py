import io
from contextlib import suppress
from itertools import chain, cycle

from muniment.app.actions.exporting.records import export
from muniment.app.actions.library.records import records
from muniment.app.actions.review import dispositions, members
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.undo import undo
from muniment.app.actions.review.writing import edit
from muniment.app.actions.team.sync import sync
from muniment.app.ledger import age
from muniment.app.mirror.files import unpack
from muniment.app.store import mirrored
from muniment.models.errors import NotFound, Refused
from muniment.models.files.exports import ExportRequest
from muniment.models.mirror import Segment
from muniment.models.vocabulary import Boundary
from tests.agents.conftest import Agent
from tests.promises.doors import DOORS


class Lineages:
    """This is the test's own account of which words belong above which boundary."""

    def __init__(self, bench):
        self.bench = bench
        self.written = {}
        """It maps each version to its first word and the boundary that it was written with."""
        self.merged = {}

    def look(self):
        with self.bench.workspace.reading() as view:
            ids = view.ledger.subjects_starting_with("m-")
        self.now = {each.id: each for each in records(self.bench.workspace, ids)}
        for each in sorted(self.now.values(), key=lambda each: (each.transaction_time.recorded_at, each.version)):
            self.written.setdefault(each.id, (each.content.partition(" ")[0], each.boundary))
        self.merged = {old: new for old, new in self.merged.items() if self.now[old].standing in ("merged", "erased")}

    def standing(self, *standings):
        return [each for each in self.written if self.now[each].standing in standings]

    def rank(self, memory_id):
        later = [*self.now[memory_id].superseded_by, *filter(None, [self.merged.get(memory_id)])]
        return max([self.written[memory_id][1].rank, *map(self.rank, later)])

    def above(self, boundary):
        """Return the words of which every version is above the boundary. An undone version opens none."""
        closed = {word for each, (word, _) in self.written.items() if self.rank(each) > boundary.rank}
        standing = (each for each in self.written if self.now[each].standing != "withdrawn")
        return closed - {self.written[each][0] for each in standing if self.rank(each) <= boundary.rank}


class Moves:
    def __init__(self, doors, walk, lineages):
        self.doors, self.walk, self.lineages = doors, walk, lineages
        self.reviewer, self.door = doors.bench.reviewer, cycle(DOORS)

    def pick(self, *standings):
        """Prefer the latest, so that lineages grow long."""
        return self.walk.choice(self.lineages.standing(*standings)[-2:] or ["m-none"])

    def propose(self, **fields):
        proposal = self.doors.propose(next(self.door), {"content": self.walk.sentence(), **fields})
        dispositions.promote(self.reviewer, [proposal])

    def succeed(self):
        self.propose(**({"supersedes": self.pick("confirmed")} if self.lineages.standing("confirmed") else {}))

    def reword(self):
        changes = self.walk.choice([{"content": self.walk.sentence()}, {"stakes": "low"}])
        edit(self.reviewer, [self.pick("confirmed", "pending")], changes)

    def raise_(self):
        memory = self.doors.bench.show(self.pick("confirmed", "pending"))
        higher = "private" if memory.boundary != "internal" else self.walk.choice(["confidential", "private"])
        edit(self.reviewer, [memory.id], {"boundary": higher, **self.walk.some(content=[self.walk.sentence()])})

    def merge(self):
        duplicate = self.pick("confirmed")
        survivor = self.walk.choice(self.lineages.standing("confirmed", "pending") or ["m-none"])
        dispositions.merge(self.reviewer, duplicate, survivor)
        self.lineages.merged[duplicate] = survivor

    def undo(self):
        undo(self.reviewer)

    def erase(self):
        erase(self.reviewer, self.pick("confirmed"), every_version=False)


def all_that_an_agent_can_read(bench, reader, ids, moments):
    workspace = bench.workspace
    for when in ({}, *({"as_of": each} for each in moments), {"valid_at": moments[0]}):
        yield f"a packet at {when}", bench.packet(budget=100_000, **when).model_dump_json()
    yield "a seed", reader.packet(format="seed")
    yield "seed files", "".join(each.read_text() for each in workspace.home.path.glob("seeds/*/*.md"))
    for memory_id in ids:
        yield f"explain {memory_id}", reader.handler.answer("reader", "explain", {"id": memory_id}).text
    for kind in ("jsonl", "markdown", "prov"):
        export(workspace, ExportRequest.parse({"format": kind}), file := io.BytesIO())
        yield f"a {kind} export", file.getvalue().decode()


def all_in_the_mirror(workspace, folder):
    sync(workspace)
    with workspace.reading() as view:
        keys = [age.identity_of(each) for ring in mirrored.keyrings(view).values() for each in ring.secrets]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob("*/1/*/*/*")}
    assert files
    return "".join(unpack(Segment, name, data, keys).model_dump_json() for name, data in files.items())


def test_no_text_of_a_lineage_above_an_agents_boundary_appears_anywhere_at_any_time(doors, bench, walk, tmp_path):
    lineages, reader, moments, hidden = Lineages(bench), Agent("reader", tmp_path, None), [], set()
    members.create_team(bench.reviewer, str(tmp_path / "mirror"))
    do = Moves(doors, walk, lineages)
    moves = [do.propose, do.propose, do.succeed, do.reword, do.raise_, do.raise_, do.merge, do.undo, do.erase]
    for move in chain([do.propose], walk.steps(moves, rounds=3)):
        with suppress(NotFound, Refused):
            move()
        lineages.look()
        moments.append(bench.now)
        doors.catch_up()
        hidden |= (above := lineages.above(Boundary.INTERNAL))
        then = walk.choices(moments, k=2)
        for where, text in all_that_an_agent_can_read(bench, reader, lineages.written, then):
            assert not [word for word in above if word in text], where
        if move in (do.raise_, do.merge):
            mirror = all_in_the_mirror(bench.workspace, tmp_path / "mirror")
            assert not [word for word in lineages.above(Boundary.CONFIDENTIAL) if word in mirror]
    assert hidden, "The walk never raised a boundary."
