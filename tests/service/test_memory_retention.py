"""A server releases a row's values from memory, so that they do not outlive an erasure."""

import gc
import multiprocessing
import re
import threading
import weakref
from contextlib import suppress

from plainwhy import row_caches
from plainwhy.service.live.types import LiveRow
from plainwhy.service.live.workers import _serve_batches
from tests.audit.helpers import erase_as_officer
from tests.polling import wait_until

# An amount that no dataset has, and that stories round. No module or test frame may hold it in any other form.
AMOUNT_PARTS = (17, 389)
AMOUNT_PATTERN = re.compile(r"(?<![\w.])17[,.]?(389|400)(?![\w])")


def is_amount(value):
    if type(value) is str:
        return "17" in value and bool(AMOUNT_PATTERN.search(value))
    return type(value) is float and divmod(value, 1000) == AMOUNT_PARTS


def list_amount_references(excluded=()):
    """Return each reachable float or string that holds the amount, other than the objects in `excluded`."""
    gc.collect()
    pending, matches, excluded_ids = gc.get_objects(), [], set(map(id, excluded))
    while pending:
        referents = gc.get_referents(*pending)
        matches += [item for item in referents if is_amount(item) and id(item) not in excluded_ids]
        pending = [item for item in referents if type(item) in (tuple, dict) and not gc.is_tracked(item)]
    return matches


def test_no_cache_holds_erased_values_after_expiry(make_client, seed_data, store):
    preexisting = list_amount_references()

    def record_and_answer():
        row = seed_data.get_declined_row() | {"applicant": "live-1", "amount": int("{}{}".format(*AMOUNT_PARTS))}
        with make_client("service") as service, make_client("caseworker") as caseworker:
            answer = service.post("/api/decisions", json={"row": row, "idempotency_key": "key-1"}).json()
            assert is_amount(answer["explanation"]["story"])
            reference = caseworker.post("/api/requests", json={"subject": "live-1"}).json()["reference"]
            assert caseworker.post(f"/api/requests/{reference}/answer").is_success
            store.requests.close(reference, actor="x", reason="Withdrawn")

    record_and_answer()
    erase_as_officer(store, "live-1")
    assert list_amount_references(preexisting)

    row_caches.clear_row_caches()

    assert list_amount_references(preexisting) == []


def test_expiry_releases_background_rows_of_replayed_model(store, decision_number):
    decision = store.decisions.read(decision_number, actor="x")
    model = weakref.ref(store.get_replayer().get_model(decision))
    assert model() is not None
    row_caches.clear_row_caches()
    assert model() is None


def test_idle_pool_releases_last_batch(pool, seed_data):
    row = LiveRow(seed_data.get_declined_row())
    references = weakref.ref(row), weakref.ref(pool.submit_rows([row])[0].result())
    del row
    wait_until(lambda: all(reference() is None for reference in references))


def test_idle_worker_releases_last_batch_and_clears_caches(monkeypatch):
    class CachingWorker:
        def explain_rows(self, rows):
            self.cached_row, self.row_reference = rows[0], weakref.ref(rows[0])
            return rows

        def cache_clear(self):
            self.cached_row = None

    def serve_until_closed():
        with suppress(EOFError):
            _serve_batches(worker, child_connection)

    monkeypatch.setattr(row_caches, "MAX_AGE_SECONDS", 0.05)
    worker = row_caches.register_row_cache(CachingWorker())
    connection, child_connection = multiprocessing.Pipe()
    thread = threading.Thread(target=serve_until_closed)
    thread.start()
    with connection:
        connection.send([LiveRow({"amount": 1})])
        assert connection.recv() == [LiveRow({"amount": 1})]
        wait_until(lambda: worker.row_reference() is None)
    thread.join()
