"""The heads of this device's chains are kept beside its keys, so that a shortened or swapped database is noticed."""

from pydantic import TypeAdapter, ValidationError

from muniment.app.keys import system_keyring
from muniment.app.keys.device import load_marker
from muniment.app.keys.files import write_private
from muniment.app.keys.home import Home
from muniment.app.ledger.encoding import letters
from muniment.models.ledger.events import Heads

_TIMEOUT = 5
_REMEDY = "Unlock it: it holds the heads against which the ledger is audited."


def load_anchors(home: Home) -> Heads | None:
    """Return None if what is kept there cannot be read."""
    if entry := _entry(home):
        kept = (system_keyring.get(entry, _TIMEOUT, _REMEDY) or "{}").encode()
    else:
        kept = home.heads_file.read_bytes() if home.heads_file.exists() else b"{}"
    try:
        return TypeAdapter(Heads).validate_json(kept)
    except ValidationError:
        return None


def save_anchors(home: Home, heads: Heads) -> None:
    kept = TypeAdapter(Heads).dump_json(heads)
    if entry := _entry(home):
        system_keyring.put(entry, kept.decode(), _TIMEOUT, _REMEDY)
    else:
        write_private(home.heads_file, kept)


def _entry(home: Home) -> str | None:
    """A copy of the folder shares the keys' entry, and writes chains of its own."""
    keys = load_marker(home).keyring_entry
    return keys and f"{keys} heads {letters(bytes(home.path.resolve()))}"
