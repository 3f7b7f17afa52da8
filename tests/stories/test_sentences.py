import pytest

from plainwhy.stories.sentences import split_sentences


@pytest.mark.parametrize(
    ("expected", "free_prose"),
    [
        (["The rate is 3.5%.", "It counted against you!", "Why?"], False),
        (["The delay is 40 ms.", "It raised the risk."], False),
        (['The status is "new."', "It mattered."], False),
        (["Debts, e.g. Visa, were high vs. Income.", "Dr. Example decided at 3 a.m. on Monday."], True),
    ],
)
def test_split_sentences(expected, free_prose):
    assert split_sentences(" ".join(expected), free_prose=free_prose) == expected


def test_markdown_headings_and_list_items_are_sentences():
    assert split_sentences("# Reasons\n- low income\n1. Long loan", free_prose=True) == [
        "# Reasons",
        "- low income",
        "1. Long loan",
    ]
