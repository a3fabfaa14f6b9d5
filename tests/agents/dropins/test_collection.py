"""What holds for every drop-in, shown through the LangGraph store."""

import pytest

from muniment import MunimentError
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.review.writing import edit
from muniment.app.actions.safety.audit import audit
from muniment.app.store.packets.receipts import served
from muniment.langgraph import Store
from muniment.models.instants import DAY

NOTES = ("notes",)


@pytest.fixture
def store(open_agent):
    return lambda *name_and_scope: Store(open_agent(*name_and_scope))


def seen(store):
    return {item.key: item.value["text"] for item in store.search(NOTES)}


def put(store, key, text):
    store.put(NOTES, key, {"text": text})


def test_only_its_writer_sees_a_pending_write_change_or_deletion(store, review, bench):
    writer, reader = store("writer"), store("reader")
    put(writer, "kept", "old")
    put(writer, "doomed", "old")
    assert (seen(reader), reader.list_namespaces(), bench.packet(scope="shop").items) == ({}, [], ())
    review.promote()
    put(writer, "kept", "new")
    writer.delete(NOTES, "doomed")
    assert (seen(writer), writer.get(NOTES, "doomed")) == ({"kept": "new"}, None)
    assert seen(reader) == {"kept": "old", "doomed": "old"}
    review.promote()
    assert seen(reader) == {"kept": "new"}
    assert ['"new"' in item.content for item in bench.packet(scope="shop").items] == [True]


def test_many_edits_leave_one_proposal_and_going_back_leaves_none(store, review, bench):
    writer = store("writer")
    put(writer, "key", "approved")
    review.promote()
    for number in range(5):
        put(writer, "key", f"draft {number}")
    assert ["draft 4" in content for content in review.waiting().values()] == [True]
    writer.delete(NOTES, "key")
    put(writer, "key", "approved")
    assert (review.waiting(), seen(writer), audit(bench.workspace).ok) == ({}, {"key": "approved"}, True)


def test_erasing_a_pending_write_erases_the_drafts_that_it_replaced(store, review, bench):
    writer = store("writer")
    put(writer, "key", "Ana's address")
    (draft,) = review.waiting()
    put(writer, "key", "Ana's address, corrected")
    erase(bench.reviewer, *review.waiting())
    assert bench.show(draft).standing == "erased"


def test_a_proposal_that_a_reviewer_has_deferred_is_superseded_and_not_taken_back(store, review, bench):
    writer = store("writer")
    put(writer, "key", "first")
    (first,) = review.waiting()
    dispositions.defer(bench.reviewer, [first])
    put(writer, "key", "second")
    assert (bench.show(first).standing, seen(writer)) == ("deferred", {"key": "second"})


def test_a_write_that_lapses_unreviewed_leaves_its_writer_s_view(store, review, bench, monkeypatch):
    writer = store("writer")
    put(writer, "key", "never reviewed")
    monkeypatch.setattr("time.time_ns", lambda: (bench.now + 15 * DAY) * 1_000_000)
    assert seen(writer) == {}


def test_reads_and_writes_stay_within_the_grant(store, review, bench):
    for scope in ("", "shop", "shop/api", "billing"):
        put(store("writer", scope), scope or "everywhere", "text")
    put(store("writer"), "secret", "text")
    review.promote()
    (secret,) = (item.id for item in bench.packet(scope="shop").items if "secret" in item.content)
    edit(bench.reviewer, [secret], {"boundary": "confidential"})
    reader = store("reader")
    assert seen(reader).keys() == {"everywhere", "shop"}
    set_grant(bench.reviewer, "reader", {"boundary": "confidential", "rate": 0})
    assert seen(reader).keys() == {"everywhere", "shop", "secret"}
    with pytest.raises(MunimentError, match="may not propose"):
        reader.delete(NOTES, "shop")
    set_grant(bench.reviewer, "reader", {}, revoke=True)
    with pytest.raises(MunimentError, match="revoked"):
        seen(reader)


def test_a_read_leaves_a_receipt_of_the_reviewed_memories_that_it_gave(store, review, bench):
    writer = store("writer")
    put(writer, "read", "text")
    (read,) = review.waiting()
    put(writer, "unread", "text")
    review.promote()
    put(writer, "pending", "text")
    for key in ("read", "pending", "absent"):
        writer.get(NOTES, key)
    with bench.workspace.reading() as view:
        assert [(each.recipient, each.items) for each in served(view)] == [("writer", (read,))]


@pytest.mark.parametrize(
    "forgery",
    [
        "since = 0, standing = 'confirmed' WHERE since IS NULL",
        "data = replace(data, 'approved', 'forged') WHERE since NOT NULL",
    ],
)
def test_an_edited_row_is_never_served(store, review, bench, forgery):
    put(store("writer"), "one", "approved")
    review.promote()
    put(store("writer"), "other", "unreviewed")
    with bench.workspace.writing() as change:
        change.db.execute(f"UPDATE memory SET {forgery}")
    with pytest.raises(MunimentError, match="disagrees with the signed ledger"):
        seen(store("reader"))
