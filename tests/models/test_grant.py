from muniment.models.packets.grant import Grant


def test_a_summary_says_that_a_token_without_scopes_reaches_them_all():
    assert "every scope" not in Grant(agent="a").summary
    assert "with its token in every scope" in Grant(agent="a", token="0" * 64).summary
    assert "every scope" not in Grant(agent="a", token="0" * 64, scopes=("shop",)).summary
