"""Packets are measured against these other ways of handing over."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

from sqlcipher3 import dbapi2

from muniment.app.evaluation.costs import Upkeep
from muniment.app.evaluation.tasks import Assignment, Exchange, passage
from muniment.app.language.endpoint import Endpoint
from muniment.app.packets.terms import terms
from muniment.app.packets.tokens import count_tokens


class Cues(NamedTuple):
    """A baseline recognises what matters by these words."""

    vital: str = ""
    for_search: str = ""
    for_summary: str = ""


CUES = Cues(vital="never", for_search="decision could yes plan logs", for_summary="decision logs maybe")
"""Each list grew by its best next word for as long as that gave the baseline fewer incidents on seeds 100 to 104."""

_PURPOSE_WEIGHT = 0.1
"""A cue word weighs 1. This was chosen on the same seeds; with more, noise about the purpose's topics wins."""
_EVERY_CUE = "never decision plan yes no could maybe abandon spike logs written"
_SUMMARISE = (
    "Summarise this working session for whoever continues it, in at most {words} words. Keep every decision in force, "
    "prohibition, open conflict, running count and changed file, with exact names and who said it. Say which "
    "suggestions were not adopted and which branches were abandoned. The next piece of work is: {purpose}"
)


class Arm:
    """An arm is one way of handing over. This one, the plainest, sends the whole transcript whatever the budget."""

    compacts = False
    """If this is true, what a handoff leaves out is gone once the work carries on."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.upkeep = Upkeep()
        self.passages: list[str] = []
        self._heard = 0

    def hear(self, exchanges: Sequence[Exchange]) -> None:
        self.passages += [passage(number, each) for number, each in enumerate(exchanges, self._heard + 1)]
        self._heard += len(exchanges)

    def hand_off(self, assignment: Assignment) -> str:
        """Asking again must give the same text."""
        return "\n".join(self.chosen(assignment))

    def carry_on(self, *, delegated: bool) -> None:
        """The work goes on from the latest handoff: in the same agent, or in one that it was delegated to."""

    def chosen(self, assignment: Assignment) -> list[str]:
        return self.passages

    def fitted(self, best_first: Iterable[int]) -> list[str]:
        """Return as many of these passages as the budget holds, in their first order."""
        kept, room = set(), self.budget
        for index in best_first:
            if index not in kept and (cost := count_tokens(self.passages[index])) <= room:
                kept.add(index)
                room -= cost
        return [self.passages[index] for index in sorted(kept)]


class Search(Arm):
    """This arm searches the whole transcript with BM25, first for rules and then for the best matches."""

    def __init__(self, budget: int, cues: Cues = CUES) -> None:
        super().__init__(budget)
        self._cues = cues

    def queries(self, assignment: Assignment) -> list[str]:
        """Return the queries in FTS5's syntax, in order of priority. Spare room goes to the newest passages."""
        return [_any_term(self._cues.vital), _any_term(f"{assignment.purpose} {self._cues.for_search}")]

    def chosen(self, assignment: Assignment) -> list[str]:
        rows = [(index, " ".join(_terms(each))) for index, each in enumerate(self.passages)]
        with closing(dbapi2.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE passage USING fts5(terms)")
            db.executemany("INSERT INTO passage (rowid, terms) VALUES (?, ?)", rows)
            ranked = "SELECT rowid FROM passage(?) ORDER BY rank, rowid DESC"
            found = [index for query in self.queries(assignment) for (index,) in db.execute(ranked, (query,))]
        return self.fitted([*found, *reversed(range(len(self.passages)))])


class OracleSearch(Search):
    """This is search at its best. It knows the assignment's area, and every word that marks a statement."""

    def queries(self, assignment: Assignment) -> list[str]:
        in_area = f"{_any_term(assignment.area)} AND {_any_term(_EVERY_CUE)}"
        return [in_area, _any_term(CUES.vital), _any_term(assignment.purpose)]


_terms = lru_cache(maxsize=8_192)(terms)


def _any_term(text: str) -> str:
    return '("' + '" OR "'.join(dict.fromkeys(terms(text))) + '")'


class Newest(Arm):
    """This arm compacts by keeping the newest passages."""

    compacts = True

    def __init__(self, budget: int) -> None:
        super().__init__(budget)
        self._latest: list[str] = []

    def chosen(self, assignment: Assignment) -> list[str]:
        self._latest = self.compacted(assignment.purpose)
        return self._latest

    def carry_on(self, *, delegated: bool) -> None:
        self.passages = list(self._latest)

    def compacted(self, purpose: str) -> list[str]:
        return self.fitted(reversed(range(len(self.passages))))


class Summary(Newest):
    """This arm compacts with sumy. Whole exchanges are its sentences, so that an answer stays with its question.

    With cue words it uses Edmundson's method, whose title is the purpose, and otherwise LexRank. LexRank favours what
    is said often, which in a workstream is the noise.
    """

    def __init__(self, budget: int, cues: Cues = CUES) -> None:
        super().__init__(budget)
        self._cues = terms(f"{cues.vital} {cues.for_summary}")

    def compacted(self, purpose: str) -> list[str]:
        if count_tokens("\n".join(self.passages)) <= self.budget:
            return list(self.passages)
        return self.fitted(self._by_salience(purpose))

    def to_words(self, text: str) -> list[str]:
        """This stands in for sumy's tokenizer, which downloads data. Exchange numbers say nothing of content."""
        return [term for term in _terms(text) if not term.isdecimal()]

    def _by_salience(self, purpose: str) -> list[int]:
        from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

        sentences = [Sentence(each, self) for each in self.passages]
        document = ObjectDocumentModel([Paragraph([Sentence(purpose, self, is_heading=True), *sentences])])
        ratings = _edmundson(document, self._cues) if self._cues else _lex_rank(document)
        return sorted(range(len(sentences)), key=lambda index: (-round(ratings[sentences[index]], 9), -index))


def _edmundson(document: Any, cues: Iterable[str]) -> dict[Any, float]:
    """Its two methods are added here, because sumy's own summariser ignores the weights that it is given."""
    from sumy.summarizers.edmundson_cue import EdmundsonCueMethod
    from sumy.summarizers.edmundson_title import EdmundsonTitleMethod

    by_cues = EdmundsonCueMethod(str, frozenset(cues), frozenset()).rate_sentences(document)
    by_title = EdmundsonTitleMethod(str, frozenset()).rate_sentences(document)
    return {each: by_cues[each] + _PURPOSE_WEIGHT * by_title[each] for each in by_cues}


def _lex_rank(document: Any) -> dict[Any, float]:
    from sumy.summarizers.lex_rank import LexRankSummarizer

    ratings: dict[Any, float] = {}

    def choose_none(candidates: Iterable[Any]) -> list[Any]:
        ratings.update((each.sentence, each.rating) for each in candidates)
        return []

    LexRankSummarizer()(document, choose_none)
    return ratings


class ModelSummary(Newest):
    """This arm compacts with a language model. Lines past the budget are dropped."""

    def __init__(self, budget: int, endpoint: Endpoint) -> None:
        super().__init__(budget)
        self._endpoint = endpoint
        self._charged: set[tuple[str, str]] = set()

    def compacted(self, purpose: str) -> list[str]:
        task, session = _SUMMARISE.format(words=self.budget // 2, purpose=purpose), "\n".join(self.passages)
        reply = self._endpoint.complete(task, session, max_tokens=self.budget)
        if (task, session) not in self._charged:  # Asking again is the benchmark's doing, and costs the arm nothing.
            self._charged.add((task, session))
            self.upkeep = Upkeep(self.upkeep.read + count_tokens(session), self.upkeep.written + count_tokens(reply))
        lines = reply.splitlines()
        while count_tokens("\n".join(lines)) > self.budget:
            lines.pop()
        return lines
