"""This module signs a packet into a DSSE envelope, and opens such an envelope for checking."""

from pydantic import Field, ValidationError

from muniment.app.ledger.encoding import canonical, from_base64, to_base64
from muniment.app.ledger.signatures import Signer, signed_by
from muniment.models.errors import Damaged
from muniment.models.packets.packet import PAYLOAD_TYPE, Payload
from muniment.models.value import Value

MAX_ENVELOPE_BYTES = 64 * 2**20
ASK_AGAIN = "Do not use it; ask its sender for a fresh one."


class _Signature(Value):
    sig: str


class _Envelope(Value):
    payload: str
    payload_type: str = Field(alias="payloadType")
    signatures: tuple[_Signature, ...] = Field(max_length=16)


def pre_authentication_encoding(payload_type: str, payload: bytes) -> bytes:
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


def sign(payload: Payload, device: Signer) -> bytes:
    """There is no `keyid`: it would be the one part of the file that a changed byte left valid."""
    data = canonical(payload.as_json())
    signature = device.sign(pre_authentication_encoding(PAYLOAD_TYPE, data))
    return canonical(
        {"payloadType": PAYLOAD_TYPE, "payload": to_base64(data), "signatures": [{"sig": to_base64(signature)}]}
    )


class Unverified:
    """This is an opened envelope. Do not trust its `payload` until `signed_by` holds for a trusted key."""

    def __init__(self, envelope: bytes) -> None:
        try:
            parsed = _Envelope.model_validate_json(envelope)
            self.data = from_base64(parsed.payload)
            self._signatures = [from_base64(each.sig) for each in parsed.signatures]
        except ValueError:
            raise Damaged("The file is not a well-formed DSSE envelope.", ASK_AGAIN) from None
        if parsed.payload_type != PAYLOAD_TYPE:
            raise Damaged(f"The envelope's payload type is not {PAYLOAD_TYPE}.", ASK_AGAIN)
        try:
            self.payload = Payload.model_validate_json(self.data)
        except ValidationError:
            raise Damaged("The envelope's payload is not a packet.", ASK_AGAIN) from None

    def signed_by(self, key: str) -> bool:
        message = pre_authentication_encoding(PAYLOAD_TYPE, self.data)
        return any(signed_by(key, message, signature) for signature in self._signatures)
