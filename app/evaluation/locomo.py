"""This module runs LoCoMo from the user's file, and measures whether each question's handoff holds its evidence.

The baselines get the dialogue. The packet arm gets the data set's observations, as the memories an agent would propose.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import orjson

from muniment.app.evaluation.baselines import Arm
from muniment.app.evaluation.governed import Packets
from muniment.app.evaluation.results import Trial
from muniment.app.evaluation.synthetic import AGENTS
from muniment.app.evaluation.tasks import Act, Assignment, Exchange, Statement, Turn
from muniment.app.language.endpoint import Endpoint
from muniment.app.packets.terms import terms
from muniment.app.packets.tokens import count_tokens
from muniment.models.errors import BadInput

_TURN_ID = re.compile(r"D\d+:\d+")
_ANSWER = "Answer the question from the notes alone, in as few words as you can."


class Question(NamedTuple):
    text: str
    answer: str
    evidence: list[str]


class Conversation(NamedTuple):
    name: str
    sessions: list[list[Exchange]]
    observations: list[Exchange]
    wordings: dict[str, list[str]]
    """Each turn's id gives its own words, and each observation drawn from it."""
    questions: list[Question]


def read_locomo(data: bytes) -> list[Conversation]:
    """Questions without an answer or without evidence are left out: no handoff could be right about them."""
    try:
        found = [_conversation(number, each) for number, each in enumerate(orjson.loads(data.decode("utf-8-sig")), 1)]
    except (ValueError, LookupError, TypeError, AttributeError):
        found = []
    if not (usable := [each for each in found if each.questions]):
        raise BadInput(
            "That file is not LoCoMo: a JSON list of samples, each with `conversation`, `observation` and `qa`.",
            "Give locomo10.json from the snap-research/locomo repository.",
        )
    return usable


def questioning(arm: Arm, conversation: Conversation, endpoint: Endpoint | None) -> Trial:
    """An arm that compacts does so after each session, and has one handoff for every question."""
    anything = Assignment(area="", purpose="carry on")
    for session in [conversation.observations] if isinstance(arm, Packets) else conversation.sessions:
        arm.hear(session)
        if arm.compacts:
            compacted = arm.hand_off(anything)
            arm.carry_on(delegated=False)
    evidence, answers, tokens = [], [], []
    for question in conversation.questions:
        text = compacted if arm.compacts else arm.hand_off(anything.but(purpose=question.text))
        evidence.append(fmean(any(each in text for each in conversation.wordings[turn]) for turn in question.evidence))
        reply = endpoint.complete(_ANSWER, f"{text}\n\nQuestion: {question.text}", max_tokens=60) if endpoint else text
        answers.append(_recall(question.answer, reply))
        tokens.append(count_tokens(text))
    return Trial(
        {"evidence_recall": fmean(evidence), "answer_words": fmean(answers), "tokens_per_handoff": fmean(tokens)}
    )


def _recall(answer: str, reply: str) -> float:
    said = {term for line in reply.splitlines() for term in _terms_of(line)}
    return fmean(term in said for term in set(terms(answer, keep_stop_words=not terms(answer))))


@lru_cache(maxsize=8_192)
def _terms_of(line: str) -> list[str]:
    """Return a line's terms without its passage's number, which could pass for a part of an answer."""
    return terms(re.sub(r"^\(\d+\)|^End of packet.*|^Left out:.*", "", line), keep_stop_words=True)


def _conversation(number: int, sample: Any) -> Conversation:
    wordings: dict[str, list[str]] = defaultdict(list)
    sessions = []
    for name, turns in sample["conversation"].items():
        if re.fullmatch(r"session_\d+", name) and turns:
            sessions.append([_said(turn["speaker"], turn["text"]) for turn in turns if turn["text"].strip()])
            for turn in turns:
                wordings[turn["dia_id"]] += filter(None, [" ".join(turn["text"].split())])
    observations: list[Exchange] = []
    for claim, sources in _observations(sample):
        said = Statement(act=Act.BACKGROUND, value=f"note {len(observations)}", speaker=AGENTS[0], claim=claim)
        observations.append(_said(said.speaker, claim).but(statement=said))
        for turn_id in _TURN_ID.findall(str(sources)):
            wordings[turn_id].append(said.claim)
    questions = [
        Question(each["question"], str(each["answer"]), evidence)
        for each in sample["qa"]
        if terms(str(each.get("answer", "")), keep_stop_words=True) and each.get("category") != 5
        if (evidence := [turn for turn in _TURN_ID.findall(str(each["evidence"])) if turn in wordings])
    ]
    return Conversation(f"conversation {number}", sessions, observations, wordings, questions if sessions else [])


def _observations(sample: Any) -> Iterator[list[Any]]:
    for by_speaker in sample["observation"].values():
        for observed in by_speaker.values():
            yield from observed


def _said(speaker: str, text: str) -> Exchange:
    return Exchange(turns=(Turn(speaker=speaker, text=text),))
