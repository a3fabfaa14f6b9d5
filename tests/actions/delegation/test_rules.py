import pytest

from muniment.app.actions.delegation.rules import apply_rules, rule_named, trial
from muniment.app.actions.inbox.checks import due
from muniment.app.actions.inbox.queues import inbox
from muniment.app.actions.packets import verify
from muniment.app.actions.review import dispositions
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.review.renewal import renew
from muniment.app.actions.review.rules import end_rule, revoke_rule, turn_on, write_rule
from muniment.app.actions.safety.audit import audit, rebuild
from muniment.models.errors import BadInput, Refused
from muniment.models.instants import DAY
from muniment.models.review.delegation import RuleDraft
from tests.support.team import Team, meet

NOTES = ("Dates are parsed in lib/dates.py", "The logo lives in assets", "Invoices use Jinja templates")


def live_rule(bench, **terms):
    return turn_on(bench.reviewer, write_rule(bench.reviewer, RuleDraft.parse({"agent": "codex", **terms})).id)


def trivia(bench, notes=NOTES, **fields):
    return [bench.propose(note, stakes="low", **fields) for note in notes]


def test_a_rule_in_shadow_mode_promotes_nothing_and_shows_what_it_would_have_done(bench):
    kept, refused, waiting = trivia(bench)
    bench.confirm("Another agent said this", stakes="low", agent="cursor")
    dispositions.promote(bench.reviewer, [kept])
    dispositions.reject(bench.reviewer, [refused])

    rule = write_rule(bench.reviewer, RuleDraft(agent="codex"))
    tried = trial(bench.workspace, rule.draft)

    assert apply_rules(bench.workspace) == []
    assert tried.agreed == 1
    assert [(each.id, each.instead) for each in tried.disagreed] == [(refused, "rejected")]
    assert [each.id for each in tried.waiting] == [waiting]


def test_a_result_is_labelled_as_the_rules_and_its_packet_verifies(bench):
    rule = live_rule(bench)
    (memory,) = trivia(bench, NOTES[:1])
    assert apply_rules(bench.workspace) == [memory]

    shown, issued = bench.show(memory), bench.issue()
    assert (shown.in_force, shown.rule, shown.must_keep) == (True, rule.id, False)
    assert shown.decided_by == f"rule {rule.id}, signed by dana"
    assert "promoted by rule" in issued.packet.text
    assert not issued.packet.manifest.request.return_contract.human_review_required
    assert bench.packet(recipient="cursor").manifest.request.return_contract.human_review_required
    root = verify.trust_root(bench.workspace)
    (approver,) = verify.verify(issued.envelope, root).packet.approvers[memory]
    assert approver.by == shown.decided_by
    verdict = verify.verify(issued.envelope, root, workspace=bench.workspace).verdict
    assert (verdict.authentic, verdict.current, verdict.reproducible) == (True, True, True)

    revoke_rule(bench.reviewer, rule.id)
    verdict = verify.verify(issued.envelope, root, workspace=bench.workspace).verdict
    assert (verdict.authentic, verdict.current, verdict.reproducible) == (True, False, True)


def test_a_rule_leaves_to_a_person_whatever_touches_other_memory(bench):
    live_rule(bench)
    mine = bench.confirm("Migrations may run on the replica")
    bench.confirm("The vendor is Acme", boundary="confidential", scope="deals")
    bench.propose("The office has a kettle", stakes="low", supersedes=mine)
    bench.propose("Migrations may not run on the replica", stakes="low")
    bench.propose("The vendor is Acme", stakes="low")
    assert apply_rules(bench.workspace) == []


def test_a_rule_stops_at_its_quota_and_its_end_date(bench):
    live_rule(bench, quota=2)
    first, second, _ = trivia(bench)
    assert apply_rules(bench.workspace) == [first, second]
    assert apply_rules(bench.workspace) == []

    live_rule(bench, agent="cursor", until=bench.now + DAY)
    bench.wait(2 * DAY)
    trivia(bench, ["Fonts are bundled"], agent="cursor")
    assert apply_rules(bench.workspace) == []


