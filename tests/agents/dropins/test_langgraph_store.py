"""One script of calls goes to LangGraph's in-memory store and to ours, and the results must be the same."""

import asyncio
from operator import methodcaller as call

import pytest
from langgraph.store.base import GetOp, Item, PutOp
from langgraph.store.memory import InMemoryStore

from muniment import MunimentError
from muniment.langgraph import Store

ANA, BEN, DOCS = ("users", "ana"), ("users", "ben"), ("docs", "en", "api")
READS = [
    call("get", ANA, "prefs"),
    call("get", ANA, "Prefs"),
    call("get", BEN, "prefs"),
    call("get", DOCS, 'a `key` with "marks"\n'),
    call("search", ()),
    call("search", ("users",)),
    call("search", ("user",)),
    call("search", ("users",), limit=2, offset=1),
    call("search", ("users",), filter={"theme": "dark"}),
    call("search", ("users",), filter={"size": {"$gt": 10, "$lte": 14}}),
    call("search", ("users",), filter={"theme": {"$ne": "dark"}}),
    call("search", (), filter={"nested": {"list": [1, {"deep": None}]}}),
    call("list_namespaces"),
    call("list_namespaces", prefix=("users",), limit=1, offset=1),
    call("list_namespaces", prefix=("*", "en"), suffix=("api",)),
    call("list_namespaces", max_depth=1),
]
SCRIPT = [
    call("search", ()),
    call("put", ANA, "prefs", {"theme": "dark", "size": 12}),
    call("put", BEN, "prefs", {"theme": "dark", "size": 12}),
    call("put", ANA, "Prefs", {"theme": "light", "size": 14.5}),
    call("put", DOCS, 'a `key` with "marks"\n', {"text": "```\n 温度  ", "nested": {"list": [1, {"deep": None}]}}),
    call("put", DOCS, "empty", {}),
    *READS,
    call("put", ANA, "prefs", {"theme": "Dark", "size": 12}),
    call("put", ANA, "prefs", {"theme": "Dark", "size": 12}),
    call("get", ANA, "prefs"),
    call("put", ANA, "prefs", {"theme": "dark", "size": 12}),
    call("delete", ANA, "Prefs"),
    call("delete", ANA, "absent"),
    *READS,
    call("put", ANA, "Prefs", {"theme": "light", "size": 14.5}),
    call("batch", [PutOp(BEN, "prefs", {"size": 1}), GetOp(BEN, "prefs"), PutOp(BEN, "prefs", {"size": 11})]),
    call("put", ("with.dot",), "key", {}),
    call("search", (), filter={"size": {"$near": 1}}),
    *READS,
]


def plain(result):
    """Times are each store's own, so they are left out."""
    if isinstance(result, list):
        return [plain(each) for each in result]
    if isinstance(result, Item):
        return type(result), {name: value for name, value in result.dict().items() if not name.endswith("_at")}
    return result


def result(store, step):
    try:
        return plain(step(store))
    except ValueError as error:
        return type(error), str(error)


@pytest.mark.parametrize("promote_every", [1, 9])
def test_results_equal_those_of_the_in_memory_store(open_agent, review, promote_every):
    theirs, ours = InMemoryStore(), Store(open_agent("writer"))
    for number, step in enumerate(SCRIPT, 1):
        assert result(ours, step) == result(theirs, step), step
        if number % promote_every == 0:
            review.promote()
    review.promote()
    other = Store(open_agent("reader"))
    assert [result(other, step) for step in READS] == [result(theirs, step) for step in READS]


def test_a_query_puts_the_items_with_its_words_first(open_agent):
    store = Store(open_agent("writer"))
    store.put(ANA, "1", {"text": "Ana lives in Porto"})
    store.put(ANA, "2", {"text": "Ana likes green tea"})
    assert [(item.key, item.score) for item in store.search(ANA, query="Which teas?")] == [("2", 1), ("1", 0)]


def test_a_rejected_value_is_dropped_with_a_warning_and_the_earlier_write_stays(open_agent, review, caplog):
    store = Store(open_agent("writer"))
    store.put(ANA, "role", {"admin": True})
    review.reject()
    store.put(ANA, "role", {"admin": False})
    store.put(ANA, "role", {"admin": True})
    assert (store.get(ANA, "role").value, "rejected" in caplog.text) == ({"admin": False}, True)


@pytest.mark.parametrize(("value", "said"), [({"set": {1}}, "JSON"), ({"text": "x" * 4_000}, "limit is 4,000")])
def test_a_value_that_cannot_be_kept_is_refused_and_the_old_one_stays(open_agent, value, said):
    store = Store(open_agent("writer"))
    store.put(ANA, "key", {"kept": True})
    with pytest.raises(MunimentError, match=said):
        store.put(ANA, "key", value)
    assert asyncio.run(store.aget(ANA, "key")).value == {"kept": True}
