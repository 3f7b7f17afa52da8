import multiprocessing

import pytest

from plainwhy.audit import ingest
from plainwhy.audit.decisions import BATCH_SIZE
from plainwhy.errors import InputError, PlainwhyError
from plainwhy.files import write_jsonl
from tests.audit.helpers import make_explanation

FIRST_RETRAINED_INDEX = BATCH_SIZE + 5


@pytest.fixture
def explanations_file(tmp_path, monkeypatch):
    """Write three batches of explanations from two models, with the size threshold lowered to force a subprocess."""
    monkeypatch.setattr(ingest, "PREFETCH_MIN_BYTES", 0)
    explanations = (
        make_explanation(str(index)).model_copy(
            update={
                "provenance": {"ids": "row numbers", "model_sha256": "old" if index < FIRST_RETRAINED_INDEX else "new"}
            }
        )
        for index in range(3 * BATCH_SIZE)
    )
    write_jsonl(tmp_path / "why.jsonl", explanations)
    return tmp_path / "why.jsonl"


def test_subprocess_reader_matches_in_process_reader(explanations_file, monkeypatch):
    subprocess_batches = list(ingest.iter_ingest_batches(explanations_file, "2/"))
    assert [decision.subject for batch in subprocess_batches for decision in batch.decisions] == [
        f"2/{index}" for index in range(3 * BATCH_SIZE)
    ]
    assert [[explanation.id for explanation in batch.snapshot_examples] for batch in subprocess_batches] == [
        ["0"],
        [str(FIRST_RETRAINED_INDEX)],
        [],
    ]
    monkeypatch.undo()
    assert list(ingest.iter_ingest_batches(explanations_file, "2/")) == subprocess_batches


def test_invalid_line_raises_after_preceding_batches(explanations_file):
    explanations_file.write_text(explanations_file.read_text() + "{\n")
    decisions = []
    with pytest.raises(InputError, match=f"line {3 * BATCH_SIZE + 1}"):
        for batch in ingest.iter_ingest_batches(explanations_file, ""):
            decisions += batch.decisions
    assert len(decisions) == 3 * BATCH_SIZE


def test_killed_reader_raises_instead_of_signaling_eof(explanations_file):
    existing_children, batches = multiprocessing.active_children(), ingest.iter_ingest_batches(explanations_file, "")
    next(batches)
    (reader,) = set(multiprocessing.active_children()) - set(existing_children)
    reader.kill()
    with pytest.raises(PlainwhyError, match="stopped early"):
        list(batches)


def test_closing_iterator_terminates_reader_process(explanations_file):
    existing_children, batches = multiprocessing.active_children(), ingest.iter_ingest_batches(explanations_file, "")
    next(batches)
    batches.close()
    assert set(multiprocessing.active_children()) <= set(existing_children)
