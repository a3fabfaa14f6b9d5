import pytest

from muniment.app.actions.library.records import Listing, list_records
from muniment.app.actions.review.batches import adopt_batch
from muniment.app.actions.review.dispositions import promote
from muniment.models.packets.packet import DEFAULT_BUDGET
from tests.support.importing import adopt, in_state, propose


def rules(start, count):
    return "\n".join(f"- Never delete the production database of region {n}." for n in range(start, start + count))


def kept(bench):
    return [each for each in list_records(bench.workspace, Listing()) if each.must_keep]


@pytest.mark.parametrize("way", ["adopt", "adopt later", "promote"])
def test_guesses_never_make_must_keep_outgrow_half_of_a_packet(bench, tmp_path, way):
    def take(name, text, **options):
        if way == "adopt":
            return adopt(bench, tmp_path / name, text, **options)
        batch = propose(bench, tmp_path / name, text, **options).batch
        if way == "promote":
            return promote(bench.reviewer, [each.id for each in in_state(bench, "proposed")])
        return adopt_batch(bench.reviewer, batch)

    told = take("shop/AGENTS.md", rules(0, 50), scope="shop")
    assert "no_room" in repr(told) or "half of a packet" in repr(told)
    count = len(kept(bench))
    take("shop/AGENTS.md", rules(0, 60), scope="shop")
    take("all/AGENTS.md", rules(100, 10))
    assert 10 < count == len(kept(bench)) < 50
    assert bench.packet(scope="shop", budget=DEFAULT_BUDGET // 2).complete
    take("blog/AGENTS.md", rules(200, 3), scope="blog")
    assert len(kept(bench)) == count + 3


@pytest.mark.parametrize("word", [{"must_keep": True}, {"stakes": "high"}])
def test_a_files_own_word_is_no_guess(bench, tmp_path, word):
    adopt(bench, tmp_path / "records.jsonl", [{"content": line, **word} for line in rules(0, 60).splitlines()])
    assert len(kept(bench)) == 60


def test_a_rewritten_line_stays_must_keep(bench, tmp_path):
    adopt(bench, tmp_path / "AGENTS.md", "- Indent Python files with four spaces.")
    promote(bench.reviewer, [each.id for each in in_state(bench, "confirmed")], must_keep=True)
    adopt(bench, tmp_path / "AGENTS.md", "- Indent Python files with two spaces.")
    assert [each.content for each in kept(bench)] == ["Indent Python files with two spaces."]
