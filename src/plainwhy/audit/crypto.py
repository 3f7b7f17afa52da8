"""The store's cryptography: AES-256-GCM, HMAC-SHA-256 and SHA-256. All of it is part of the stored format."""

import hashlib
import hmac
import json
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import zstandard
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from plainwhy.audit.types import BrokenTrailError

KEY_BYTES = 64  # the first half is the AES key, the second half the HMAC key
DESTROYED_KEY = bytes(KEY_BYTES)  # overwrites the key of an erased subject
GENESIS_HASH = "0" * 64
_NONCE_BYTES = 12  # the standard nonce length of AES-GCM

to_canonical_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True, allow_nan=False).encode


def compute_sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def compute_event_hash(previous: str, fields: Sequence[object]) -> str:
    """Return the SHA-256 of a compact ASCII JSON array of the `previous` hash and the event's columns."""
    return compute_sha256(to_canonical_json([previous, *fields]).encode())


def compute_hmac(key: bytes, *parts: str) -> bytes:
    return hmac.digest(key[32:], to_canonical_json(parts).encode(), "sha256")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(1)  # reused: creating one costs half as much as compressing


_thread_state = _ThreadState()


def encrypt_payload(key: bytes, content: bytes, *, kind: str) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + AESGCM(key[:32]).encrypt(nonce, _thread_state.compressor.compress(content), kind.encode())


def decrypt_payload(key: bytes, ciphertext: bytes, *, kind: str) -> bytes:
    try:
        compressed = AESGCM(key[:32]).decrypt(ciphertext[:_NONCE_BYTES], ciphertext[_NONCE_BYTES:], kind.encode())
    except (InvalidTag, ValueError, TypeError):
        raise BrokenTrailError("A record cannot be decrypted with its key. Have the trail verified.") from None
    return zstandard.decompress(compressed)


@dataclass(frozen=True, slots=True)
class SubjectKeys:
    pseudonym: str
    lookup: bytes = field(repr=False)
    key: bytes = field(repr=False)

    @classmethod
    def from_key(cls, lookup: bytes, key: bytes) -> "SubjectKeys":
        """Derive the pseudonym, which binds `key` and `lookup` to the trail and is meaningless without them."""
        return cls(compute_sha256(key + lookup)[:32], lookup, key)
