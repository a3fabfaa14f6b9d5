"""What a member, or a thief, gains by signing membership events that the app never would."""

import random

from muniment.app.governance.authority import ROSTER, Roster
from muniment.app.governance.joining import consents
from muniment.app.ledger.events import Position, seal, workspace_id
from muniment.app.ledger.signatures import Signer
from muniment.models.ledger.events import EventType
from muniment.models.ledger.facts import Keyed
from muniment.models.team.membership import Admitted, Authorised, Cut, Rotated

ROOT, ROOT_DEVICE, ELI, ELI_DEVICE, FAY, FAY_DEVICE, NEW, NEW_DEVICE, OTHER = (
    Signer(random.Random(seed).randbytes(32)) for seed in range(9)
)


def signed(by, kind, facts, at=1, chain="r-any", subject=ROSTER):
    return seal(Position(workspace_id(ROOT.key), chain, None, {}, (at, 0)), by, kind, [subject], facts, None)


def admission(key, device, at, **where):
    facts = Admitted(key=key.key, device=device.key, role="reviewer")
    return signed(ROOT, EventType.MEMBER_ADMITTED, facts, at, **where)


def rotation(by, kept=()):
    facts = Rotated(key=NEW.key, device=NEW_DEVICE.key, consents=consents(by.key, NEW, NEW_DEVICE), cut=Cut(kept=kept))
    return signed(by, EventType.KEY_ROTATED, facts, at=9)


FOUNDING = signed(ROOT, EventType.WORKSPACE_FOUNDED, Keyed(device=ROOT_DEVICE.key))


def test_an_earlier_member_cannot_claim_the_new_keys_of_a_later_one():
    honest = rotation(FAY)
    copied = Rotated.model_validate(honest.header.facts)
    claims = [
        signed(ELI, EventType.DEVICE_AUTHORISED, Authorised(device=NEW_DEVICE.key, consents=given))
        for given in ((), ("nonsense",), copied.consents[1:])
    ]
    claims.append(signed(ELI, EventType.KEY_ROTATED, copied))
    admissions = admission(ELI, ELI_DEVICE, 2), admission(FAY, FAY_DEVICE, 3)
    roster = Roster.of(ROOT.key, [FOUNDING, *admissions, honest, *claims])
    assert roster.holder(NEW.key).id == roster.holder(NEW_DEVICE.key).id == FAY.key


def test_a_stolen_root_key_that_was_replaced_cannot_found_the_workspace_again():
    backdated = signed(ROOT, EventType.WORKSPACE_FOUNDED, Keyed(device=OTHER.key), at=0)
    roster = Roster.of(ROOT.key, [FOUNDING, rotation(ROOT, kept=(FOUNDING.id,)), backdated])
    assert roster.devices.keys() == {ROOT_DEVICE.key, NEW_DEVICE.key}


def test_an_admission_that_no_workspace_would_count_is_none_for_a_verifier():
    odd = admission(ELI, ELI_DEVICE, 2, subject="m-other"), admission(FAY, FAY_DEVICE, 3, chain="")
    assert Roster.of(ROOT.key, [FOUNDING, *odd]).members.keys() == {ROOT.key}
