def confirmed(cli, text, *options):
    memory = cli.json("propose", text, *options)["id"]
    cli("promote", memory, *cli.unlock)
    return memory


def test_retracting_lists_the_packets_and_agents_that_were_served_it(cli):
    cli("packet", "--purpose", "backups", "--recipient", "early")
    memory = confirmed(cli, "Backups are encrypted")
    dependant = confirmed(cli, "Backups may leave the site", "--depends-on", memory)
    packet = cli.json("packet", "--purpose", "backups", "--recipient", "codex")["id"]

    result = cli.json("retract", memory, *cli.unlock)
    assert (result["changed"], result["agents"]) == ([memory], ["codex"])
    assert [each["packet_id"] for each in result["packets"]] == [packet]
    assert packet in cli("retract", memory, *cli.unlock).out
    assert [(each["type"], each["id"]) for each in cli.json("diff", "--from", packet)] == [("removed", memory)]
    assert "retracted" in cli("diff", "--from", "2020-01-01").out
    assert "was retracted" in cli("checks").out
    cli("renew", dependant, *cli.unlock)
    assert cli.json("checks") == []


def test_a_rule_is_tried_turned_on_and_revoked_and_only_with_the_passphrase(cli):
    memory = cli.json("propose", "The logo is in assets", "--agent", "codex", "--stakes", "low")["id"]
    assert memory in cli("rules", "add", "--agent", "codex", "--dry-run").out
    assert "passphrase" in cli("rules", "add", "--agent", "codex", status=1).err
    assert cli.json("rules", "add", "--agent", "codex", "--name", "Paths", *cli.unlock)["mode"] == "shadow"
    assert cli.json("rules", "apply") == {"promoted": []}
    assert cli.json("rules", "on", "paths", *cli.unlock)["promoted"] == [memory]
    assert "1/100" in cli("rules", "list").out
    assert cli.json("rules", "revoke", "paths", *cli.unlock) == {"reopened": [memory]}


def test_a_branch_is_merged_and_a_link_confirmed(cli):
    base = confirmed(cli, "The API is REST")
    cli("propose", "Try GraphQL", "--branch", "spike")
    assert [each["name"] for each in cli.json("branches", "list")] == ["spike"]
    (copy,) = cli.json("branches", "merge", "spike", *cli.unlock)["changed"]
    assert cli.json("links", "propose", copy, "Depends on", base)["state"] == "proposed"
    assert cli.json("links", "confirm", copy, "depends-on", base, *cli.unlock)["changed"] == [copy]
    assert "not one of" in cli("links", "propose", copy, "likes", base, status=1).err
    assert cli.json("cooling", "on", "--medium", "0", *cli.unlock) == {
        "low": 60,
        "medium": None,
        "cooled": [],
        "warmed": [],
    }
