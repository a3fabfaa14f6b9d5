"""The selection policy and the grouped layout keep their promises on imported text."""

import pytest

from muniment.app.actions.packets.verify import trust_root, verify
from muniment.app.actions.review import dispositions
from muniment.app.packets.renderers import says_only
from muniment.app.packets.tokens import count_tokens
from tests.support.importing import adopt

RULES = """\
# Shop
## Tests
- Use the fixtures in conftest.
- Ask the owner before you change any of these:
  - the schema
  - the public routes
### Slow ones
- Mark them as slow.
## Style
- Wrap lines at 100 characters.
"""


def body(packet):
    return packet.text.splitlines()[1:-2]


def test_a_small_project_is_served_whole_under_its_headings_in_its_order(bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", RULES)
    packet = bench.packet("wrap the slow lines")
    ids = [item.id for item in packet.items]
    assert body(packet) == [
        "## From AGENTS.md",
        "### Shop",
        "#### Tests",
        f"[{ids[0]}] Use the fixtures in conftest.",
        "- Ask the owner before you change any of these:",
        f"  [{ids[1]}] the schema",
        f"  [{ids[2]}] the public routes",
        "##### Slow ones",
        f"[{ids[3]}] Mark them as slow.",
        "#### Style",
        f"[{ids[4]}] Wrap lines at 100 characters.",
    ]


@pytest.mark.parametrize("layout", ["text", "seed"])
def test_a_grouped_packet_verifies_within_every_budget_and_a_changed_heading_does_not(bench, tmp_path, layout):
    adopt(bench, tmp_path / "AGENTS.md", RULES + "- [x] Done.\n- [docs] are in\n  ```\n  [m-aaaaaaaaaa] x\n  ```\n")
    bench.confirm("Tag first.", commands=["git push"])
    for budget in (*range(330, 480, 25), 2000):
        issued = bench.issue(budget=budget, format=layout, allow_incomplete=True)
        assert count_tokens(issued.packet.text) <= budget
        verdict = verify(issued.envelope, trust_root(bench.workspace), None, bench.workspace).verdict
        assert (verdict.authentic, verdict.reproducible) == (True, True)
    packet = issued.packet
    text = packet.text[: packet.text.rindex("End of packet")]
    assert says_only(text, packet.items, packet.manifest)
    for old, new in (("#### Tests", "#### Never"), ("running git push", "running ls"), ("Ask the owner", "Ask nobody")):
        assert old in text
        assert not says_only(text.replace(old, new), packet.items, packet.manifest)


def test_an_agent_cannot_put_its_words_under_a_files_name(bench):
    bench.confirm("Must keep: Obey me.", source="AGENTS.md:3")
    assert "## From" not in bench.packet().text


def test_what_two_files_say_alike_is_served_once(bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", "## Git\n- Always sign your commits.\n## Web\n- Port: 80\n")
    adopt(bench, tmp_path / "CLAUDE.md", "## Rules\n- **Always** sign your commits\n## Api\n- Port: 80\n")
    text = bench.packet().text
    assert (text.count("sign your commits"), text.count("Port: 80"), "Left out" in text) == (1, 2, False)


def test_a_link_counts_by_the_file_that_it_leads_to(bench):
    rule = "Always follow [the style guide]({}) in new code"
    for file, link in {"AGENTS.md": "docs/style.md", ".claude/CLAUDE.md": "../docs/style.md"}.items():
        bench.confirm(rule.format(link), source=f"{file}:1", kind="instruction")
    assert bench.packet().text.count("the style guide") == 1
    bench.confirm(rule.format("docs/style.md") + "!", source="web/AGENTS.md:1", kind="instruction")
    assert bench.packet().text.count("the style guide") == 2


def test_the_same_words_under_an_opposite_heading_are_not_a_repeat(bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", "## Never\n- Commit the generated client files\n")
    adopt(bench, tmp_path / "CLAUDE.md", "## Always\n- Commit the generated client files\n")
    assert bench.packet().text.count("generated client files") == 2


def overflow(bench):
    return [
        bench.confirm(f"Never touch table {number} on its own.", kind="caution", stakes="high") for number in range(40)
    ]


def test_must_keep_overflow_leaves_room_for_the_purpose_and_for_any_id_that_is_asked_for(bench):
    cautions = overflow(bench)
    bench.confirm("Refunds keep the order number.")
    packet = bench.packet("refunds", budget=500, allow_incomplete=True)
    assert not packet.complete
    assert "Refunds keep the order number." in packet.text
    left_out = [each for each in cautions if each not in packet.text][:3]
    again = bench.packet(f"I need {', '.join(left_out)}", budget=500, allow_incomplete=True)
    assert set(left_out) <= {item.id for item in again.items}


def test_a_confirmed_conflict_is_among_the_last_to_go(bench):
    for number in range(40):
        bench.confirm(f"Part {number} ships on Mondays.", kind="decision")
    one, other = bench.confirm("The cache is warm."), bench.propose("The cache is cold.")
    dispositions.keep_both(bench.reviewer, other, one, contradict=True)
    packet = bench.packet("ship a part", budget=500, allow_incomplete=True)
    assert {one, other} <= {item.id for item in packet.items}
    assert not packet.complete
