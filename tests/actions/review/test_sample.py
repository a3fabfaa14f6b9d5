from pathlib import Path

from muniment.app.actions.library.records import show
from muniment.app.actions.review import sample
from muniment.app.actions.safety.audit import audit
from muniment.app.actions.team.overview import disputes, status
from muniment.app.keys.home import Home


def test_the_sample_has_a_teammate_and_a_dispute_and_keeps_its_mirror_in_its_own_folder(tmp_path):
    with sample.build(Home(tmp_path / "sample")).workspace as workspace:
        team, (dispute,) = status(workspace), disputes(workspace)
        assert [each.name for each in team.members] == ["dana", "eli"]
        assert {(side.by, side.disposition) for side in dispute.sides} == {("dana", "promote"), ("eli", "reject")}
        assert Path(team.mirror).is_relative_to(tmp_path / "sample")
        assert show(workspace, sample.first_to_show(workspace)).content == sample.NEW_PORT
        assert audit(workspace).ok
