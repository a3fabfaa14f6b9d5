"""An owner's policy asks for a second reviewer, and one person cannot get round it."""

import json

import pytest

from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.library.diff import between_times
from muniment.app.actions.packets.handover import inspect
from muniment.app.actions.packets.verify import trust_root
from muniment.app.actions.review import dispositions, members, rules, writing
from muniment.app.actions.review.erase import erase
from muniment.app.actions.review.project import rename_project
from muniment.app.actions.review.undo import undo
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.serving.projects import project_of
from muniment.models.errors import Refused
from muniment.models.instants import DAY
from muniment.models.review.delegation import RuleDraft
from muniment.models.vocabulary import Level
from tests.support.team import meet

RULE = "Refunds above 500 euros need a manager"


@pytest.fixture
def pair(team):
    eli = team.add("eli")
    members.set_two_person_policy(team.dana.reviewer, Level.HIGH)
    meet(team.dana, eli)
    return team.dana, eli


def served(seat, **request):
    return {item.content for item in seat.packet(budget=50_000, **request).items}


def countersigned(dana, eli, text=RULE, **fields):
    memory_id = dana.confirm(text, stakes="high", **fields)
    meet(dana, eli)
    dispositions.promote(eli.reviewer, [memory_id])
    meet(eli, dana)
    return memory_id


def test_a_memory_is_served_only_once_a_second_person_has_approved_it(pair):
    dana, eli = pair
    memory_id = dana.propose(RULE, stakes="high")
    dana.confirm("Standup is at ten")
    assert dispositions.promote(dana.reviewer, [memory_id], must_keep=False).awaiting_second == (memory_id,)
    assert dispositions.promote(dana.reviewer, [memory_id]).unchanged == (memory_id,)
    meet(dana, eli)
    assert served(dana) == served(eli) == {"Standup is at ten"}
    assert (eli.standing(memory_id), eli.show(memory_id).promotion_state) == ("approved_once", "proposed")

    assert dispositions.promote(eli.reviewer, [memory_id]).awaiting_second == ()
    meet(eli, dana)
    assert RULE in served(dana)
    assert (dana.show(memory_id).approved_by, dana.show(memory_id).must_keep) == (("dana", "eli"), False)
    assert audit(dana.workspace).problems == ()

    undo(eli.reviewer)
    assert RULE not in served(eli)


def test_it_waits_in_the_others_needs_you_and_out_of_the_way_of_the_first(pair):
    dana, eli = pair
    members.set_two_person_policy(dana.reviewer, Level.LOW)
    dana.confirm("Standup is at ten", stakes="low")
    meet(dana, eli)
    eli.wait(30 * DAY)
    assert [(each.queue, each.why, each.bulk) for each in inbox(eli.workspace)] == [
        ("needs_you", ("needs a second approval",), False)
    ]
    assert [(each.queue, each.why) for each in inbox(dana.workspace)] == [("snoozed", ("waits for another reviewer",))]


def test_a_packet_carries_both_approvals_to_a_verifier_with_a_root_from_before_the_policy(team):
    dana, eli, root = team.dana, team.add("eli"), trust_root(team.dana.workspace)
    members.set_two_person_policy(dana.reviewer, Level.HIGH)
    countersigned(dana, eli)
    assert [each.approved_by for each in inspect(dana.issue().envelope, root).items] == ["dana, eli"]


def test_what_was_in_force_before_the_policy_stays_and_anyone_may_countersign_it(team):
    dana, eli = team.dana, team.add("eli")
    memory_id = dana.confirm(RULE, stakes="high")
    members.set_two_person_policy(dana.reviewer, Level.HIGH)
    dispositions.promote(dana.reviewer, [memory_id], must_keep=False)
    meet(dana, eli)
    assert served(eli) == {RULE}
    assert dispositions.promote(eli.reviewer, [memory_id]).changed == (memory_id,)
    assert eli.show(memory_id).approved_by == ("dana", "eli")


