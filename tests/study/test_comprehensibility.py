import pytest

from plainwhy.stories.readability import compute_readability


@pytest.mark.parametrize(
    ("text", "expected_scores"),
    [
        (
            "Your loan application was declined. The main reason is your checking account, which is overdrawn. "
            "You haven't missed a payment, and that helped.",
            (4.8435, 73.9925, 8.8224, 7.3868, 3.5, 3.4157),
        ),
        (
            "The considerable volatility of international commodity markets inevitably undermines the "
            "creditworthiness of agricultural borrowers in developing economies.",
            (29.2165, -84.1259, 15.6256, 25.8582, 19.5, 9.3066),
        ),
    ],
)
def test_readability_scores_match_textstat_0_7_13(text, expected_scores):
    assert compute_readability(text) == pytest.approx(expected_scores, abs=1e-4)


def test_text_without_words_has_no_scores():
    assert compute_readability(" ... ") is None
