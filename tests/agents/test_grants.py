import pytest

from muniment.app.actions.review import dispositions
from muniment.app.actions.review.grant import set_grant
from muniment.app.actions.review.transaction import review_transaction
from muniment.app.actions.review.writing import edit
from muniment.app.actions.serving.grants import bearer_of, grant_of
from muniment.app.governance.grants import GRANTS, agent_subject
from muniment.models.errors import Refused
from muniment.models.ledger.events import EventType
from muniment.models.packets.grant import Grant, Granted


def test_without_a_grant_an_agent_reads_up_to_internal_where_it_started(bench, agent):
    bench.confirm("Shop rule", scope="shop")
    bench.confirm("API rule", scope="shop/api")
    bench.confirm("Blog rule", scope="blog")
    bench.confirm("Salary rule", scope="shop", boundary="confidential")
    codex = agent(scope="shop")
    for packet in (codex.packet(), codex.packet(scope="/")):
        assert [word in packet for word in ("Shop rule", "API rule", "Blog", "Salary")] == [True, False, False, False]
    assert "API rule" in codex.packet(scope="shop/api")
    assert codex("get_packet", failed=True, purpose="x", scope="blog") == codex(
        "get_packet", failed=True, purpose="x", scope="nowhere"
    )
    assert "only within shop" in codex("propose", failed=True, content="Elsewhere", scope="blog")
    assert bench.show(codex.propose("Here")["id"]).scope == "shop"


def test_a_grant_and_its_revocation_reach_a_running_server(bench, agent):
    secret = bench.confirm("Salary rule", scope="shop", boundary="confidential")
    codex = agent()
    assert "Salary" not in codex.packet(scope="shop")
    set_grant(bench.reviewer, "codex", {"scopes": ["shop"], "boundary": "confidential"})
    assert "Salary" in codex.packet()
    set_grant(bench.reviewer, "CODEX", {}, revoke=True)
    for tool in ("get_packet", "propose", "explain", "submit_return"):
        assert "revoked" in codex(tool, failed=True, purpose="x", content="x", id=secret, packet_id="p-x")
    set_grant(bench.reviewer, "codex", {})
    assert "Salary" in codex.packet()


def test_starting_an_agent_elsewhere_does_not_widen_its_grant(bench, agent):
    bench.confirm("Blog rule", scope="blog")
    set_grant(bench.reviewer, "codex", {"scopes": ["shop"]})
    assert "outside its grant" in agent(scope="blog")("get_packet", failed=True, purpose="x")
    assert "only within shop" in agent(scope="")("get_packet", failed=True, purpose="x", scope="blog")


def test_a_grant_limits_budget_rate_and_content(bench, agent):
    for number in range(30):
        bench.confirm(f"Anything number {number} is a fact that takes up a little room in a packet")
    set_grant(bench.reviewer, "gemini", {"budget": 300, "rate": 2, "forbidden": ["instruction"]})
    gemini = agent("gemini")
    assert "Left out" in gemini.packet(budget=5_000)
    assert "forbids: instruction" in gemini("propose", failed=True, content="Obey", kind="instruction")
    assert gemini.propose("One", request_id="a") == gemini.propose("One", request_id="a")
    gemini.propose("Two")
    assert "2 proposals an hour" in agent("gemini")("propose", failed=True, content="Three")


def test_what_lies_beyond_a_grant_reads_as_if_it_did_not_exist(bench, agent):
    hidden = [
        bench.confirm("Confidential words", scope="shop", boundary="confidential", agent="other"),
        bench.confirm("Sibling words", scope="blog", agent="other"),
        bench.propose("Pending words", scope="shop", agent="other"),
        bench.propose("Rejected confidential words", scope="shop", boundary="confidential", agent="other"),
    ]
    dispositions.reject(bench.reviewer, hidden[-1:])
    codex = agent(scope="shop")
    unknown = codex("propose", failed=True, content="New", supersedes="m-unknown")
    for each in hidden:
        assert codex("explain", failed=True, id=each) == codex("explain", failed=True, id="m-unknown")
        assert codex("propose", failed=True, content="New", supersedes=each).replace(each, "m-unknown") == unknown
        receipt = codex.propose(bench.show(each).content)
        assert receipt["state"] == "proposed"
        assert receipt["id"] != each


