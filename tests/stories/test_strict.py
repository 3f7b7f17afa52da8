from collections import Counter
from random import Random

import pytest

import plainwhy
from plainwhy.data.schema import Feature, Schema
from plainwhy.stories.checker.strict_reader import parse_strict
from plainwhy.stories.checker.verifier import list_findings
from plainwhy.stories.explanation_builder import to_check_input
from tests.credit import SCHEMA
from tests.stories.corruptions import CORRUPTIONS, generate_corruptions
from tests.stories.factories import DECLINED, build_contribution, build_evidence, generate_story

VALID_EXPLANATION = generate_story(DECLINED)
MAIN_REASON, MAIN_CONTEXT, SECOND_REASON, MINOR_REASON = (item.text for item in VALID_EXPLANATION.sentences[1:5])
# As commit c6153d1 worded the same evidence.
STORED_STORY = (
    "Your loan application was declined. The main reason is that your checking account is overdrawn, as about "
    "half of applicants in that position had trouble repaying, against three in ten overall. Your loan term is 48 "
    "months, which also counted against you, as that is longer than nine in ten of the loans we see. A smaller "
    "reason is that your savings are under 100 DM. On the other side, you have repaid all your loans at this bank "
    "on time, which helped you. With a term of 24 months and nothing else changed, the model would have approved "
    "it. In short, the overdraft and your loan term outweighed your credit history."
)


def check_with_replacement(old, new, story=VALID_EXPLANATION.story):
    assert old in story
    (verdict,) = plainwhy.check([VALID_EXPLANATION.model_copy(update={"story": story.replace(old, new)})])
    return {(finding.kind, finding.feature) for finding in verdict.findings}


def test_valid_story_has_full_agreement():
    (verdict,) = plainwhy.check([VALID_EXPLANATION])
    assert verdict.model_dump() == {"ok": True, "findings": [], "agreement": {"rank": 1, "sign": 1, "value": 1}}


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("was declined.", "was declined, though it was close.", ("outcome", None)),
        ("was declined", "was approved", ("outcome", None)),
        ("about half of", "about seven out of ten", ("value", "checking_account")),
        ("had trouble repaying", "repaid as agreed", ("value", "checking_account")),
        ("48 months", "about 48 months", ("value", "duration")),
        ("48 months", "48 DM", ("value", "duration")),
        ("unusually long", "unusually short", ("value", "duration")),
        ("helped you a little", "counted a little against you", ("direction", "credit_history")),
        (f"{MAIN_CONTEXT} {SECOND_REASON}", f"{SECOND_REASON} {MAIN_CONTEXT}", ("value", "duration")),
        (f"{SECOND_REASON} {MINOR_REASON}", f"{MINOR_REASON} {SECOND_REASON}", ("rank", "duration")),
        (f"{MAIN_REASON} {MAIN_CONTEXT} ", "", ("omitted", "checking_account")),
        (MAIN_CONTEXT, "The model tends to favour a lower figure.", ("direction", "checking_account")),
        (
            f"{SECOND_REASON} {MINOR_REASON}",
            "Two more things counted against you, about equally: your loan term is 48 months, "
            "and your savings are under 100 DM.",
            ("rank", "savings"),
        ),
        (MINOR_REASON, f"{MINOR_REASON} This is a red flag for lenders.", ("invented", None)),
        ("a term of 24 months", "your loan term raised to 24 months", ("counterfactual", None)),
    ],
)
def test_false_story_is_rejected(old, new, finding):
    assert finding in check_with_replacement(old, new)


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("also counted against you", "also helped you", ("direction", "duration")),
        ("which helped you", "which counted against you", ("direction", "credit_history")),
        ("which helped you", "which never helped you", ("invented", None)),
        ("Your loan term", "Their loan term", ("value", "duration")),
        ("48 months", "36 months", ("value", "duration")),
        ("under 100 DM", "over 100 DM", ("value", "savings")),
        ("nine in ten", "seven in ten", ("value", "duration")),
        ("also counted", "also slightly counted", ("rank", "duration")),
        ("A smaller reason", "The main reason", ("rank", "savings")),
        ("100 DM.", "100 DM. Another reason is that your income is low.", ("invented", None)),
        ("under 100 DM.", "under 100 DM, as you spend too much.", ("value", "savings")),
        ("was declined", "was approved", ("outcome", None)),
        ("24 months", "30 months", ("counterfactual", None)),
        ("24 months", "24 months or less", ("counterfactual", None)),
        (
            "the overdraft and your loan term outweighed your credit history",
            "your credit history outweighed the overdraft",
            ("direction", None),
        ),
        (
            "100 DM.",
            "100 DM. One possible explanation, which the evidence does not show: you gamble.",
            ("invented", None),
        ),
    ],
)
def test_false_stored_story_is_rejected(old, new, finding):
    assert finding in check_with_replacement(old, new, STORED_STORY)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("is that your checking account is overdrawn, as", "is your checking account, which is overdrawn:"),
        (
            "Your loan term is 48 months, which also counted against you, as that",
            "Your loan term of 48 months also hurt your case, because it",
        ),
        ("On the other side,", "However,"),
    ],
)
def test_stored_story_passes_with_paraphrase(old, new):
    assert check_with_replacement(old, new, STORED_STORY) == set()


def test_negated_contribution_produces_direction_finding():
    negated_contributions = [
        item.model_copy(update={"contribution": -item.contribution}) if item.feature == "savings" else item
        for item in VALID_EXPLANATION.contributions
    ]
    (verdict,) = plainwhy.check([VALID_EXPLANATION.model_copy(update={"contributions": negated_contributions})])
    assert ("direction", "savings") in {(finding.kind, finding.feature) for finding in verdict.findings}


def test_released_stories_pass(credit_stories):
    assert len(credit_stories) == 120
    assert all(verdict.ok for verdict in plainwhy.check(credit_stories))


def test_seeded_corruptions_are_detected(credit_stories):
    names, records = zip(*generate_corruptions(credit_stories, SCHEMA, Random(0), 2000), strict=True)
    undetected_counts = Counter(
        name for name, verdict in zip(names, plainwhy.check(records), strict=True) if verdict.ok
    )
    assert len(set(names)) == len(CORRUPTIONS)
    assert undetected_counts.total() <= 10, undetected_counts


@pytest.mark.parametrize(("old", "new"), [("5 March", "5 weeks before March"), ("“rent”", "“r…”")])
def test_altered_date_or_shortened_text_is_rejected(old, new):
    schema = Schema(features={name: Feature(kind="text", description=name) for name in ("start", "home")})
    explanation = generate_story(
        build_evidence([build_contribution("start", "2020-03-05", 0.2), build_contribution("home", "rent", 0.15)]),
        schema,
    )
    assert not plainwhy.check([explanation.model_copy(update={"story": explanation.story.replace(old, new)})])[0].ok


@pytest.mark.parametrize("change_count", [30, 500])
def test_long_ambiguous_list_is_rejected(change_count):
    changes = "your loan term raised to 5, " * change_count
    assert ("counterfactual", None) in check_with_replacement("a term of 24 months", f"{changes}a term of 24 months")


def test_cached_sentence_is_parsed_with_vocabulary_of_its_story(credit_stories):
    case = to_check_input(credit_stories[0])
    assert not list_findings(case, parse_strict(case))
    # The same sentences now refer to the features in another order.
    features = case.vocabulary.features
    rotated = dict(zip(features, [*list(features.values())[1:], next(iter(features.values()))], strict=True))
    case.vocabulary = case.vocabulary.model_copy(update={"features": rotated})
    assert list_findings(case, parse_strict(case))