def test_witnesses_are_other_agents_and_never_the_proposer(bench):
    live_rule(bench, agent=None, witnesses=1)
    (memory,) = trivia(bench, NOTES[:1])
    trivia(bench, NOTES[:1])
    assert apply_rules(bench.workspace) == []
    trivia(bench, NOTES[:1], agent="cursor")
    assert apply_rules(bench.workspace) == [memory]


def test_revoking_reopens_results_afresh_except_those_a_person_decided(bench):
    rule = live_rule(bench)
    upheld, overturned, unseen = trivia(bench)
    apply_rules(bench.workspace)
    dispositions.promote(bench.reviewer, [upheld])
    dispositions.reject(bench.reviewer, [overturned])
    tally = rule_named(bench.workspace, rule.id)
    assert (tally.upheld, tally.overturned, tally.in_force) == (1, 1, (unseen,))

    bench.wait(20 * DAY)
    assert revoke_rule(bench.reviewer, rule.id).changed == (unseen,)
    assert [bench.show(each).standing for each in (upheld, overturned, unseen)] == ["confirmed", "rejected", "pending"]
    assert [(each.id, each.queue) for each in inbox(bench.workspace)] == [(unseen, "routine")]
    assert NOTES[2] not in bench.packet().text
    with pytest.raises(Refused, match="revoked"):
        turn_on(bench.reviewer, rule.id)


def test_ending_a_rule_keeps_its_results(bench):
    rule = live_rule(bench)
    trivia(bench, NOTES[:1])
    apply_rules(bench.workspace)
    end_rule(bench.reviewer, rule.id)
    trivia(bench, NOTES[1:])
    assert apply_rules(bench.workspace) == []
    assert bench.in_force() == {NOTES[0]}


def test_the_first_result_is_drawn_for_a_spot_check_until_a_person_answers(bench):
    live_rule(bench)
    (memory,) = trivia(bench, NOTES[:1])
    apply_rules(bench.workspace)
    assert [(each.id, each.causes[0].occasion) for each in due(bench.workspace)] == [(memory, "rule_sample")]
    renew(bench.reviewer, [memory])
    assert due(bench.workspace) == []
    assert (bench.show(memory).rule, bench.show(memory).decided_by) == (None, "dana")


def test_a_rule_promotes_nothing_from_an_agent_whose_grant_is_revoked(bench):
    live_rule(bench)
    trivia(bench)
    set_grant(bench.reviewer, "codex", {}, revoke=True)
    assert apply_rules(bench.workspace) == []


def test_results_pass_an_audit_and_survive_a_rebuild(bench):
    live_rule(bench)
    trivia(bench)
    apply_rules(bench.workspace)
    assert audit(bench.workspace).ok
    rebuild(bench.workspace)
    assert bench.in_force() == set(NOTES)


def test_a_teammate_rechecks_results_gains_nothing_from_the_agents_name_and_can_revoke(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        dana, lee = team.dana, team.add("lee")
        rule = live_rule(dana)
        trivia(dana, NOTES[:1])
        trivia(lee, NOTES[1:])
        meet(dana, lee)
        assert apply_rules(lee.workspace) == []
        apply_rules(dana.workspace)
        meet(dana, lee)
        assert lee.in_force() == {NOTES[0]}
        assert verify.verify(lee.issue().envelope, verify.trust_root(dana.workspace)).verdict.authentic

        revoke_rule(lee.reviewer, rule.id)
        meet(lee, dana)
        assert dana.in_force() == set()


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"kinds": "fact"}, "must name an agent"),
        ({"agent": "codex", "stakes": "High"}, "always need a person"),
        ({"agent": "codex", "kinds": "fact, caution"}, "always need a person"),
        ({"agent": "codex", "quota": 0}, "quota"),
    ],
)
def test_what_cannot_be_delegated_is_refused(terms, cause):
    with pytest.raises(BadInput, match=cause):
        RuleDraft.parse(terms)
