"""Signatures are Ed25519. A public key is written as 64 hexadecimal digits.

libsodium checks a signature in half of OpenSSL's time, and refuses the weak keys for which anyone can sign.
"""

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._private = SigningKey(seed)
        self.key = bytes(self._private.verify_key).hex()

    def sign(self, message: bytes) -> bytes:
        return self._private.sign(message).signature


def signed_by(key: str, message: bytes, signature: bytes) -> bool:
    try:
        VerifyKey(bytes.fromhex(key)).verify(message, signature)
    except (BadSignatureError, ValueError):
        return False
    return True


def as_pem(key: str) -> str:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
    return public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()
