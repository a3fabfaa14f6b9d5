import os

import keyring
import pytest

from muniment.app.keys import system_keyring

pytestmark = pytest.mark.skipif(os.name != "nt", reason="it needs Windows' Credential Manager")


def test_keys_do_not_roam_with_the_user_s_profile(monkeypatch):
    from keyring.backends.Windows import WinVaultKeyring, win32cred

    monkeypatch.setattr(system_keyring, "SERVICE", service := "muniment-test")
    monkeypatch.setattr(keyring.core, "_keyring_backend", vault := WinVaultKeyring())
    try:
        system_keyring.put("entry", "an invented secret", 10, "")
        assert (
            win32cred.CredRead(service, win32cred.CRED_TYPE_GENERIC)["Persist"] == win32cred.CRED_PERSIST_LOCAL_MACHINE
        )
    finally:
        vault.delete_password(service, "entry")
