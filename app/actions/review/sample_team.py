"""This module makes the sample's invented teammate, whose workspace and mirror lie in the sample's own folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from muniment.app.actions.review import members
from muniment.app.actions.review.reviewer import Reviewer
from muniment.app.actions.team.sync import sync, use_mirror
from muniment.app.actions.workspace import Workspace
from muniment.app.keys.home import Home
from muniment.app.ledger.signatures import Signer
from muniment.models.team.membership import Applicant
from muniment.models.vocabulary import Role


@contextmanager
def teammate(owner: Reviewer, name: str) -> Iterator[Reviewer]:
    """Admit the teammate, up to date. What the two decide meanwhile is concurrent, and reaches the owner afterwards.

    Nobody will open this workspace again, so it is spared the slow making of a vault.
    """
    ours, world = owner.workspace, owner.workspace.world
    home = Home(ours.home.path / name)
    home.path.mkdir()
    url = members.create_team(owner, str(ours.home.path / "mirror"))
    signer, keys = Signer(world.entropy(32)), ours.keys.but(device=world.entropy(32).hex())
    with closing(Workspace(home, keys, world)) as theirs:
        applicant = Applicant(workspace=ours.id, name=name, key=signer.key, device=theirs.device.key)
        members.admit(owner, applicant, Role.REVIEWER)
        use_mirror(theirs, url)
        sync(ours, recheck=0)
        sync(theirs, recheck=0)
        yield Reviewer(theirs, name, signer)
        sync(theirs, recheck=0)
    sync(ours, recheck=0)
