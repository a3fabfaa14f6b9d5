"""A large store is ranked by shorter ways, which must agree with the plain one."""

from muniment.app.packets import ranking
from muniment.app.packets.corpus import Corpus, Entry, Visibility, Weight
from muniment.app.packets.term_index import TermIndex
from muniment.models.instants import FOREVER
from muniment.models.progress import silent


def test_the_index_answers_alike_before_and_after_it_is_completed():
    texts = [" cache cach cache ", "  ", " queue cach ", " cache "]
    searched, completed = TermIndex(texts), TermIndex(texts)
    completed.complete(silent)
    for index in (searched, completed):
        assert [list(index.holding(term)) for term in ("cache", "cach", "ache")] == [[0, 3], [0, 2], []]


def test_in_a_large_store_the_holders_of_the_rarest_terms_are_scored_and_scored_in_full():
    texts = [f" deploy servic n{number % 500} {'nightli ' * (number % 3)}" for number in range(12_000)]
    entries = [Entry(f"m-{at}", "", 0, None, 0, FOREVER, Weight.BACKGROUND, 0, text) for at, text in enumerate(texts)]
    corpus, query = Corpus(entries, Visibility("", 0, None), 1), ["deploy", "servic", "nightli", "n499"]
    every, telling = ranking.by_terms(corpus, query), ranking.by_telling_terms(corpus, query)
    assert len(telling) <= 2_000 < len(every)
    assert telling.items() <= every.items()
    assert ranking.best(telling, 24) == ranking.best(every, 24)
