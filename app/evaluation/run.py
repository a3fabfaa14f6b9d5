"""This module runs every arm through every part of the benchmark."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec
from multiprocessing import get_context
from typing import NamedTuple

from muniment.app.evaluation import predictions, tiers
from muniment.app.evaluation.baselines import CUES, Arm, Cues, ModelSummary, Newest, OracleSearch, Search, Summary
from muniment.app.evaluation.findings import MODEL_SUMMARY, PACKET_ERRORS, SEED, TRANSCRIPT, break_evens, findings
from muniment.app.evaluation.governed import Packets, Sandbox, sandbox
from muniment.app.evaluation.locomo import Conversation, questioning
from muniment.app.evaluation.reading import ModelReader, Reader, literal_reader
from muniment.app.evaluation.results import Part, Results, Settings, Trial, estimates, pooled
from muniment.app.evaluation.synthetic import workstream
from muniment.app.evaluation.tasks import Workstream
from muniment.app.language.endpoint import Endpoint
from muniment.models.progress import Progress, silent

_TIERS = {Part.COMPACTION: tiers.compaction, Part.FAN_OUT: tiers.fan_out, Part.CHAIN: tiers.chain}
_PARALLEL_FROM = 1_000
"""This counts the exchanges in a part. Below this, starting a process for each part costs more than it saves."""

_NO_MODEL = "No language model took part. This measures what each handoff contains, not what a model does with it."
_MODELLED = "Recovery turns and all costs are modelled from the incidents, not measured."
_CAPTURE = (
    "The packet arms have a gift: each statement is proposed as a clean sentence, of the right kind and scope, and "
    "nothing else is. In packet-5 and packet-20, 5% and 20% of the reviewer's decisions are wrong or missing."
)
_NO_SUMMARISER = "The summary arm was left out, because sumy is not installed. Install muniment[evaluate] to add it."


class _Workload(NamedTuple):
    """This holds the name of one workstream or conversation, and a trial for each order of it."""

    name: str
    orders: list[Callable[[Arm], Trial]]


class _Ran(NamedTuple):
    """This holds the results of one part of the benchmark, by arm."""

    trials: dict[str, list[Trial]]
    seconds: dict[str, float]


@dataclass(frozen=True)
class Benchmark:
    settings: Settings
    tasks: Sequence[Workstream] = ()
    """These take the place of the synthetic workstreams."""
    conversations: Sequence[Conversation] = ()
    endpoint: Endpoint | None = None

    def workstreams(self) -> Sequence[Workstream]:
        return self.tasks or [workstream(self.settings.seed + each) for each in range(self.settings.seeds)]

    def run(self, parts: Sequence[Part], progress: Progress = silent) -> Results:
        """It touches no workspace but its own throw-away ones."""
        done: dict[Part, dict[str, list[Trial]]] = {}
        timings: dict[Part, dict[str, float]] = {}
        with ExitStack() as stack:
            ran: Iterator[_Ran] = (self._part(part, progress) for part in parts)
            if len(parts) > 1 and self._worth_processes():
                pool = stack.enter_context(ProcessPoolExecutor(len(parts), get_context("spawn")))
                ran = pool.map(self._part, parts)
            for part in parts:
                progress(f"Tier {part}", len(done), len(parts))
                done[part], timings[part] = next(ran)
        caveats = [_MODELLED, _CAPTURE, *([] if find_spec("sumy") else [_NO_SUMMARISER])]
        return Results(
            settings=self.settings,
            caveats=(*(self._model.caveats() if self._model else [_NO_MODEL]), *caveats),
            findings=tuple(each for part, arms in done.items() for each in findings(part, arms)),
            scores={part: {arm: estimates(each) for arm, each in arms.items()} for part, arms in done.items()},
            curves={part: {arm: pooled(each).curves for arm, each in arms.items()} for part, arms in done.items()},
            break_even=tuple(each for part, arms in done.items() for each in break_evens(part, arms)),
            timings=timings,
        )

    @cached_property
    def _model(self) -> ModelReader | None:
        return ModelReader(self.endpoint) if self.endpoint else None

    def _worth_processes(self) -> bool:
        """An endpoint gets one request at a time, and a bundled program cannot start a second Python."""
        exchanges = sum(len(each.exchanges) for each in self.workstreams()) * self.settings.orders
        return exchanges >= _PARALLEL_FROM and not self.endpoint and not hasattr(sys, "frozen")

    def _part(self, part: Part, progress: Progress = silent) -> _Ran:
        workloads, arms, ran = self._workloads(part), self._arms(part), _Ran({}, {})
        with sandbox() as box:
            for number, arm in enumerate(arms):
                progress(f"Tier {part}: {arm}", number, len(arms))
                started = time.process_time()
                ran.trials[arm] = [self._pooled(box, part, arm, each) for each in workloads]
                ran.seconds[arm] = round(
                    (time.process_time() - started) / sum(len(each.orders) for each in workloads), 4
                )
        return ran

    def _workloads(self, part: Part) -> list[_Workload]:
        if part is Part.LOCOMO:
            ask = partial(questioning, endpoint=self.endpoint)
            return [_Workload(each.name, [partial(ask, conversation=each)]) for each in self.conversations]
        read: Reader = self._model or literal_reader
        trial: Callable[..., Trial] = (
            partial(predictions.resumption, read=read, anchoring=bool(self.endpoint))
            if part is Part.SEED
            else partial(_TIERS[part], read=read, costs=self.settings.costs)
        )
        return [
            _Workload(
                each.name, [partial(trial, stream=each.reordered(order)) for order in range(self.settings.orders)]
            )
            for each in self.workstreams()
        ]

    def _arms(self, part: Part) -> list[str]:
        summaries = [*(["summary"] if find_spec("sumy") else []), *([MODEL_SUMMARY] if self.endpoint else [])]
        if part is Part.SEED:
            return ["newest", *summaries, "search", SEED]
        oracle = [] if part is Part.LOCOMO else ["oracle-search"]
        return [TRANSCRIPT, "newest", *summaries, "search", *oracle, *PACKET_ERRORS]

    def _pooled(self, box: Sandbox, part: Part, arm: str, workload: _Workload) -> Trial:
        trials = []
        for trial in workload.orders:
            with self._arm(box, part, arm, workload.name) as fresh:
                trials.append(trial(fresh))
        return pooled(trials)

    @contextmanager
    def _arm(self, box: Sandbox, part: Part, name: str, seed: str) -> Iterator[Arm]:
        """The reviewer errs on the same statements in every order of a workstream."""
        budget = self.settings.budget
        cues = {Part.LOCOMO: Cues(), Part.SEED: predictions.RESUMING_CUES}.get(part, CUES)
        if name == SEED:
            with box.reviewer(seed) as reviewer:
                yield predictions.Seeds(budget, reviewer, seed)
        elif name in PACKET_ERRORS:
            with box.reviewer(seed) as reviewer:
                yield Packets(budget, reviewer, PACKET_ERRORS[name], seed, scoped=part is Part.FAN_OUT)
        elif name == MODEL_SUMMARY and self.endpoint:
            yield ModelSummary(budget, self.endpoint)
        else:
            yield {
                TRANSCRIPT: Arm(budget),
                "newest": Newest(budget),
                "summary": Summary(budget, cues),
                "search": Search(budget, cues),
                "oracle-search": OracleSearch(budget),
            }[name]
