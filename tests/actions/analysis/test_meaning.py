import shutil

import pytest

from muniment.app.actions.analysis import analyse as analysis
from muniment.app.actions.analysis.analyse import analyse
from muniment.app.actions.inbox.queues import inbox, inbox_items
from muniment.app.actions.library.search import search_ids
from muniment.app.actions.packets.verify import replay
from muniment.app.actions.review.erase import erase
from muniment.app.language.model_store import ModelStore
from muniment.app.packets.ranking import FUSED, LEXICAL
from muniment.models.errors import Unavailable
from tests.support.corpora import fill
from tests.support.forensics import holders
from tests.support.models import INSTALLED, needs_libraries, needs_models, tiny_embedder, tiny_reader

pytestmark = needs_libraries


@pytest.fixture
def store(bench):
    path = ModelStore.of(bench.workspace.home.path).path
    tiny_embedder(path)
    return path


def cached(bench):
    with bench.workspace.reading() as view:
        return [view.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("vector", "pair")]


def test_a_packet_ranks_by_meaning_and_replays_without_the_model(bench, store):
    for text in ("The physician is in.", "The bill was paid.", "Red is warm."):
        bench.confirm(text)
    wanted = bench.confirm("The automobile is parked.")
    issued = bench.issue("find my car")
    assert [item.id for item in issued.packet.items if item.tier == "should"] == [wanted]
    assert issued.packet.manifest.versions.ranker == FUSED
    shutil.rmtree(store)
    assert bench.packet("find my car").manifest.versions.ranker == LEXICAL
    assert replay(bench.workspace, issued.envelope).result == "identical"


def test_what_is_not_eligible_has_no_influence_by_meaning(bench, store):
    eligible = bench.confirm("The red automobile is parked.")
    before = bench.packet("car").manifest.affinity
    fill(bench, [(f"car {n}", "") for n in range(70)])
    bench.confirm("A car.", boundary="private")
    bench.confirm("A vehicle.", scope="elsewhere")
    analyse(bench.workspace)
    assert bench.packet("car").manifest.affinity == before
    assert list(before.scores) == [eligible]


def test_words_alone_rank_until_most_memory_has_been_read(bench, store):
    fill(bench, [(f"car {n}", "") for n in range(40)], promote=True)
    assert bench.packet("vehicle").manifest.affinity is None
    analyse(bench.workspace)
    assert len(bench.packet("vehicle").manifest.affinity.scores) == 40


def test_search_and_neighbours_reach_what_shares_no_word(bench, store):
    tiny_reader(store)
    known, _ = bench.confirm("Automobile parked"), bench.confirm("Physician waiting")
    proposal = bench.propose("Car washed")
    assert inbox(bench.workspace)[0].neighbours == ()
    assert analyse(bench.workspace).as_json() == {"embedded": 3, "compared": 1, "models": True}
    assert [each.id for each in inbox_items(bench.workspace, [proposal])[0].neighbours] == [known]
    assert search_ids(bench.workspace, "car") == [proposal, known]
    assert search_ids(bench.workspace, "monday") == []


def test_brief_analyses_add_up_to_a_whole_one(bench, store):
    fill(bench, [(f"Car {n} parked", "") for n in range(70)])
    rounds = [analyse(bench.workspace, briefly=True) for _ in range(5)]
    assert [(each.compared, each.embedded) for each in rounds] == [(70, 0), (0, 70), (60, 0), (10, 0), (0, 0)]


def test_erasing_removes_the_vector_and_every_reason_that_quotes_it(bench, store):
    bench.confirm("The codename is Heron.")
    secret = bench.propose("The codename is Zanzibar.")
    analyse(bench.workspace)
    assert "Zanzibar" in inbox(bench.workspace)[0].neighbours[0].reason
    assert cached(bench) == [2, 1]
    erase(bench.reviewer, secret)
    assert cached(bench) == [1, 0]
    assert not holders(bench.workspace, "Zanzibar")


def test_comparing_holds_no_lock_and_keeps_nothing_of_what_is_erased_meanwhile(bench, monkeypatch):
    bench.confirm("The codename is Heron.")
    secret = bench.propose("The codename is Zanzibar.")
    judge = analysis.judge

    def interrupted(*arguments):
        found = judge(*arguments)
        assert found
        erase(bench.reviewer, secret)
        return found

    monkeypatch.setattr(analysis, "judge", interrupted)
    analyse(bench.workspace)
    assert not holders(bench.workspace, "Zanzibar")


def test_a_damaged_model_stops_neither_packets_nor_search(bench, store):
    next(store.rglob("model.onnx")).write_bytes(b"not a model")
    known = bench.confirm("The car is parked.")
    assert bench.packet("car").items[0].id == search_ids(bench.workspace, "car")[0] == known
    with pytest.raises(Unavailable, match="models install"):
        analyse(bench.workspace)


@needs_models
def test_the_real_models_find_what_is_reworded(bench, monkeypatch):
    monkeypatch.setenv("MUNIMENT_MODELS", INSTALLED)
    licence = bench.confirm("The library is released under the GPL.")
    site = bench.confirm("The site is hosted on Heroku.")
    bench.propose("The library is proprietary.")
    bench.propose("Heroku hosts our website.")
    analyse(bench.workspace)
    nearest = [(item.neighbours[0].id, item.neighbours[0].relation) for item in inbox(bench.workspace)]
    assert nearest == [(licence, "conflict"), (site, "duplicate")]
    assert licence in search_ids(bench.workspace, "open source licensing")
    assert search_ids(bench.workspace, "xylophone") == []
