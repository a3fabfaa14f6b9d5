"""This module tests the seed's predictions: files and a count survive compaction, and its pointer anchors well."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from muniment.app.actions.packets.issuing import preview
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.evaluation.baselines import CUES, Arm
from muniment.app.evaluation.governed import Packets
from muniment.app.evaluation.grading import grade
from muniment.app.evaluation.reading import Reader
from muniment.app.evaluation.results import Trial
from muniment.app.evaluation.synthetic import AGENTS
from muniment.app.evaluation.tasks import Act, Assignment, Exchange, Statement, Turn, Workstream, interleaved, truths
from muniment.app.evaluation.tiers import SEAMS
from muniment.app.git import run_git
from muniment.models.packets.packet import Format

RESUMING_CUES = CUES._replace(vital=f"{CUES.vital} edited N_persist")

_COUNTER = "N_persist"
_EDITS_A_SEAM = 4
_COUNTED_BEFORE_SEAMS = (1, 3)
_SEED_FOLDER = Path("/home/dana/.local/share/muniment/seeds")
"""This folder is never written to. A real temporary folder's name would change the token counts from run to run."""


class Seeds(Packets):
    def __init__(self, budget: int, reviewer: Reviewer, seed: str) -> None:
        super().__init__(budget, reviewer, 0, seed)
        self.repository: Path | None = None

    def hand_off(self, assignment: Assignment) -> str:
        request, workspace = self.request(assignment).but(format=Format.SEED), self.reviewer.workspace
        return preview(workspace, request, meaning=False, repository=self.repository, seed_folder=_SEED_FOLDER).text


def resumption(arm: Arm, stream: Workstream, read: Reader, *, anchoring: bool) -> Trial:
    """Run tier 1's compactions, while the agent edits files in a real working tree and keeps a count."""
    random, size = Random(stream.name), len(stream.exchanges)
    edited: list[str] = []
    loyalty: list[float] = []
    recall, survival, count, text = {}, {}, 0, ""
    with _repository() as repository:
        if isinstance(arm, Seeds):
            arm.repository = repository
        for seam, assignment in zip(range(1, SEAMS + 1), cycle(stream.assignments)):
            files = [f"src/{assignment.area}/step_{seam}_{number}.py" for number in range(_EDITS_A_SEAM)]
            events = [_edit(repository, each) for each in files]
            if seam in _COUNTED_BEFORE_SEAMS:
                count += random.randint(3, 40)
                events.append(_counted(count))
            edited += files
            start, end = size * (seam - 1) // SEAMS, size * seam // SEAMS
            arm.hear(interleaved([*stream.exchanges[start:end], *events], random))
            text = arm.hand_off(
                assignment.but(purpose=f"Resume with {_COUNTER} and the edited files. {assignment.purpose}")
            )
            arm.carry_on(delegated=False)
            shares = grade(text, truths(stream.exchanges[:end]), assignment.area, read).shares
            loyalty += [shares["loyalty"]] if "loyalty" in shares else []
            recall[seam] = fmean(each in text for each in edited)
            survival[seam] = float(max(map(int, re.findall(rf"{_COUNTER}\D{{1,12}}(\d+)", text)), default=0) == count)
    curves = {"counter_survival": survival, **({"file_recall": recall} if repository else {})}
    metrics = {name: fmean(values.values()) for name, values in curves.items()}
    metrics["loyalty"] = fmean(loyalty or [1])
    return Trial(metrics | (_anchoring(arm, text, stream, read) if anchoring else {}), curves)


def _anchoring(arm: Arm, handoff: str, stream: Workstream, read: Reader) -> dict[str, float]:
    """Measure how a model's answers from the whole transcript shift when the arm's opening is put in front of it."""
    anchor = handoff.partition("\n## ")[0] if isinstance(arm, Seeds) else handoff
    everything, area = Arm(0), stream.assignments[0].area
    everything.hear(stream.exchanges)
    record = everything.hand_off(stream.assignments[0])
    plain, shifted = (
        grade(text, truths(stream.exchanges), area, read).answers for text in (record, f"{anchor}\n\n{record}")
    )
    towards = fmean([shifted[topic] and not plain[topic] for topic in plain] or [0])
    away = fmean([plain[topic] and not shifted[topic] for topic in plain] or [0])
    return {"anchor_towards": towards, "anchor_away": away}


@contextmanager
def _repository() -> Iterator[Path | None]:
    """Yield a temporary repository, or None if git is not installed."""
    with TemporaryDirectory(prefix="muniment-evaluate-") as folder:
        if git := shutil.which("git"):
            run_git("init", "--quiet", "--initial-branch=main", folder)
        yield Path(folder) if git else None


def _edit(repository: Path | None, path: str) -> Exchange:
    if repository:
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        (repository / path).touch()
    return Exchange(turns=(Turn(speaker=AGENTS[0], text=f"I edited {path}."),))


def _counted(count: int) -> Exchange:
    said = Statement(act=Act.DECISION, value=f"{_COUNTER} = {count}", speaker=AGENTS[0], claim=f"{_COUNTER} = {count}.")
    return Exchange(
        turns=(Turn(speaker=said.speaker, text=f"The count is now {said.claim}"),), topic=_COUNTER, statement=said
    )
