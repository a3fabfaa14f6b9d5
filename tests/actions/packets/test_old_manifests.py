import pytest

from muniment.app.actions.packets.old_manifests import drop_old_manifests
from muniment.app.actions.packets.verify import replay
from muniment.models.errors import NotFound
from muniment.models.instants import DAY


def test_only_the_old_manifests_of_prompts_and_tool_calls_are_dropped(bench):
    bench.confirm("Never deploy on Friday")
    asked, old = bench.packet().id, bench.packet(moment="prompt").id
    bench.wait(31 * DAY)
    recent = bench.packet(moment="prompt").id
    drop_old_manifests(bench.workspace)
    assert [replay(bench.workspace, each).result for each in (asked, recent)] == ["identical"] * 2
    with pytest.raises(NotFound, match="30 days"):
        replay(bench.workspace, old)
