from muniment.app.actions.delegation.rules import apply_rules
from muniment.app.actions.library.log import log
from muniment.app.actions.review import dispositions, members
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.review.rules import turn_on, write_rule
from muniment.models.review.delegation import RuleDraft
from tests.support.team import Team, meet


def test_the_log_says_who_did_what_in_the_order_in_which_it_was_done(bench, tmp_path):
    with Team(bench, tmp_path) as team:
        dana, eli = team.dana, team.add("Eli")
        memory = dana.propose("Use plan X")
        meet(dana, eli)
        eli.wait(1000)
        dispositions.reject(eli.reviewer, [memory], ruled_out=True)
        dana.wait(2000)
        set_grant(dana.reviewer, "codex", {}, revoke=True)
        meet(eli, dana)
        members.remove(dana.reviewer, "eli")
        assert [(each.by, each.what) for each in log(dana.workspace)] == [
            ("dana", "founded the workspace"),
            ("dana", "admitted Eli as reviewer"),
            ("agent:codex", "proposed"),
            ("Eli", "rejected, ruled out"),
            ("dana", "revoked the grant of codex"),
            ("dana", "removed Eli"),
        ]


def test_a_memorys_history_leaves_out_the_events_of_the_rule_that_promoted_it(bench):
    rule = turn_on(bench.reviewer, write_rule(bench.reviewer, RuleDraft(agent="codex")).id)
    memory = bench.propose("The logo lives in assets", stakes="low")
    apply_rules(bench.workspace)
    assert [each.what for each in bench.show(memory).history] == ["proposed", f"promoted by rule {rule.id}"]
