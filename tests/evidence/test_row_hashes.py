import numpy as np
import pandas as pd

from plainwhy.evidence.attributions.masker import compute_row_seeds, draw_random_words
from plainwhy.evidence.row_hashes import hash_rows


def test_row_hash_is_independent_of_batch_and_dtype():
    typed_frame = pd.DataFrame({"count": [0, 2, 3], "gap": [np.nan, -0.0, 1.5], "word": ["a", None, "b"]})
    object_frame = pd.DataFrame({"count": [2.0, 0.0], "gap": [0, None], "word": [np.nan, "a"]}, dtype=object)
    assert hash_rows(object_frame).tolist() == hash_rows(typed_frame)[[1, 0]].tolist()


def test_distinct_rows_have_distinct_hashes():
    cells = [0, 1, 2, "1", "", "nan", None]
    frame = pd.DataFrame([(a, b, c) for a in cells for b in cells for c in cells], dtype=object)
    assert len(set(hash_rows(frame))) == len(frame)


def test_random_draws_are_uniform_and_uncorrelated_across_rows_and_seeds():
    frame = pd.DataFrame({"x": np.arange(5000)})
    samples = np.hstack([draw_random_words(compute_row_seeds(frame, seed), 4) for seed in (0, 1)]) / 2**64
    assert len(np.unique(samples)) == samples.size
    assert np.abs(np.histogram(samples, 4, (0, 1))[0] / samples.size - 0.25).max() < 0.01
    assert np.abs(np.corrcoef(samples.T.astype(float)) - np.eye(8)).max() < 0.05
