import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import select, update

from plainwhy.audit import tables
from plainwhy.audit.crypto import GENESIS_HASH, compute_event_hash
from plainwhy.audit.export import export_bundle, verify_bundle
from plainwhy.audit.store import Store
from plainwhy.audit.trail import ReadTransaction
from plainwhy.audit.types import BrokenTrailError
from plainwhy.audit.verification import verify_store
from tests.audit.helpers import SUBJECT_ID, erase_as_officer, execute_sql, find_files_with_bytes, make_explanation
from tests.recording import record_decisions

SIGNING_KEY, OTHER_SIGNING_KEY = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
LAST_EVENT_SEQ = "(SELECT max(seq) FROM plainwhy_events)"
LAST_PAYLOAD_SEQ = "(SELECT max(seq) FROM plainwhy_payloads)"
ARBITRARY_BYTES = "(SELECT secret FROM plainwhy_store)"
TAMPERING_STATEMENTS = {
    **{
        f"edit {column}": [f"UPDATE plainwhy_events SET {column} = {column} || ' ' WHERE seq = 36"]
        for column in tables.events.columns.keys()[1:]
    },
    "edit the last event": [f"UPDATE plainwhy_events SET actor = 'someone' WHERE seq = {LAST_EVENT_SEQ}"],
    "delete the first event": ["DELETE FROM plainwhy_events WHERE seq = 1"],
    "delete a middle event": [
        "DELETE FROM plainwhy_events WHERE seq = 36",
        "DELETE FROM plainwhy_payloads WHERE seq = 36",
    ],
    "delete the last event": [f"DELETE FROM plainwhy_events WHERE seq = {LAST_EVENT_SEQ}"],
    "delete all events": [f"DELETE FROM plainwhy_{name}" for name in ("events", "payloads", "subjects")],
    "reorder events": [
        f"UPDATE plainwhy_{name} SET seq = {new} WHERE seq = {old}"
        for name in ("events", "payloads")
        for old, new in ((36, 999), (37, 36), (999, 37))
    ],
    "edit a payload": [f"UPDATE plainwhy_payloads SET sealed = {ARBITRARY_BYTES} WHERE seq = {LAST_PAYLOAD_SEQ}"],
    "delete a payload": [f"DELETE FROM plainwhy_payloads WHERE seq = {LAST_PAYLOAD_SEQ}"],
    "add a payload": [f"INSERT INTO plainwhy_payloads VALUES (1, {ARBITRARY_BYTES})"],
    "delete a key": ["DELETE FROM plainwhy_subjects WHERE number = 2"],
    "edit a key": [f"UPDATE plainwhy_subjects SET key = {ARBITRARY_BYTES} WHERE number = 2"],
    "edit a subject lookup hash": [f"UPDATE plainwhy_subjects SET lookup = {ARBITRARY_BYTES} WHERE number = 2"],
    "edit the model": [f"UPDATE plainwhy_kept SET content = {ARBITRARY_BYTES}"],
    "delete the model": ["DELETE FROM plainwhy_kept"],
    "delete the tombstones": ["DELETE FROM plainwhy_barred"],
    "edit the secret": ["UPDATE plainwhy_store SET secret = (SELECT key FROM plainwhy_subjects WHERE number = 2)"],
}


def recompute_hash_chain(store):
    """Recompute every event hash, as anyone with write access and the source code can after an edit."""
    with store.trail.database.begin_write() as connection:
        previous_hash = GENESIS_HASH
        for *fields, _ in connection.execute(select(tables.events).order_by("seq")).all():
            previous_hash = compute_event_hash(previous_hash, fields)
            connection.execute(update(tables.events).where(tables.events.c.seq == fields[0]).values(hash=previous_hash))
        connection.execute(update(tables.head).values(length=fields[0], hash=previous_hash))


def test_verify_detects_all_tampering(populated_store):
    erase_as_officer(populated_store, SUBJECT_ID)
    populated_store.log_event("login", actor="clerk")
    detected = {}
    for name, statements in {"unmodified": [], **TAMPERING_STATEMENTS}.items():
        with populated_store.trail.database.begin_write() as connection:
            connection.exec_driver_sql("SAVEPOINT intact")
            for statement in statements:
                connection.exec_driver_sql(statement)
            detected[name] = not verify_store(ReadTransaction(connection)).ok
            connection.exec_driver_sql("ROLLBACK TO intact")
    assert detected == {"unmodified": False} | dict.fromkeys(TAMPERING_STATEMENTS, True)


