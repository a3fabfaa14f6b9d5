"""A key asks to be let in with a join request and its fingerprint, and consents to be a member's."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from muniment.app.ledger.encoding import canonical, from_base64, letters, sparse, to_base64
from muniment.app.ledger.signatures import Signer, signed_by
from muniment.models.errors import BadInput, Refused
from muniment.models.team.membership import Applicant, JoinRequest

MAX_REQUEST_BYTES = 16_384

_DOMAIN = b"muniment join request\n"
_CONSENT = b"muniment key consent\n"


def write_request(applicant: Applicant, signer: Signer) -> bytes:
    request = JoinRequest(applicant=applicant, signature=to_base64(signer.sign(_signed_bytes(applicant))))
    return request.model_dump_json(indent=2, exclude_none=True).encode() + b"\n"


def read_request(data: bytes) -> Applicant:
    try:
        request = JoinRequest.model_validate_json(data.decode("utf-8-sig", errors="replace"))
        applicant = request.applicant
        if signed_by(applicant.key or applicant.device, _signed_bytes(applicant), from_base64(request.signature)):
            return applicant
    except ValidationError:
        raise BadInput("That is not a join request.", "Give the file that `muniment team join -o` wrote.") from None
    except ValueError:
        pass
    raise BadInput("The join request was changed after it was made.", "Ask for it again.")


def fingerprint(applicant: Applicant) -> str:
    """Return twenty-four letters, 110 bits, in groups that can be read aloud."""
    return "-".join(re.findall("....", letters(_signed_bytes(applicant), 24)))


def require_fingerprint(applicant: Applicant, typed: str) -> None:
    if re.sub(r"[\W_]", "", typed.lower()) != fingerprint(applicant).replace("-", ""):
        raise Refused(
            f"That is not the fingerprint of this request from {applicant.name}.",
            "Ask them to read it again. If it still differs, the request is not theirs.",
        )


def consents(to: str, *new: Signer) -> tuple[str, ...]:
    """Return each new key's signature on the reviewer key that brings it in."""
    return tuple(each.sign(_CONSENT + to.encode()).hex() for each in new)


def consented(given: Sequence[str], to: str, *keys: str) -> bool:
    try:
        pairs = zip(keys, map(bytes.fromhex, given), strict=True)
        return all(signed_by(key, _CONSENT + to.encode(), signature) for key, signature in pairs)
    except ValueError:
        return False


def _signed_bytes(applicant: Applicant) -> bytes:
    return _DOMAIN + canonical(sparse(applicant))
