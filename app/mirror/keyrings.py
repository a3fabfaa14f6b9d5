"""This module chooses the team key that is safe to write with, and hands the keys to the members' devices.

Any member's device makes a new key as soon as the roster shows that none is safe. So a removal needs no ceremony,
and two owners who remove different members at the same time still end with a key that neither of those holds.
"""

from collections.abc import Collection, Mapping

from muniment.app.governance.authority import Roster
from muniment.app.ledger import age
from muniment.app.ledger.encoding import from_base64, to_base64
from muniment.app.ledger.signatures import Signer, signed_by
from muniment.app.mirror.files import damaged, pack, unpack
from muniment.models.mirror import Harm, Keyring, SignedKeyring

_DOMAIN = b"muniment keyring\n"


def seal_keyring(name: str, keyring: Keyring, device: Signer) -> bytes:
    text = keyring.model_dump_json()
    signed = SignedKeyring(name=name, keyring=text, signature=to_base64(device.sign(_signed_bytes(name, text))))
    return pack(signed, map(age.device_recipient, keyring.recipients))


def open_keyring(name: str, data: bytes | None, device: age.Identity) -> Keyring:
    """Anyone who knows a device's public key can send it a keyring. `vouched_for` says which to write with."""
    signed = unpack(SignedKeyring, name, data, [device])
    try:
        keyring = Keyring.model_validate_json(signed.keyring)
        usable = all(map(age.identity_of, keyring.secrets))
        if usable and signed_by(keyring.by, _signed_bytes(name, signed.keyring), from_base64(signed.signature)):
            return keyring
    except ValueError:
        pass
    raise damaged(Harm.CORRUPTED, name, "does not carry its writer's signature")


def vouched_for(held: Mapping[str, Keyring], roster: Roster) -> dict[str, Keyring]:
    return {name: keyring for name, keyring in held.items() if keyring.by in roster.live_devices()}


def to_write_with(held: Mapping[str, Keyring], published: Collection[str], roster: Roster, device: str) -> Keyring:
    """Return a published keyring that gives every member a safe key and all the older ones, or else a new one."""
    live = roster.live_devices()
    vouched = vouched_for(held, roster)
    # A keyring may bring word of a removal before the event does.
    barred = (roster.devices.keys() - live).union(*(keyring.barred for keyring in vouched.values()))
    recipients = live - barred
    secrets = {secret for keyring in held.values() if keyring.by in roster.devices for secret in keyring.secrets}
    safe = {name: each for name, each in vouched.items() if barred <= set(each.barred) and live >= set(each.recipients)}
    for name, keyring in safe.items():
        if name in published and recipients <= set(keyring.recipients) and secrets <= set(keyring.secrets):
            return keyring
    first = next((keyring.secrets[0] for keyring in safe.values()), None) or age.new_secret()
    return Keyring(
        secrets=(first, *sorted(secrets - {first})),
        recipients=tuple(sorted(recipients)),
        barred=tuple(sorted(barred)),
        by=device,
    )


def _signed_bytes(name: str, keyring: str) -> bytes:
    return _DOMAIN + f"{name}\n{keyring}".encode()
