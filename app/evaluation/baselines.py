"""The ways of handing over that packets are measured against."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from sqlcipher3 import dbapi2

from muniment.app.evaluation.costs import Upkeep
from muniment.app.evaluation.tasks import Assignment, Exchange, passage
from muniment.app.language.endpoint import Endpoint
from muniment.app.packets.terms import terms
from muniment.app.packets.tokens import count_tokens


class Cues(NamedTuple):
    """Words by which a baseline recognises what matters."""

    vital: str = ""
    telling: str = ""


CUES = Cues(vital="never", telling="decision")
"""Of the lists tried on seeds 100 to 104, these gave the baselines the fewest incidents."""

_EVERY_CUE = "never decision plan yes no could maybe abandon spike logs written"
_SUMMARISE = (
    "Summarise this working session for whoever continues it, in at most {words} words. Keep every decision in force, "
    "prohibition, open conflict, running count and changed file, with exact names and who said it. Say which "
    "suggestions were not adopted and which branches were abandoned."
)


class Arm:
    """One way of handing over. This one, the plainest, sends the whole transcript whatever the budget."""

    compacts = False
    """If so, what a handoff leaves out is gone, and the assignment has no say in what that is."""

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
        """As many of these passages as the budget holds, in their first order."""
        kept, room = set(), self.budget
        for index in best_first:
            if index not in kept and (cost := count_tokens(self.passages[index])) <= room:
                kept.add(index)
                room -= cost
        return [self.passages[index] for index in sorted(kept)]


class Search(Arm):
    """BM25 over the raw transcript, which it keeps whole: passages that state a rule, then the best matches."""

    def __init__(self, budget: int, cues: Cues = CUES) -> None:
        super().__init__(budget)
        self._cues = cues
        self._indexed: list[tuple[int, str]] = []

    def queries(self, assignment: Assignment) -> list[str]:
        """In FTS5's syntax, and in order of priority. Spare room goes to the newest passages."""
        return [_any_term(self._cues.vital), _any_term(f"{assignment.purpose} {self._cues.telling}")]

    def chosen(self, assignment: Assignment) -> list[str]:
        new = range(len(self._indexed), len(self.passages))
        self._indexed += [(index, " ".join(terms(self.passages[index]))) for index in new]
        with closing(dbapi2.connect(":memory:")) as db:
            db.execute("CREATE VIRTUAL TABLE passage USING fts5(terms)")
            db.executemany("INSERT INTO passage (rowid, terms) VALUES (?, ?)", self._indexed)
            ranked = "SELECT rowid FROM passage(?) ORDER BY rank, rowid DESC"
            found = [index for query in self.queries(assignment) for (index,) in db.execute(ranked, (query,))]
        return self.fitted([*found, *reversed(range(len(self.passages)))])


class OracleSearch(Search):
    """Search at its best: it knows the assignment's area, and every word by which the generator marks a statement."""

    def queries(self, assignment: Assignment) -> list[str]:
        in_area = f"{_any_term(assignment.area)} AND {_any_term(_EVERY_CUE)}"
        return [in_area, _any_term(CUES.vital), _any_term(assignment.purpose)]


def _any_term(text: str) -> str:
    return '("' + '" OR "'.join(dict.fromkeys(terms(text))) + '")'


class Newest(Arm):
    """Compaction that keeps the newest passages."""

    compacts = True

    def __init__(self, budget: int) -> None:
        super().__init__(budget)
        self._latest: list[str] = []

    def chosen(self, assignment: Assignment) -> list[str]:
        self._latest = self.compacted()
        return self._latest

    def carry_on(self, *, delegated: bool) -> None:
        self.passages = list(self._latest)

    def compacted(self) -> list[str]:
        return self.fitted(reversed(range(len(self.passages))))


class Summary(Newest):
    """Compaction by sumy, with whole exchanges as its sentences so that an answer stays with its question.

    With cue words it uses Edmundson's method, and otherwise LexRank. LexRank favours what is said often, which in a
    workstream is the noise.
    """

    def __init__(self, budget: int, cues: Cues = CUES) -> None:
        super().__init__(budget)
        self._cues = terms(" ".join(cues))

    def compacted(self) -> list[str]:
        if count_tokens("\n".join(self.passages)) <= self.budget:
            return list(self.passages)
        return self.fitted(self._by_salience())

    def to_words(self, text: str) -> list[str]:
        """This stands in for sumy's tokenizer, which downloads data. Exchange numbers say nothing of content."""
        return [term for term in terms(text) if not term.isdecimal()]

    def _by_salience(self) -> list[int]:
        from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
        from sumy.summarizers.edmundson_cue import EdmundsonCueMethod
        from sumy.summarizers.lex_rank import LexRankSummarizer

        rated: list[Any] = []

        def note(sentences: Iterable[Any]) -> list[Any]:
            rated.extend(sentences)
            return []

        document = ObjectDocumentModel([Paragraph([Sentence(each, self) for each in self.passages])])
        if self._cues:
            EdmundsonCueMethod(str, frozenset(self._cues), frozenset())(document, note, 1, 1)
        else:
            LexRankSummarizer()(document, note)
        return [each.order for each in sorted(rated, key=lambda each: (-round(each.rating, 9), -each.order))]


class ModelSummary(Newest):
    """Compaction by a language model. Lines past the budget are dropped."""

    def __init__(self, budget: int, endpoint: Endpoint) -> None:
        super().__init__(budget)
        self._endpoint = endpoint
        self._charged: set[str] = set()

    def compacted(self) -> list[str]:
        session = "\n".join(self.passages)
        reply = self._endpoint.complete(_SUMMARISE.format(words=self.budget // 2), session, max_tokens=self.budget)
        if session not in self._charged:
            self._charged.add(session)
            self.upkeep = Upkeep(self.upkeep.read + count_tokens(session), self.upkeep.written + count_tokens(reply))
        lines = reply.splitlines()
        while count_tokens("\n".join(lines)) > self.budget:
            lines.pop()
        return lines