def test_an_approval_signed_without_having_seen_the_policy_needs_a_second_too(team):
    dana, eli = team.dana, team.add("eli")
    members.set_two_person_policy(dana.reviewer, Level.HIGH)
    memory_id = eli.confirm(RULE, stakes="high")
    meet(dana, eli)
    assert dana.standing(memory_id) == eli.standing(memory_id) == "approved_once"
    assert served(eli) == set()


def test_the_policy_reaches_its_scopes_and_whatever_is_served_in_them(team):
    dana = team.dana
    members.set_two_person_policy(dana.reviewer, Level.MEDIUM, ["shop/api"])
    scopes = ["", "shop", "shop/api", "shop/api/auth", "shop/web"]
    held = [scope for scope in scopes if dana.standing(dana.confirm(f"In '{scope}'", scope=scope)) == "approved_once"]
    assert held == scopes[:4]
    assert dana.standing(dana.confirm("A trifle", scope="shop/api", stakes="low")) == "confirmed"
    assert dana.standing(dana.confirm("My own note", scope="shop/api", boundary="private")) == "confirmed"


def test_new_keys_or_a_second_admission_do_not_make_a_second_person(team, pair):
    dana, eli = pair
    memory_id = eli.confirm(RULE, stakes="high")
    meet(eli, dana)
    members.remove(dana.reviewer, "eli")
    again = team.add("Eli")
    dispositions.promote(again.reviewer, [memory_id])
    assert again.standing(memory_id) == "approved_once"


@pytest.mark.parametrize("change", [{"content": "Refunds need nobody"}, {"content": "Refund it all", "stakes": "low"}])
def test_an_edit_waits_while_the_version_that_two_approved_stays_in_force(pair, change):
    dana, eli = pair
    (edited,) = writing.edit(dana.reviewer, [countersigned(dana, eli)], change).awaiting_second
    meet(dana, eli)
    assert served(dana) == served(eli) == {RULE}
    dispositions.promote(eli.reviewer, [edited])
    assert served(eli) == {change["content"]}


def test_ones_own_other_device_is_no_second_person(team, pair):
    dana, _ = pair
    memory_id = dana.confirm(RULE, stakes="high")
    laptop = team.add_device(dana, "laptop")
    dispositions.promote(laptop.reviewer, [memory_id], must_keep=False)
    assert laptop.standing(memory_id) == "approved_once"


def test_lowering_the_stakes_of_a_proposal_and_erasing_it_does_not_escape(pair):
    dana, _ = pair
    original = dana.propose(RULE, stakes="high")
    (edited,) = writing.edit(dana.reviewer, [original], {"stakes": "low"}).changed
    assert (dana.standing(original), dana.standing(edited)) == ("superseded", "approved_once")
    erase(dana.reviewer, original)
    assert served(dana) == set()


def test_a_detour_through_private_does_not_escape(pair):
    dana, _ = pair
    (private,) = writing.edit(dana.reviewer, [dana.propose(RULE, stakes="high")], {"boundary": "private"}).changed
    assert served(dana, boundary="private") == {RULE}
    assert writing.edit(dana.reviewer, [private], {"boundary": "internal", "stakes": "low"}).awaiting_second
    assert served(dana) == set()


def test_a_merge_does_not_put_words_in_force_on_one_signature(pair):
    dana, eli = pair
    survivor = dana.propose("Refunds above 5,000 euros need a manager", stakes="low")
    with pytest.raises(Refused, match="second reviewer"):
        dispositions.merge(dana.reviewer, countersigned(dana, eli), survivor)
    assert served(dana) == {RULE}


