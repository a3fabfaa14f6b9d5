import json

import pytest

from muniment.app.keys import vault
from muniment.app.keys.vault import NEW_SLOT, Secrets, Vault
from muniment.models.errors import Damaged
from tests.bench import PASSPHRASE

SECRETS = Secrets(root="11" * 32, reviewer="22" * 32, store="33" * 32)


def test_a_vault_is_wrapped_at_the_costs_of_rfc_9106(monkeypatch):
    monkeypatch.setattr(vault, "NEW_SLOT", NEW_SLOT)  # Other tests wrap cheaply.
    made, _ = Vault.create(SECRETS, PASSPHRASE)
    assert {(slot.iterations, slot.memory_kib) for slot in (made.passphrase, made.recovery)} == {(3, 65_536)}
    assert made.open(PASSPHRASE) == SECRETS


def test_a_passphrase_opens_however_the_keyboard_composed_it():
    made, _ = Vault.create(SECRETS, "caf\u00e9 au lait")
    assert made.open("cafe\u0301 au lait") == SECRETS


def test_a_vault_that_demands_a_terabyte_is_refused(tmp_path):
    greedy = Vault.create(SECRETS, PASSPHRASE)[0].as_json()
    greedy["passphrase"]["memory_kib"] = 2**30
    with pytest.raises(Damaged):
        Vault.read(json.dumps(greedy), tmp_path)


def test_an_earlier_vault_takes_new_locks_and_keeps_the_key_that_its_backup_knows():
    earlier, _ = Vault.create(SECRETS, PASSPHRASE)
    rotated = earlier.with_contents(PASSPHRASE, SECRETS.but(reviewer="44" * 32))
    relock = rotated.with_passphrase(PASSPHRASE, "another invented one").relocking("another invented one")
    assert relock(earlier).open("another invented one") == SECRETS
    with pytest.raises(Damaged):
        relock(Vault.create(SECRETS, PASSPHRASE)[0])
