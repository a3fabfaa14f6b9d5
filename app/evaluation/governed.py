"""The packet arm runs the real gate, dispositions and assembler in throw-away workspaces, with a simulated reviewer."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from muniment.app.actions.intake.propose import as_agent, submit
from muniment.app.actions.packets.issuing import issue
from muniment.app.actions.review.promotion import put_in_force
from muniment.app.actions.review.reviewer import Reviewer, create_workspace
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.workspace import Workspace, World
from muniment.app.evaluation.baselines import Arm
from muniment.app.evaluation.costs import Upkeep
from muniment.app.evaluation.synthetic import AGENTS, PERSON
from muniment.app.evaluation.tasks import Act, Assignment, Exchange, Statement
from muniment.app.keys.home import Home
from muniment.app.packets.tokens import count_tokens
from muniment.models.instants import start_of
from muniment.models.memories.claim import Draft
from muniment.models.packets.packet import PacketRequest
from muniment.models.vocabulary import BranchStatus, Disposition, Kind, Level, Relation

_NOW = start_of("2026-01-05")
_CALL_TOKENS = 30
"""An agent writes this many tokens around a claim in order to propose it."""
_FILED_AS = {
    Act.PROHIBITION: (Kind.CAUTION, Level.HIGH),
    Act.OBSERVATION: (Kind.FACT, Level.MEDIUM),
    Act.BACKGROUND: (Kind.FACT, Level.LOW),
}


class Sandbox:
    """A sandbox creates one workspace and copies it for each trial, since creating one is slow by design."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._numbers = count()
        self._founder, _ = create_workspace(
            Home(folder / "first"), PERSON, "a throw-away key", use_keyring=False, world=_world("")
        )
        self._founder.workspace.database.close()

    @contextmanager
    def reviewer(self, seed: str) -> Iterator[Reviewer]:
        """Yield the reviewer of an empty workspace, whose clock stands still and whose ids follow from the seed."""
        first, home = self._founder.workspace, Home(self.folder / str(next(self._numbers)))
        home.path.mkdir()
        shutil.copyfile(first.home.database, home.database)
        workspace = Workspace(home, first.keys, _world(seed))
        with closing(workspace.database):  # Closing the workspace itself would make a backup.
            yield Reviewer(workspace, self._founder.name, self._founder.signer)
        shutil.rmtree(home.path)


@contextmanager
def sandbox() -> Iterator[Sandbox]:
    with TemporaryDirectory(prefix="muniment-evaluate-") as folder:
        yield Sandbox(Path(folder))


class Packets(Arm):
    """An agent proposes each statement. A share `errors` of the decisions are missing or wrong, half each."""

    def __init__(self, budget: int, reviewer: Reviewer, errors: float, seed: str, *, scoped: bool = False) -> None:
        """With `scoped`, each area is a scope of its own."""
        super().__init__(budget)
        self.reviewer = reviewer
        self._errors, self._seed, self._scoped = errors, seed, scoped
        self._in_force: dict[tuple[str, Act], str] = {}
        self._latest = self._parent = ""

    def hear(self, exchanges: Sequence[Exchange]) -> None:
        """Propose and decide in one transaction, which changes nothing but the time taken."""
        stated = [(each, each.statement) for each in exchanges if each.statement]
        with review_transaction(self.reviewer) as review:
            for exchange, said in stated:
                luck = Random(f"{self._seed} {said.value}").random()
                missing, wrong = luck < self._errors / 2, self._errors / 2 <= luck < self._errors
                draft, promote = self._proposal(exchange, said, wrong=wrong)
                by = as_agent(AGENTS[0] if said.speaker == PERSON else said.speaker)
                memory = review.change.get(submit(review.change, draft, by).id)
                if not missing and promote:
                    put_in_force(review, memory, None)
                    self._in_force[exchange.topic or "", said.act] = memory.id
                elif not missing and not memory.rulings:
                    review.rule(memory, Disposition.REJECT)
        written = sum(count_tokens(said.claim) + _CALL_TOKENS for _, said in stated)
        self.upkeep = Upkeep(0, self.upkeep.written + written, self.upkeep.reviews + len(stated))

    def hand_off(self, assignment: Assignment) -> str:
        packet = issue(self.reviewer.workspace, self.request(assignment), meaning=False).packet
        self._latest = packet.id
        return packet.text

    def carry_on(self, *, delegated: bool) -> None:
        self._parent = self._latest if delegated else ""

    def request(self, assignment: Assignment) -> PacketRequest:
        return PacketRequest(
            purpose=assignment.purpose,
            recipient="worker",
            scope=assignment.area if self._scoped else "",
            budget=self.budget,
            allow_incomplete=True,
            parent=self._parent,
        )

    def _proposal(self, exchange: Exchange, said: Statement, *, wrong: bool) -> tuple[Draft, bool]:
        """Return the draft as it is decided on, and whether it is promoted.

        A wrong decision adopts a suggestion, takes a branch for the main line, keeps a replaced decision beside its
        successor, lets one side of a conflict replace the other, or else rejects what is true.
        """
        kind, stakes = _FILED_AS.get(said.act, (Kind.DECISION, Level.MEDIUM))
        draft = Draft(content=said.claim, kind=kind, stakes=stakes, scope=exchange.area if self._scoped else "")
        earlier = self._in_force.get((exchange.topic or "", said.act))
        if said.act is Act.SUGGESTION:
            return draft, wrong
        if said.act is Act.EXPERIMENT:
            return draft if wrong else draft.but(branch="spike", branch_status=BranchStatus.EXPERIMENTAL), True
        if earlier and said.act is Act.DECISION:
            return draft if wrong else draft.linked(Relation.SUPERSEDES, earlier), True
        if earlier and said.act is Act.OBSERVATION:
            return draft.linked(Relation.SUPERSEDES if wrong else Relation.CONTRADICTS, earlier), True
        return draft, not wrong


def _world(seed: str) -> World:
    return World(clock=lambda: _NOW, entropy=Random(f"world {seed}").randbytes)