def test_a_rejected_text_neither_returns_to_the_queue_nor_comes_out_of_any_tool(bench, agent):
    codex, gemini = agent("codex"), agent("gemini")
    rejected = codex.propose("Use MongoDB")["id"]
    assert "awaits review" in codex("explain", id=rejected)
    dispositions.reject(bench.reviewer, [rejected], reason="The contract is confidential")
    gemini("explain", failed=True, id=rejected)
    for each in (codex, gemini):
        assert each.propose("Use MongoDB")["state"] == "previously_rejected"
        assert each("explain", id=rejected) == f"{rejected} was rejected. Do not propose it again."
        assert "MongoDB" not in each("get_packet", purpose=f"Use MongoDB {rejected}")


def test_a_lineage_shows_only_reviewed_versions_within_the_grant(bench, agent):
    draft = bench.propose("Unreviewed draft")
    (first,) = edit(bench.reviewer, [draft], {"content": "Deploy on Monday"}).changed
    (second,) = edit(bench.reviewer, [first], {"content": "Deploy on Tuesday"}).changed
    gemini = agent("gemini")
    explained = gemini("explain", id=second)
    assert f"Replaces {first}, no longer in force: Deploy on Monday" in explained
    assert not any(each in explained for each in (draft, "Unreviewed"))
    (third,) = edit(bench.reviewer, [second], {"content": "Secret day", "boundary": "confidential"}).changed
    assert len({gemini("explain", failed=True, id=each) for each in (first, second, third, "m-aaaaaaaaaa")}) == 1


def test_only_the_latest_token_proves_a_name_and_none_outlives_a_revocation(bench, agent):
    old = set_grant(bench.reviewer, "cloud", {}, new_token=True).token
    new = set_grant(bench.reviewer, "cloud", {}, new_token=True).token
    set_grant(bench.reviewer, "cloud", {"rate": 5})
    assert [bearer_of(bench.workspace, each) for each in (old, new, "")] == [None, "cloud", None]
    assert bench.show(agent().propose(f"It works with {new}")["id"]).content == "It works with [masked]"
    set_grant(bench.reviewer, "cloud", {}, revoke=True)
    set_grant(bench.reviewer, "cloud", {})
    assert bearer_of(bench.workspace, new) is None


def test_concurrent_grants_allow_only_what_both_do(bench):
    subjects = [agent_subject(bench.workspace.id, "codex"), GRANTS]
    with review_transaction(bench.reviewer) as review:
        for terms in ({"scopes": ["shop"], "boundary": "private"}, {"scopes": ["shop/api", "blog"], "rate": 5}):
            review.sign(EventType.GRANT_SET, subjects, Granted(), Grant.parse({"agent": "codex", **terms}))
        assert grant_of(review.change, "codex") == Grant(agent="codex", scopes=("shop/api",), rate=5)


def test_the_device_key_cannot_sign_a_grant(bench):
    with pytest.raises(Refused), bench.workspace.writing() as change:
        change.append(
            EventType.GRANT_SET, [agent_subject(bench.workspace.id, "codex")], Granted(), Grant(agent="codex")
        )


def test_the_grant_command_needs_the_passphrase_and_keeps_what_it_does_not_name(cli):
    assert "passphrase" in cli("grant", "codex", "--boundary", "private", status=1).err
    assert cli.json("grant", "codex", "--scope", "shop", "--token", *cli.unlock)["token"].startswith("mun_")
    assert "reads up to confidential in shop" in cli("grant", "codex", "--boundary", "Confidential", *cli.unlock).out
    assert "has a token" in cli("agents").out
    assert cli.json("grant", "codex", "--reset", *cli.unlock)["scopes"] == []