def test_tampered_payload_blocks_read_checkpoint_and_export(populated_store, tmp_path):
    (decision,) = populated_store.decisions.find(SUBJECT_ID, actor="clerk")
    execute_sql(
        populated_store, f"UPDATE plainwhy_payloads SET sealed = {ARBITRARY_BYTES} WHERE seq = {decision.number}"
    )
    for action in (
        lambda: populated_store.decisions.read(decision.number, actor="clerk"),
        lambda: populated_store.sign_checkpoint(SIGNING_KEY, actor="admin"),
        lambda: export_bundle(populated_store, tmp_path / "bundle.zip", key=SIGNING_KEY, actor="admin"),
    ):
        with pytest.raises(BrokenTrailError):
            action()


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("DELETE FROM plainwhy_events WHERE seq > 2", "cut or rolled back"),
        ("UPDATE plainwhy_events SET actor = 'someone' WHERE seq = 2", "rewritten"),
    ],
)
def test_recomputed_hash_chain_is_detected_only_by_checkpoint(store, statement, expected_message):
    for _ in range(3):
        store.log_event("login", actor="clerk")
    checkpoint = store.sign_checkpoint(SIGNING_KEY, actor="admin")
    store.log_event("login", actor="clerk")
    assert store.verify([checkpoint], SIGNING_KEY.public_key()).ok
    execute_sql(store, statement)
    recompute_hash_chain(store)
    assert store.verify().ok
    assert expected_message in store.verify([checkpoint], SIGNING_KEY.public_key()).faults[0]


def test_checkpoint_detects_restored_backup_even_after_new_events(tmp_path):
    with Store(tmp_path / "live", create=True) as store:
        record_decisions(store, [make_explanation("a")], actor="x")
    shutil.copytree(tmp_path / "live", tmp_path / "backup")
    with Store(tmp_path / "live") as store:
        checkpoint = store.sign_checkpoint(SIGNING_KEY, actor="admin")
        assert not store.verify([checkpoint], OTHER_SIGNING_KEY.public_key()).ok
        forged_checkpoint = checkpoint.model_copy(update={"length": 3, "hash": store.verify().head})
        assert "was changed" in store.verify([forged_checkpoint], SIGNING_KEY.public_key()).faults[0]
    with Store(tmp_path / "backup") as store:
        assert "rolled back" in store.verify([checkpoint], SIGNING_KEY.public_key()).faults[0]
        record_decisions(store, [make_explanation("b"), make_explanation("c")], actor="x")
        assert "rewritten" in store.verify([checkpoint], SIGNING_KEY.public_key()).faults[0]
    with Store(tmp_path / "new", create=True) as store:
        assert "replaced" in store.verify([checkpoint], SIGNING_KEY.public_key()).faults[0]


def test_bundle_contains_at_most_one_subject_and_is_tamper_evident(populated_store, credit_project, tmp_path):
    record_decisions(
        populated_store, [make_explanation("case-00003")], actor="x"
    )  # This subject is also in the stored background.
    export_bundle(populated_store, tmp_path / "trail.zip", key=SIGNING_KEY, actor="admin")
    export_bundle(populated_store, tmp_path / "person.zip", key=SIGNING_KEY, actor="admin", subject="case-00003")
    for name in ("trail", "person"):
        assert verify_bundle(tmp_path / f"{name}.zip", SIGNING_KEY.public_key()).ok
        assert not verify_bundle(tmp_path / f"{name}.zip", OTHER_SIGNING_KEY.public_key()).ok
        shutil.unpack_archive(tmp_path / f"{name}.zip", tmp_path / name)
    assert find_files_with_bytes(tmp_path / "trail", "case-", "checking_account") == []
    (record_path,) = find_files_with_bytes(tmp_path / "person", "case-", "checking_account")
    assert json.loads((tmp_path / "person" / record_path).read_text())["subject"] == "case-00003"

    with ZipFile(tmp_path / "person.zip") as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()}
    lines = members["events.jsonl"].splitlines(keepends=True)
    forgeries = [
        members | {"events.jsonl": b"".join(lines[:-1])},
        members | {"events.jsonl": b"".join([lines[0], lines[2], lines[1], *lines[3:]])},
        members | {"events.jsonl": members["events.jsonl"].replace(b"pipeline", b"somebody", 1)},
        members | {record_path: members[record_path].replace(b'"bad"', b'"good"')},
        members | {"records/999.json": members[record_path]},
        {name: members[name] for name in ("checkpoint.json", "events.jsonl")},
    ]
    for forgery in forgeries:
        with ZipFile(tmp_path / "forged.zip", "w") as bundle:
            for name, content in forgery.items():
                bundle.writestr(name, content)
        assert not verify_bundle(tmp_path / "forged.zip", SIGNING_KEY.public_key()).ok
    Path(tmp_path / "forged.zip").write_bytes((tmp_path / "person.zip").read_bytes()[:-100])
    with pytest.raises(BrokenTrailError, match="damaged"):
        verify_bundle(tmp_path / "forged.zip", SIGNING_KEY.public_key())
