import pytest

from plainwhy.stories.readability import TextCounts, compute_flesch_kincaid, count_syllables, count_text


def test_grade_matches_flesch_kincaid_formula():
    text = "Your loan application was declined. The main reason is your overdrawn account."
    assert count_text(text) == TextCounts(sentences=2, words=12, syllables=20)
    assert compute_flesch_kincaid(text) == pytest.approx(0.39 * 6 + 11.8 * 20 / 12 - 15.59)


@pytest.mark.parametrize(
    ("word", "expected_count"),
    [
        ("declined.", 2),
        ("business", 2),
        ("area", 3),
        ("Wouldn’t", 2),
        ("debt-to-income", 4),
        ("mean_radius", 4),
        ("unoverdrawable", 6),
        ("—", 0),
    ],
)
def test_syllable_count_matches_pronunciation(word, expected_count):
    assert count_syllables(word) == expected_count


@pytest.mark.parametrize(
    ("numeral", "words"),
    [
        ("0", "zero"),
        ("11", "eleven"),
        ("48-month", "forty-eight-month"),
        ("77%", "seventy-seven-percent"),
        ("0.07", "zero-point-zero-seven"),
        ("$2,317.", "two-thousand-three-hundred-seventeen-dollars"),
        ("1000005", "one-million-five"),
        ("007", "zero-zero-seven"),
    ],
)
def test_numeral_syllables_match_spelled_out_form(numeral, words):
    assert count_syllables(numeral) == count_syllables(words)


def test_decimal_point_and_abbreviation_do_not_end_sentence():
    assert count_text("Your debt ratio is 0.4 and that is high.").sentences == 1
    assert count_text("You work at St.\N{NO-BREAK SPACE}Mary in the town.").sentences == 1
    assert count_text("Mr. Lee has some debts, e.g. loans for a car.").sentences == 1


def test_sentence_can_start_with_numeral_after_quote():
    assert count_text('The model said "no." 48 months is too long.').sentences == 2


@pytest.mark.parametrize("text", ["", "  ", "..."])
def test_text_without_words_has_grade_zero(text):
    assert compute_flesch_kincaid(text) == 0


def test_long_digit_sequence_is_counted_per_digit():
    assert count_syllables("1" * 5000) == 5000
