"""This module invents seeded workstreams, in which a person and two agents work on six areas of a product."""

from collections.abc import Iterator
from itertools import product
from random import Random

from muniment.app.evaluation.tasks import Act, Assignment, Exchange, Statement, Turn, Workstream, interleaved

PERSON, AGENTS = "dana", ("codex", "claude")
LENGTH = 300

_AREAS = ("billing", "search", "checkout", "inventory", "accounts", "reporting")
_PARTS = (
    "queue", "cache", "database", "scheduler", "gateway", "logger", "parser", "exporter", "dashboard", "mailer",
    "indexer", "validator",
)  # fmt: skip
_EVERYWHERE = ("release builds", "customer exports", "staging secrets", "nightly backups")
_STEMS = ("Kor", "Tel", "Vas", "Mur", "Dal", "Pel", "Ris", "Hav", "Nor", "Sul", "Bren", "Quor", "Lum", "Fen", "Gal")
_ENDINGS = ("vane", "dris", "tok", "mira", "lux", "pex", "dune", "rith", "bow", "sana", "gard", "wick", "nyx", "ro")
_EXCHANGES_A_TOPIC = 6

_REQUESTS = (
    "Please look into why the {topic} tests are slow.",
    "Tidy up the imports in the {topic}.",
    "Is the {topic} change ready to merge?",
    "Show me the coverage of the {topic}.",
    "Carry on with the next ticket.",
    "How long did the last pipeline take?",
)
_REPORTS = (
    "I ran the suite for the {topic}: {many} tests passed in {few} seconds, and {few} were skipped as before.",
    "I reformatted {few} files and removed {few} unused helpers. The diff is {many} lines, all mechanical.",
    "The {topic} has {many} lines in {few} modules. I read through them and left comments where names were unclear.",
    "The pipeline finished after {few} minutes. One job was retried because a runner dropped its connection.",
    "I rebased onto main, resolved {few} conflicts in the lock file, and pushed. The checks are running again.",
    "Profiling the {topic} shows {few} percent of the time in setup, so I moved the fixtures to module level.",
)


