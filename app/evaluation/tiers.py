"""These are the three workloads. Each takes one arm through one ordering of one workstream."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, cycle, islice
from statistics import fmean

from muniment.app.actions.packets.fan_out import shared_prefix
from muniment.app.evaluation.baselines import Arm
from muniment.app.evaluation.costs import Bill, Costs, Upkeep, handoff_bill, upkeep_bill
from muniment.app.evaluation.grading import Failure, Grade, grade
from muniment.app.evaluation.reading import Reader
from muniment.app.evaluation.results import Trial, by_name
from muniment.app.evaluation.tasks import Assignment, Exchange, Workstream, truths
from muniment.app.packets.tokens import count_tokens

SEAMS = 6
DEPTH = 6
WORKERS = tuple(2**power for power in range(11))
"""The cost of a fan-out is plotted at these sizes. Past the workers that were run, each costs their mean."""
FIDELITY = ("accuracy", "consistency", "precision", "loyalty")
BY_DEPTH = ("claim_survival", "attribution", "contradictions_kept")

_CHATTER = 12
"""Each agent in a chain adds this many exchanges of its own."""


class _Log:
    """A log grades and bills the handoffs of one trial."""

    def __init__(self, arm: Arm, read: Reader, costs: Costs) -> None:
        self._arm, self._read, self._costs = arm, read, costs
        self._texts: list[str] = []
        self.grades: list[Grade] = []
        self.cached: list[int] = []
        self.bills: list[Bill] = []
        self.upkeeps: list[Upkeep] = []
        self.drifted = False

    def hand_off(self, assignment: Assignment, heard: Sequence[Exchange]) -> None:
        text = self._arm.hand_off(assignment)
        graded = grade(text, truths(heard), assignment.area, self._read)
        cached = max((count_tokens(shared_prefix([text, earlier])) for earlier in self._texts), default=0)
        self._texts.append(text)
        self.grades.append(graded)
        self.cached.append(cached)
        self.bills.append(handoff_bill(graded.tokens, cached, graded.recovery_turns, self._costs))
        self.upkeeps.append(self._arm.upkeep)

    def ask_again(self, assignment: Assignment) -> None:
        self.drifted = self._arm.hand_off(assignment) != self._texts[-1]

    def running_bills(self) -> list[Bill]:
        running = zip(accumulate(self.bills, Bill.plus), self.upkeeps, strict=True)
        return [bill.plus(upkeep_bill(upkeep, self._costs)) for bill, upkeep in running]

    def curve(self, share: str, places: Iterable[int]) -> dict[int, float]:
        return {at: each.shares[share] for at, each in zip(places, self.grades, strict=True) if share in each.shares}

    def metrics(self) -> dict[str, float]:
        """Shares are means over the handoffs; incidents, turns and costs are sums."""
        grades, bill = self.grades, self.running_bills()[-1]
        failures = Counter(failure for each in grades for failure in each.incidents.values())
        failures[Failure.RANKER_DRIFT] = int(self.drifted)
        tokens = sum(each.tokens for each in grades)
        shares = {name: fmean(values) for name, values in by_name(each.shares for each in grades).items()}
        per_1000 = 1000 * len(grades) / (tokens or 1)
        return {
            "task_success": fmean(not each.incidents for each in grades),
            "incidents": failures.total(),
            **{failure.value: failures[failure] for failure in Failure},
            "omitted_critical": sum(each.omitted for each in grades),
            "recovery_turns": sum(each.recovery_turns for each in grades),
            **shares,
            **{f"{name}_per_1000_tokens": shares[name] * per_1000 for name in FIDELITY if name in shares},
            "tokens": tokens,
            "tokens_per_handoff": tokens / len(grades),
            "fewest_tokens": min(each.tokens for each in grades),
            "most_tokens": max(each.tokens for each in grades),
            "cache_hits": sum(self.cached) / (tokens or 1),
            "model_cost": bill.tokens,
            "person_seconds": bill.seconds,
            "total_cost": bill.total(self._costs),
        }


def compaction(arm: Arm, stream: Workstream, read: Reader, costs: Costs) -> Trial:
    """Tier 1: one agent's context is replaced by a handoff, again and again, as the work moves between areas."""
    log, start = _Log(arm, read, costs), 0
    ends = [len(stream.exchanges) * seam // SEAMS for seam in range(1, SEAMS + 1)]
    for end, assignment in zip(ends, cycle(stream.assignments)):
        arm.hear(stream.exchanges[start:end])
        log.hand_off(assignment, stream.exchanges[:end])
        if end == ends[-1]:
            log.ask_again(assignment)
        arm.carry_on(delegated=False)
        start = end
    curves = _cost_curves(dict(zip(ends, log.running_bills(), strict=True)), costs)
    curves["loyalty"] = log.curve("loyalty", ends)
    return Trial(log.metrics(), curves, log.grades[-1].answers)


def fan_out(arm: Arm, stream: Workstream, read: Reader, costs: Costs) -> Trial:
    """Tier 3: after the whole workstream, each assignment goes to a worker of its own."""
    log = _Log(arm, read, costs)
    arm.hear(stream.exchanges)
    for assignment in stream.assignments:
        log.hand_off(assignment, stream.exchanges)
    log.ask_again(stream.assignments[-1])
    running, run = log.running_bills(), len(log.bills)
    further = running[-1].plus(running[0].times(-1)).times(1 / (run - 1))
    bills = {
        count: running[count - 1] if count <= run else running[-1].plus(further.times(count - run)) for count in WORKERS
    }
    answers = {topic: right for each in log.grades for topic, right in each.answers.items()}
    return Trial(log.metrics(), _cost_curves(bills, costs), answers)


def chain(arm: Arm, stream: Workstream, read: Reader, costs: Costs) -> Trial:
    """Tier 4: one assignment is delegated down a chain, and each agent adds some chatter before it hands on."""
    log, assignment = _Log(arm, read, costs), _most_contested(stream)
    chatter = cycle([each for each in stream.exchanges if not each.topic])
    arm.hear(stream.exchanges)
    for depth in range(1, DEPTH + 1):
        log.hand_off(assignment, stream.exchanges)
        if depth == DEPTH:
            log.ask_again(assignment)
        arm.carry_on(delegated=True)
        arm.hear(list(islice(chatter, _CHATTER)))
    sound = log.grades[0].answers
    log.grades = [
        replace(
            each, incidents={topic: Failure.TELEPHONE if sound[topic] else it for topic, it in each.incidents.items()}
        )
        for each in log.grades
    ]
    curves = _cost_curves(dict(enumerate(log.running_bills(), 1)), costs)
    curves |= {name: log.curve(name, range(1, DEPTH + 1)) for name in BY_DEPTH}
    return Trial(log.metrics(), curves, log.grades[-1].answers)


def _most_contested(stream: Workstream) -> Assignment:
    """Choose the assignment with the most conflicts, so that a chain has contradictions to keep."""
    conflicts = Counter(truth.area for truth in truths(stream.exchanges).values() if truth.contested)
    return max(stream.assignments, key=lambda each: conflicts[each.area])


def _cost_curves(bills: dict[int, Bill], costs: Costs) -> dict[str, dict[int, float]]:
    return {
        "model_cost": {at: bill.tokens for at, bill in bills.items()},
        "total_cost": {at: bill.total(costs) for at, bill in bills.items()},
    }
