"""The reader for whole stories. The strict reader verifies the planned story, which the sentences must reword."""

from itertools import combinations

from plainwhy.stories.checker.paraphrases import ClaimMatcher, matches_claims
from plainwhy.stories.checker.strict_reader import parse_strict
from plainwhy.stories.checker.types import CheckInput, ParsedStory
from plainwhy.stories.explanation import Finding
from plainwhy.stories.sentences import split_sentences


def parse_planned_story(case: CheckInput) -> tuple[ParsedStory, list[ClaimMatcher]]:
    """Return the strict reading of `case.planned_story`, and a matcher for each of its sentences."""
    reading = parse_strict(case.model_copy(update={"story": case.planned_story}))
    return reading, [ClaimMatcher(sentence, case) for sentence in reading.sentences]


def parse_whole(case: CheckInput) -> ParsedStory:
    """Align the story's sentences with the planned ones by their text alone. Stored tags are not read."""
    planned, claims = parse_planned_story(case)
    reading, stated_claims, next_index = ParsedStory(findings=planned.findings, ordered=True), [], 0
    for sentence in split_sentences(case.story):
        spans = combinations(range(next_index, len(claims) + 1), 2)
        if span := next(((start, end) for start, end in spans if matches_claims(sentence, claims[start:end])), None):
            stated_claims += claims[span[0] : span[1]]
            next_index = span[1]
        else:
            detail = "It does not state the next claim of the plan, or it states more."
            reading.findings.append(Finding(kind="invented", quote=sentence, detail=detail))
    for claim in claims:
        if claim not in stated_claims:
            feature = next((statement.feature for statement in claim.sentence.statements), None)
            detail = f"No sentence states this: {claim.sentence.text}"
            reading.findings.append(Finding(kind="omitted", feature=feature, detail=detail))
            continue
        reading.statements += claim.sentence.statements
        if claim.tag == "I":
            reading.counterfactual = planned.counterfactual
            reading.found_no_counterfactual = planned.found_no_counterfactual
    return reading
