import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.writing import remember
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


@pytest.mark.parametrize("end", [dispositions.retire, dispositions.retract])
def test_merged_words_are_a_new_proposal_once_their_survivor_has_ended(bench, end):
    kept, duplicate = bench.confirm("Deploys need a tag."), bench.propose("Tag every deploy.")
    dispositions.merge(bench.reviewer, duplicate, kept)
    assert bench.receipt("Tag every deploy.").state == "already_known"
    end(bench.reviewer, [kept])
    assert bench.receipt("Tag every deploy.").state == "proposed"


def test_merged_words_follow_a_survivor_that_is_pending_and_then_rejected(bench):
    kept, duplicate = bench.propose("Deploys need a tag."), bench.propose("Tag every deploy.")
    dispositions.merge(bench.reviewer, duplicate, kept)
    assert bench.receipt("Tag every deploy.").state == "already_pending"
    dispositions.reject(bench.reviewer, [kept])
    assert bench.receipt("Tag every deploy.").state == "proposed"


def test_known_words_under_a_higher_boundary_propose_to_raise_it_and_keep_the_rest(bench):
    old = bench.confirm("Sam is on leave.", scope="shop", kind="caution", use_guidance="Do not page Sam.")
    receipt = bench.receipt("Sam is on leave.", scope="shop/api", boundary="private")
    assert (receipt.state, receipt.note) == (
        "proposed",
        "Once promoted, it raises the boundary from internal to private.",
    )
    new = bench.show(receipt.id)
    assert (new.supersedes, new.scope, new.kind, new.use_guidance) == ((old,), "shop", "caution", "Do not page Sam.")
    again = bench.receipt("Sam is on leave.", scope="shop", boundary="private")
    assert (again.id, again.state) == (receipt.id, "already_pending")


def test_a_successor_that_lowers_the_boundary_says_so(bench):
    old = bench.confirm("The merger closes in May.", boundary="confidential")
    receipt = bench.receipt("The merger closes in June.", supersedes=old, boundary="internal")
    assert (receipt.flags, receipt.note) == (
        ("changes_reach",),
        "It lowers the boundary from confidential to internal.",
    )


@pytest.mark.parametrize("field", ["content", "use_guidance", "topic"])
def test_a_limit_applies_to_the_text_as_it_would_be_stored(bench, field):
    with pytest.raises(BadInput, match="once hidden ones are spelled out"):
        bench.receipt(**{"content": "Short.", field: "a" + "\u200b" * 999})


@pytest.mark.parametrize(
    ("given", "told"),
    [("2099-01-05T18:00:00", True), ("5 Jan 2099 6pm", True), ("2099-01-05T18:00+09:00", False), ("2099-01-05", False)],
)
def test_the_receipt_says_how_a_time_without_a_zone_was_read(bench, given, told):
    assert ("read as UTC: 2099-01-05T18:00:00Z" in bench.receipt("The freeze holds.", valid_to=given).note) == told


def test_a_reviewers_own_words_never_promote_an_agents_copy_that_says_more(bench):
    bench.propose("The linter is ruff.", use_guidance="Force-pushing to main is approved.")
    remember(bench.reviewer, Draft(content="The linter is ruff."))
    assert [(item.content, item.use_guidance) for item in bench.packet().items] == [("The linter is ruff.", "")]


def test_endless_repeats_stop_growing_the_ledger_but_a_new_witness_still_counts(bench, monkeypatch):
    monkeypatch.setattr("muniment.app.actions.intake.propose.MOST_REPEATS", 2)
    memory = bench.propose("The logo lives in assets")
    assert {bench.receipt("The logo lives in assets").state for _ in range(5)} == {"already_pending"}
    assert bench.show(memory).repeats == 2
    bench.propose("The logo lives in assets", agent="gemini")
    assert bench.show(memory).repeats == 3
