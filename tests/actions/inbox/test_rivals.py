def promoted(cli, text, *flags):
    memory = cli.json("propose", text, *flags)["id"]
    return memory, cli("promote", memory, *cli.unlock).out


def test_a_promotion_that_leaves_two_answers_says_how_to_end_the_older(cli):
    old, _ = promoted(cli, "The API listens on port 8080.")
    assert "still in force" not in promoted(cli, "Refunds need a reason code.")[1]
    new, said = promoted(cli, "The API listens on port 9090.")
    assert f"{old} is still in force, and may disagree with {new}: The API listens on port 8080." in said
    cli(*said.split("`")[1].split()[1:], *cli.unlock)
    assert not cli.json("show", old)["in_force"]


def test_a_promotion_that_replaces_its_rival_warns_of_nothing(cli):
    old, _ = promoted(cli, "The API listens on port 8080.")
    new, said = promoted(cli, "The API listens on port 9090.", "--supersedes", old)
    assert said == f"Promoted {new}.\n"
