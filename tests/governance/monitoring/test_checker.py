"""Plant errors in the sentences and bugs in their writer. The checker must reject each."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from plainwhy.governance.monitoring import writer
from plainwhy.governance.monitoring.alerts import UNVERIFIED_MESSAGE, list_statements
from plainwhy.governance.monitoring.checker import AlertChecker
from tests.governance.monitoring.factories import VOCABULARY, build_batch, drop_debt, find_alerts, generate_rows

SWAPS = [
    ("rose", "fell"), ("up from", "down from"), ("larger", "smaller"), ("a rise", "a fall"), ("declined", "approved"),
    ("debt ratio", "region"), ("“income”", "“region”"), ("is missing", "has a rare value"), ("west", "north"),
    ("is above", "is below"), ("average contribution", "spread of the contribution"), ("$", "£"),
    ("log-odds", "in probability"), (" of rows with a value", " of rows"), ("aaaa", "dddd"),
    ("its values changed too", "no change in the inputs was detected"),
    ("about all of it", "about 1 of the 9 points"), (" points come", " points, partly offset elsewhere, come"),
    ("the new threshold", "the new model's average score"),
]  # fmt: skip


@pytest.fixture(scope="module")
def all_findings():
    rows, baseline = generate_rows(1), build_batch(generate_rows(0))
    batches = [
        build_batch(drop_debt(rows)),
        build_batch(drop_debt(rows, 0.2).assign(income=rows.income * 0.6)),
        build_batch(drop_debt(rows, 0.7).assign(income=rows.income * 1.8)),
        build_batch(rows.assign(income=rows.income * 12)),
        build_batch(rows.assign(debt=rows.debt + 6, region=rows.region.replace("east", "west"))),
        build_batch(rows, threshold=0.3),
        build_batch(rows, income_weight=1, model_sha256="c" * 64),
        replace(build_batch(rows), set_aside_counts=Counter({None: 100})),
    ]
    pairs = [(baseline, batch) for batch in batches]
    pairs.append((build_batch(generate_rows(0), units="target"), build_batch(drop_debt(rows), units="target")))
    return [find_alerts(*pair)[0] for pair in pairs]


@pytest.fixture(scope="module")
def cases(all_findings):
    return [
        (AlertChecker(item, VOCABULARY), statement)
        for item in all_findings
        for statement in list_statements(item, VOCABULARY)
    ]


def test_true_sentences_pass_only_for_their_own_feature(cases):
    assert {statement.topic for _, statement in cases} == {"setup", "decision", "input", "contribution", "top_reason"}
    for checker, statement in cases:
        assert checker.check_sentence(statement.message, statement.feature)
        assert not checker.check_sentence(statement.message, "income" if statement.feature == "debt" else "debt")


@pytest.mark.parametrize(("old", "new"), SWAPS)
def test_swapped_words_fail(cases, old, new):
    matching = [(checker, item) for checker, item in cases if old in item.message]
    assert matching
    for checker, item in matching:
        assert not checker.check_sentence(item.message.replace(old, new, 1), item.feature), item.message


def test_each_altered_figure_fails(cases):
    def alter_figure(match):
        figure = float(match[0].replace(",", "")) * 1.1 + 2
        return f"{match.string[: match.start()]}{figure:g}{match.string[match.end() :]}"

    altered = [
        (checker, item.feature, alter_figure(match))
        for checker, item in cases
        for match in re.finditer(r"\d+(,\d+)*(\.\d+)?", item.message)
    ]
    assert len(altered) > 50
    assert [text for checker, feature, text in altered if checker.check_sentence(text, feature)] == []


@pytest.mark.parametrize(
    ("name", "plant_bug"),
    [
        ("format_shares", lambda original: lambda change: original(change)[::-1]),
        ("format_amounts", lambda original: lambda change, unit: original(change, unit)[::-1]),
        ("format_number", lambda original: lambda number, *args, **kwargs: original(10 * number, *args, **kwargs)),
        ("quote_text", lambda original: lambda text: original(str(text)[:-1])),
        ("_get_verb", lambda original: lambda change: "fell"),
    ],
)
def test_writer_bug_withholds_every_sentence_that_it_alters(all_findings, cases, monkeypatch, name, plant_bug):
    monkeypatch.setattr(writer, name, plant_bug(getattr(writer, name)))
    messages = {statement.message for item in all_findings for statement in list_statements(item, VOCABULARY)}
    assert messages - {statement.message for _, statement in cases} == {UNVERIFIED_MESSAGE}


@pytest.mark.parametrize("name", ["a “b”; c, which is 5% of rows", "line\nbreak\x1b", "x" * 300, "<b>{text:a}</b>"])
def test_unusual_names_pass(all_findings, name):
    vocabulary = replace(VOCABULARY, names={"debt": name}, class_labels={"bad": name})
    assert UNVERIFIED_MESSAGE not in [item.message for item in list_statements(all_findings[0], vocabulary)]
