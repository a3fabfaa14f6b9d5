"""The prompt hook notes what the person typed, so that a proposal which quotes it can be credited to them."""

from contextlib import suppress

from muniment.app.actions.workspace import Workspace
from muniment.app.governance import quoting
from muniment.app.store.write_transaction import WriteTransaction
from muniment.models.memories.claim import Claim, Heard

REMINDER = "Muniment: if this message corrects you or sets a lasting rule, call propose, with their words as evidence."


def hear(workspace: Workspace, prompt: str) -> str:
    """Keep digests of the prompt's phrases. Return a line for the agent if the prompt looks like a correction."""
    with suppress(OSError):  # A full disk must not cost the session its packet.
        workspace.heard.add(quoting.phrases_in(prompt), workspace.world.clock())
    return REMINDER if quoting.looks_like_a_correction(prompt) else ""


def credited(change: WriteTransaction, claim: Claim) -> Claim:
    """Name this device's member as the speaker, if the claim quotes words that were heard here lately."""
    member = change.roster.devices.get(change.writer.device.key)
    was_heard = change.writer.heard.recent(change.wall) if claim.author.startswith("agent:") else None
    if member is None or was_heard is None:
        return claim
    words = next((each for each in quoting.quotes_in(claim) if was_heard(quoting.phrase(each))), None)
    return claim.but(heard=Heard(person=member.name, words=words)) if words else claim
