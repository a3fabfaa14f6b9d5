import pytest

from muniment.app.actions.review import dispositions
from muniment.models.errors import BadInput, NotFound
from muniment.models.instants import DAY
from muniment.models.memories.claim import Draft


def test_a_repeat_is_folded_into_a_counter_and_says_what_became_of_the_first(bench):
    first = bench.propose("CI uses uv.", scope="shop")
    assert bench.receipt("ci  uses UV.", scope="shop/api").state == "already_pending"
    dispositions.promote(bench.reviewer, [first])
    again = bench.receipt("CI uses uv.", scope="shop")
    assert (again.id, again.state, bench.show(first).repeats) == (first, "already_known", 2)


def test_a_rejected_text_does_not_return_to_the_queue(bench):
    dispositions.reject(bench.reviewer, [bench.propose("Use MongoDB.")])
    assert bench.receipt("Use MongoDB.").state == "previously_rejected"


def test_a_sibling_scope_a_new_link_a_new_time_or_a_negation_is_no_repeat(bench):
    other = bench.confirm("Another.")
    bench.confirm("Migrations may run on the replica.", scope="shop")
    for fields in (
        {"scope": "site"},
        {"scope": "shop", "supports": other},
        {"scope": "shop", "valid_to": "2099-01-01"},
    ):
        assert bench.receipt("Migrations may run on the replica.", **fields).state == "proposed"
    assert bench.receipt("Migrations may not run on the replica.", scope="shop").state == "proposed"


def test_superseded_or_lapsed_text_is_a_new_proposal(bench):
    bench.confirm("Indent with spaces.", supersedes=bench.confirm("Indent with tabs."))
    assert bench.receipt("Indent with tabs.").state == "proposed"
    bench.wait(14 * DAY)
    assert bench.receipt("Indent with tabs.").state == "proposed"


def test_a_retry_with_the_same_request_id_adds_nothing(bench):
    first = bench.receipt("Once.", request_id="r1")
    heads = bench.workspace.heads()
    assert bench.receipt("Once.", request_id="r1") == first
    assert bench.workspace.heads() == heads


def test_a_credential_reaches_no_stored_field(bench):
    url = "postgres://app:hunter2xyz@db/shop"
    memory = bench.confirm(f"Use {url}", evidence=url, source=url, tags=[url], use_guidance=url, short_form=url)
    dispositions.retire(bench.reviewer, [memory], reason=url)
    with bench.workspace.reading() as view:
        dump = "".join(repr(view.db.execute(f"SELECT * FROM {each}").fetchall()) for each in ("event", "memory"))
    assert "db/shop" in dump
    assert "hunter2xyz" not in dump


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"content": " \n"}, "content: it is empty"),
        ({"content": "x" * 6000}, "the limit is 4,000"),
        ({"kind": "gotcha"}, "not one of fact, decision"),
        ({"scope": "../up"}, "slash path"),
        ({"valid_from": "01/02/2026"}, "more than one day"),
        ({"valid_from": "2026-05-02", "valid_to": "2026-05-01"}, "before valid_from"),
    ],
)
def test_bad_input_is_refused_with_its_cause(fields, message):
    with pytest.raises(BadInput, match=message):
        Draft.parse({"content": "Fine.", **fields})


def test_words_and_lists_are_taken_as_people_and_models_send_them():
    draft = Draft.parse({"content": '["a"]', "kind": "Open-Loop ", "tags": '["db", "ci"]', "scope": "/Shop//API/"})
    assert (draft.content, draft.kind, draft.tags, draft.scope) == ('["a"]', "open_loop", ("db", "ci"), "shop/api")


def test_a_link_to_an_unknown_id_saves_nothing(bench):
    heads = bench.workspace.heads()
    with pytest.raises(NotFound):
        bench.propose("New.", supersedes="m-nothing")
    assert bench.workspace.heads() == heads


def test_a_successor_keeps_its_ancestors_reach_or_is_flagged(bench):
    old = bench.confirm("Secret.", scope="shop", boundary="confidential")
    silent = bench.show(bench.propose("Reworded.", supersedes=old))
    assert (silent.scope, silent.boundary, silent.flags) == ("shop", "confidential", ())
    for change in ({"scope": "shop/api"}, {"boundary": "internal"}):
        assert bench.receipt(f"Moved {change}.", supersedes=old, **change).flags == ("changes_reach",)
