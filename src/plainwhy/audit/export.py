"""Export the trail as a signed bundle, which can be verified with only the signer's public key."""

import json
import zlib
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import TextIO, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from sqlalchemy import select

from plainwhy.audit.crypto import SubjectKeys, compute_sha256, decrypt_payload, to_canonical_json
from plainwhy.audit.data_locations import COPY_WRITTEN, SubjectCopy, register_copy
from plainwhy.audit.snapshots import BACKGROUND_ROW_SAVED
from plainwhy.audit.store import Store
from plainwhy.audit.tables import events, payloads
from plainwhy.audit.types import BrokenTrailError, VerificationResult
from plainwhy.audit.verification import ChainVerifier, Checkpoint, iter_rows
from plainwhy.errors import FileAccessError
from plainwhy.files import compute_file_sha256, open_atomic

EXPORTED = "trail.exported"
MAX_MEMBER_BYTES = 64 * 2**20  # per record, or per line of the trail
_EXCLUDED_KINDS = (BACKGROUND_ROW_SAVED, COPY_WRITTEN)


def export_bundle(
    store: Store, out: Path, *, key: Ed25519PrivateKey, actor: str, subject: str | None = None
) -> Checkpoint:
    """Write the pseudonymous trail to `out`. With `subject`, add that person's decisions, requests and letters."""
    with store.trail.begin_write(actor) as transaction:
        subject_keys = transaction.require_subject(subject) if subject is not None else None
        export_seq = transaction.append(EXPORTED, subject=subject_keys or "")
    verification = store.verify()
    if not verification.ok:
        raise BrokenTrailError(f"The trail is broken, so it was not exported. {verification.faults[0]}")
    # The checkpoint ends at the export event, whose subject tells a verifier whose records must be included.
    checkpoint = Checkpoint.sign(store=transaction.store_id, length=export_seq, hash=transaction.hash, key=key)
    with open_atomic(out) as file, ZipFile(cast(TextIO, file).buffer, "w", ZIP_DEFLATED, compresslevel=1) as bundle:
        bundle.writestr("checkpoint.json", checkpoint.model_dump_json(indent=1))
        with store.trail.begin_read() as reader:
            with bundle.open("events.jsonl", "w", force_zip64=True) as lines:
                for event in takewhile(lambda event: event.seq <= export_seq, iter_rows(reader, events)):
                    lines.write(to_canonical_json(list(event)).encode() + b"\n")
            if subject_keys:
                bundle.writestr("subject.key", (subject_keys.key + subject_keys.lookup).hex())
                query = select(events.c.seq, events.c.kind, payloads.c.sealed).join(
                    payloads, payloads.c.seq == events.c.seq
                )
                for seq, kind, ciphertext in reader.connection.execute(
                    query.where(events.c.subject == subject_keys.pseudonym)
                ):
                    if kind not in _EXCLUDED_KINDS and seq <= export_seq:
                        bundle.writestr(f"sealed/{seq}", ciphertext)  # "sealed" means encrypted
                        bundle.writestr(f"records/{seq}.json", decrypt_payload(subject_keys.key, ciphertext, kind=kind))
    if subject_keys:
        copy = SubjectCopy(path=out.resolve(), sha256=compute_file_sha256(out))
        try:
            with store.trail.begin_write(actor) as transaction:
                register_copy(transaction, transaction.require_pseudonym(subject_keys.pseudonym), copy)
        except BaseException:
            out.unlink()  # an erasure, such as one that ran meanwhile, cannot reach an unregistered bundle
            raise
    return checkpoint


def verify_bundle(path: Path, key: Ed25519PublicKey, checkpoints: Sequence[Checkpoint] = ()) -> VerificationResult:
    """Verify a bundle. Earlier `checkpoints` also prove that the trail was not rewritten before the export."""
    try:
        with ZipFile(path) as bundle:
            return _verify_archive(bundle, key, checkpoints)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise FileAccessError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, ValueError, TypeError):
        raise BrokenTrailError(f"{path} is damaged, incomplete or not a bundle. Request a new export.") from None


def _verify_archive(bundle: ZipFile, key: Ed25519PublicKey, checkpoints: Sequence[Checkpoint]) -> VerificationResult:
    names = bundle.namelist()
    unread_members = set(names) - {"events.jsonl"}

    def read_member(name: str) -> bytes:
        unread_members.discard(name)
        with bundle.open(name) as member:
            content = member.read(MAX_MEMBER_BYTES + 1)
        if len(content) > MAX_MEMBER_BYTES:
            raise ValueError(name)
        return content

    checkpoint = Checkpoint.model_validate_json(read_member("checkpoint.json"))
    secret = bytes.fromhex(read_member("subject.key").decode()) if "subject.key" in unread_members else None
    subject_keys = SubjectKeys.from_key(secret[64:], secret[:64]) if secret else None  # the key, then the lookup
    verifier = ChainVerifier([checkpoint, *checkpoints], key)
    kind = subject = ""
    with bundle.open("events.jsonl") as lines:
        while line := lines.readline(MAX_MEMBER_BYTES):
            event = json.loads(line)
            seq, _, _, kind, subject, _, _, payload_sha256, _ = event
            if (
                verifier.verify_event(event)
                and subject_keys
                and subject == subject_keys.pseudonym
                and payload_sha256
                and kind not in _EXCLUDED_KINDS
            ):
                ciphertext, plaintext = read_member(f"sealed/{seq}"), read_member(f"records/{seq}.json")
                if (
                    compute_sha256(ciphertext) != payload_sha256
                    or decrypt_payload(subject_keys.key, ciphertext, kind=kind) != plaintext
                ):
                    verifier.add_error(f"The record of event {seq} was changed.")
    if verifier.length > checkpoint.length:
        verifier.add_error(f"The events after {checkpoint.length} are not signed.")
    elif (kind, subject) != (EXPORTED, subject_keys.pseudonym if subject_keys else ""):
        verifier.add_error("The bundle does not hold what was exported.")
    if unread_members or len(names) != len(set(names)):
        verifier.add_error("The bundle contains files that the trail does not list.")
    return verifier.finish()