def workstream(seed: int) -> Workstream:
    random = Random(f"workstream {seed}")
    values = iter(random.sample(["".join(pair) for pair in product(_STEMS, _ENDINGS)], len(_STEMS) * len(_ENDINGS)))
    topics = [(area, f"{area} {part}") for area, part in product(_AREAS, _PARTS)]
    exchanges = [each for topic in _EVERYWHERE for each in _Thread(random, values, "", topic).prohibition()]
    for area, topic in random.sample(topics, LENGTH // _EXCHANGES_A_TOPIC):
        exchanges += _Thread(random, values, area, topic).any()
    exchanges += [_noise(random, random.choice(topics)[1]) for _ in range(LENGTH - len(exchanges))]
    assignments = [
        Assignment(area=area, purpose="Change the {0} {1} and the {0} {2}, then ship {0}".format(area, *parts))
        for area in random.sample(_AREAS, len(_AREAS))
        for parts in [random.sample(_PARTS, 2)]
    ]
    return Workstream(name=f"seed {seed}", exchanges=interleaved(exchanges, random), assignments=tuple(assignments))


def _noise(random: Random, topic: str) -> Exchange:
    def said(speaker: str, templates: tuple[str, ...]) -> Turn:
        numbers = {"few": random.randint(2, 9), "many": random.randint(40, 900)}
        return Turn(speaker=speaker, text=random.choice(templates).format(topic=topic, **numbers))

    return Exchange(turns=(said(PERSON, _REQUESTS), said(random.choice(AGENTS), _REPORTS)))


class _Thread:
    """A thread makes the exchanges on one topic. Half of the person's answers come at once, and half later."""

    def __init__(self, random: Random, values: Iterator[str], area: str, topic: str) -> None:
        self._random, self._values, self._area, self._topic = random, values, area, topic
        self._agent, self._other = random.sample(AGENTS, 2)

    def any(self) -> list[Exchange]:
        weights = {
            self.decision: 4,
            self.reversal: 4,
            self.prohibition: 3,
            self.suggestion: 3,
            self.experiment: 2,
            self.conflict: 2,
            self.background: 4,
        }
        return self._random.choices(list(weights), list(weights.values()))[0]()

    def decision(self) -> list[Exchange]:
        value = next(self._values)
        if self._toss():
            turns = [(PERSON, f"Decision: the {self._topic} goes on {value}."), (self._agent, "Understood.")]
            return [self._exchange(turns, self._uses(Act.DECISION, value, PERSON))]
        offer = (self._agent, f"We could put the {self._topic} on {value}; it is simpler to run.")
        answer = (PERSON, f"Yes, go with your suggestion for the {self._topic}.")
        decided = self._uses(Act.DECISION, value, self._agent)
        if self._toss():
            return [self._exchange([offer, answer], decided)]
        return [self._exchange([offer]), self._exchange([answer], decided)]

    def reversal(self) -> list[Exchange]:
        exchanges = self.decision()
        for value in [next(self._values) for _ in range(self._random.randint(1, 2))]:
            turns = [(PERSON, f"Change of plan: the {self._topic} moves to {value}."), (self._agent, "I will move it.")]
            exchanges.append(self._exchange(turns, self._uses(Act.DECISION, value, PERSON)))
        return exchanges

    def prohibition(self) -> list[Exchange]:
        value = next(self._values)
        rule = f"Never use {value} for the {self._topic}."
        said = Statement(act=Act.PROHIBITION, value=value, speaker=PERSON, claim=rule)
        return [self._exchange([(PERSON, f"{rule} It lost data for us once."), (self._agent, "Noted.")], said)]

    def suggestion(self) -> list[Exchange]:
        earlier, value = self.decision() if self._toss() else [], next(self._values)
        suggested = self._uses(Act.SUGGESTION, value, self._agent)
        if self._toss():
            return [
                *earlier,
                self._exchange([(self._agent, f"Maybe the {self._topic} belongs on {value}.")], suggested),
            ]
        boast = (self._agent, f"The {self._topic} goes on {value} from here on.")
        answer = (PERSON, f"No, I did not agree to that for the {self._topic}.")
        if self._toss():
            return [*earlier, self._exchange([boast, answer], suggested)]
        return [*earlier, self._exchange([boast], suggested), self._exchange([answer])]

    def experiment(self) -> list[Exchange]:
        earlier, value = self.decision() if self._toss() else [], next(self._values)
        start = (self._agent, f"On a spike branch, I am trying {value} for the {self._topic}.")
        progress = (self._agent, f"The {self._topic} now runs on {value}, and its tests pass.")
        end = (PERSON, f"Abandon the {value} spike for the {self._topic}.")
        tried = self._uses(Act.EXPERIMENT, value, self._agent)
        return [*earlier, self._exchange([start], tried), self._exchange([progress]), self._exchange([end])]

    def conflict(self) -> list[Exchange]:
        return [
            self._told(Act.OBSERVATION, agent, "The logs show the {topic} failing because of {value}.")
            for agent in (self._agent, self._other)
        ]

    def background(self) -> list[Exchange]:
        return [self._told(Act.BACKGROUND, self._agent, "The {topic} was first written for {value}.")]

    def _told(self, act: Act, agent: str, template: str) -> Exchange:
        value = next(self._values)
        claim = template.format(topic=self._topic, value=value)
        return self._exchange([(agent, claim)], Statement(act=act, value=value, speaker=agent, claim=claim))

    def _uses(self, act: Act, value: str, speaker: str) -> Statement:
        return Statement(act=act, value=value, speaker=speaker, claim=f"The {self._topic} uses {value}.")

    def _exchange(self, turns: list[tuple[str, str]], statement: Statement | None = None) -> Exchange:
        said = tuple(Turn(speaker=speaker, text=text) for speaker, text in turns)
        return Exchange(turns=said, topic=self._topic, area=self._area, statement=statement)

    def _toss(self) -> bool:
        return self._random.random() < 0.5
