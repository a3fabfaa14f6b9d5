"""This module gives the rule for must-keep (`governance/must_keep.py`) what it needs from the store."""

from muniment.app.governance.gate import SERVED
from muniment.app.governance.must_keep import MustKeepLoad
from muniment.app.packets.tokens import count_tokens
from muniment.app.store.memories.finding import find_memories
from muniment.app.store.read_transaction import ReadTransaction
from muniment.models.memories.claim import Claim
from muniment.models.memories.filter import MemoryFilter

_FRAMING_OF_AN_ITEM = 14


def must_keep_load(view: ReadTransaction) -> MustKeepLoad:
    return MustKeepLoad(lambda: find_memories(view, MemoryFilter(must_keep=True, in_force_at=view.now)), tokens_of)


def tokens_of(claim: Claim) -> int:
    words = " ".join(getattr(claim, name) for name in SERVED if name != "short_form")
    return count_tokens(words.strip()) + _FRAMING_OF_AN_ITEM