def test_an_adopted_import_waits_and_adopting_it_again_adds_no_approval(pair, cli_of, tmp_path):
    dana, _ = pair
    file = tmp_path / "rules.json"
    old = {"id": "old", "content": "Refunds need nobody", "stakes": "high", "promotion_state": "superseded"}
    file.write_text(json.dumps([old, {"content": RULE, "stakes": "high", "supersedes": "old"}]))
    assert "holds back 1 " in str(cli_of.json("import", file, "--adopt", *cli_of.unlock)["notes"])
    events = dana.event_ids()
    cli_of("import", file, "--adopt", *cli_of.unlock)
    assert dana.event_ids() == events
    assert [each["content"] for each in cli_of.json("inbox")] == [RULE]
    assert cli_of.json("list") == []


def test_a_rule_promotes_nothing_that_needs_two_people_even_out_of_reach_of_the_policy(team):
    dana, eli = team.dana, team.add("eli")
    rule = rules.write_rule(eli.reviewer, RuleDraft.parse({"name": "facts", "agent": "codex", "stakes": "medium"}))
    rules.turn_on(eli.reviewer, rule.id)
    members.set_two_person_policy(dana.reviewer, Level.MEDIUM)
    first = eli.propose("The cache holds a day of orders")
    assert apply_rules(eli.workspace) == [first]
    meet(dana, eli)
    eli.propose("Invoices are numbered by year")
    assert apply_rules(eli.workspace) == []
    assert served(eli) == set()


def test_ruling_out_is_served_so_it_takes_two_people_too(pair):
    dana, eli = pair
    memory_id = dana.propose("Keeping backups", stakes="high")
    assert dispositions.reject(dana.reviewer, [memory_id], ruled_out=True).awaiting_second == (memory_id,)
    meet(dana, eli)
    assert served(eli) == set()
    dispositions.reject(eli.reviewer, [memory_id], ruled_out=True)
    assert served(eli) == {"Keeping backups"}


def test_a_rejection_cancels_the_first_approval_and_a_dispute_serves_nothing(pair):
    dana, eli = pair
    rejected, disputed = dana.confirm(RULE, stakes="high"), dana.propose("Deploy on Fridays", stakes="high")
    meet(dana, eli)
    dispositions.reject(eli.reviewer, [rejected, disputed])
    dispositions.promote(eli.reviewer, [rejected])
    dispositions.promote(dana.reviewer, [disputed])
    meet(dana, eli)
    assert (dana.standing(rejected), dana.standing(disputed)) == ("approved_once", "disputed")
    assert served(dana) == set()


def test_changing_the_policy_puts_nothing_in_force_by_itself(pair):
    dana, eli = pair
    memory_id = dana.confirm(RULE, stakes="high")
    with pytest.raises(Refused, match="Only an owner"):
        members.set_two_person_policy(eli.reviewer, None)
    members.set_two_person_policy(dana.reviewer, None)
    assert served(dana) == set()
    dispositions.promote(dana.reviewer, [memory_id])
    assert served(dana) == {RULE}


def test_the_list_of_changes_shows_a_first_approval(pair):
    dana, _ = pair
    memory_id = dana.confirm(RULE, stakes="high")
    changes = between_times(dana.workspace, 0)
    assert [(each.type, each.id, each.by) for each in changes] == [("approved_once", memory_id, "dana")]


def test_a_rename_neither_silences_a_project_nor_takes_it_out_of_the_policy(team, tmp_path):
    dana, eli = team.dana, team.add("eli")
    for name in ("shop", "blog"):
        (tmp_path / name / ".git").mkdir(parents=True)
        project_of(dana.workspace, tmp_path / name)
    dana.confirm(RULE, scope="blog", stakes="high")
    members.set_two_person_policy(dana.reviewer, Level.HIGH, ["shop"])
    meet(dana, eli)
    for old, new in (("shop", "store"), ("blog", "shop/blog")):
        with pytest.raises(Refused, match="two-person policy"):
            rename_project(dana.reviewer, old, new)
        assert project_of(dana.workspace, tmp_path / old) == old
    assert rename_project(dana.reviewer, "blog", "news").changed
