"""A statement is the commitment that lets a packet's recipient check an item against its reviewer's signature."""

import hashlib

from muniment.app.governance import policy
from muniment.app.ledger.encoding import canonical, digest
from muniment.models.ledger.events import Body
from muniment.models.memories.claim import Claim
from muniment.models.record import Record


def statement_salt(body: Body | None) -> bytes:
    """This salt is safe to disclose: it opens the statement and not the body. Erasing the body erases it."""
    return hashlib.sha256(b"statement" + body.salt).digest()[:16] if body else b""


def commit_claim(claim: Claim, salt: bytes) -> str:
    origin = (claim.author, claim.source, claim.trust, claim.evidence)
    return _commit(claim, policy.truth_class(claim), claim.reopen_conditions, origin, salt)


def commit_record(record: Record, salt: bytes) -> str:
    provenance = record.provenance
    origin = (provenance.author, provenance.source, provenance.trust, provenance.evidence)
    return _commit(record, record.truth_class, "" if record.review_by else record.reopen_conditions, origin, salt)


def _commit(said: Claim | Record, truth_class: str, reopen: str, origin: tuple[str, ...], salt: bytes) -> str:
    words = (said.content, said.short_form, said.use_guidance, reopen)
    classes = (said.kind, truth_class, said.confidence, said.stakes, said.scope, said.boundary)
    when = said.applies_when
    # A memory with no condition commits to three parts, as those of the first release do.
    condition = [(when.paths, when.commands, when.topic)] if when else []
    return digest(salt, canonical([words, classes, origin, *condition]))
