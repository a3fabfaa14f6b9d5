"""An invitation carries a person's vault and the mirror's keys to their next device, by way of the mirror.

The code is the only thing that travels by hand. It has 110 bits, so the host cannot guess it, and both the file's
name and its key are derived from it.
"""

import hashlib
import re
from collections.abc import Mapping

from pydantic import TypeAdapter

from muniment.app.ledger import age
from muniment.app.ledger.encoding import from_base64, letters, to_base64
from muniment.app.ledger.signatures import Signer
from muniment.app.mirror.files import pack, unpack
from muniment.app.mirror.storage import Storage
from muniment.models.errors import BadInput, NotFound
from muniment.models.instants import Instant
from muniment.models.mirror import Keyring
from muniment.models.team.devices import Invitation

_CODE_LETTERS = 24
_USED = b"used\n"
_ANOTHER = "Check the address and the code, or run `muniment devices add` on the other device again."
_KEYRINGS = TypeAdapter(dict[str, Keyring])


def new_code(entropy: bytes) -> str:
    return "-".join(re.findall("....", letters(entropy, _CODE_LETTERS)))


def leave(
    storage: Storage, code: str, vault: str, keyrings: Mapping[str, Keyring], reviewer: str, expires_at: Instant
) -> None:
    """Write an invitation. The mirror's keys are encrypted to the reviewer key, so the code alone opens no memory."""
    sealed = to_base64(age.encrypt(_KEYRINGS.dump_json(dict(keyrings)), [age.device_recipient(reviewer)]))
    invitation = Invitation(name=_name(code), vault=vault, keyrings=sealed, expires_at=expires_at)
    storage.put({invitation.name: pack(invitation, [age.device_recipient(Signer(_seed(code)).key)])})


def fetch(storage: Storage, code: str, now: Instant) -> Invitation:
    name = _name(code)
    data = storage.get([name]).get(name)
    if data is None:
        raise NotFound("The mirror holds no invitation with that code.", _ANOTHER)
    if data == _USED:
        raise NotFound("That code has been used.", _ANOTHER)
    invitation = unpack(Invitation, name, data, [age.device_identity(_seed(code).hex())])
    if now > invitation.expires_at:
        raise NotFound("That code has expired.", _ANOTHER)
    return invitation


def keyrings_in(invitation: Invitation, reviewer_seed: str) -> dict[str, Keyring]:
    return _KEYRINGS.validate_json(age.decrypt(from_base64(invitation.keyrings), [age.device_identity(reviewer_seed)]))


def use_up(storage: Storage, invitation: Invitation) -> None:
    storage.put({invitation.name: _USED})


def _seed(code: str) -> bytes:
    typed = re.sub(r"[\W_]", "", code.lower())
    if len(typed) != _CODE_LETTERS:
        raise BadInput("A code has six groups of four letters.", "Type it as the other device shows it.")
    return hashlib.sha256(b"muniment invitation\n" + typed.encode()).digest()


def _name(code: str) -> str:
    return f"invitations/{letters(_seed(code), 14)}"
