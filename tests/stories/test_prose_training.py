"""The tagger's corpus and the training scripts, which must keep up with the reader."""

import importlib
from pathlib import Path

import pytest
import torch

from plainwhy.row_caches import clear_row_caches
from plainwhy.stories.checker.prose.network import LinkerNetwork, load_network
from plainwhy.stories.checker.prose.text_cache import TextCache


@pytest.fixture
def corpus(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "prose_tagger")
    return importlib.import_module("corpus")


def test_split_keeps_subjects_apart(corpus):
    training, validation = corpus.split_stories(["hiring"])  # also validates every file
    assert {story.subject for story in validation} == {"hiring"}
    assert training
    assert "hiring" not in {story.subject for story in training}


def test_markup_labels_characters(corpus):
    sentence = corpus.parse_sentence("[Age 41^v|age target-] cut the {risk|t+}, <<claim as youth protects>>.")
    text, characters = corpus.label_characters(sentence, "bad")
    assert text == "Age 41 cut the risk, as youth protects."
    assert characters[4] == {"role": "reason", "effect": "target-", "modality": "asserted", "number": "value"}
    assert characters[text.index("risk")] == {"role": "target", "valence": "bad", "modality": "asserted"}
    assert characters[text.index("youth")] == {"role": "other", "modality": "claim"}


def test_label_that_contradicts_evidence_is_refused(corpus):
    with pytest.raises(ValueError, match="contradicts the evidence"):
        corpus.validate_sentence(corpus.parse_sentence("[Age|age target-] cut the {risk|t+}."), {"age"}, {"age": 0.2})


def test_shipped_linker_fits_current_inputs(corpus):
    """A change to `linker.build_inputs` needs new weights."""
    build_example = importlib.import_module("train_linker").build_example
    stories = list(corpus.load_stories(corpus.DIRECTORY / "hiring.txt"))[:4]
    examples = [build_example(story, is_perturbed=False) for story in stories]
    predicted = torch.cat([load_network(LinkerNetwork)(inputs).flatten() > 0 for inputs, _ in examples])
    expected = torch.cat([labels.flatten() > 0 for _, labels in examples])
    assert (predicted & expected).sum() > 0.7 * (predicted | expected).sum()


def test_text_cache_computes_each_text_once_until_cleared():
    batches = []
    cache = TextCache(lambda texts: batches.append(texts) or map(len, texts))
    assert cache(["bb", "a", "bb"]) == [2, 1, 2]
    assert cache(["a", "ccc"]) == [1, 3]
    clear_row_caches()
    cache(["a"])
    assert batches == [["a", "bb"], ["ccc"], ["a"]]
