"""Combine a story's statements about each feature into one direction."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Literal

from plainwhy.evidence.types import Contribution
from plainwhy.stories.checker.prose.classes import ClassResolver
from plainwhy.stories.checker.prose.labels import FRAMES
from plainwhy.stories.checker.prose.sentence import Mention, Sentence
from plainwhy.stories.checker.prose.tagger import Span
from plainwhy.stories.checker.prose.text import compile_pattern, is_heading, is_list_item, is_summary
from plainwhy.stories.checker.types import ParsedStory, Statement
from plainwhy.stories.checker.verifier import get_sign
from plainwhy.stories.explanation import Finding

# A direction is judged if the feature's votes add up to this, or if one vote alone reaches the second threshold.
MIN_TOTAL = 0.25
_MIN_SINGLE_VOTE = 0.9
# plainwhy's own stories are gated for release, where a false pass costs more than a false finding.
_MIN_SINGLE_VOTE_AT_GATE = 0.5
_LINK_EXPONENT = 2  # a wrong link gives a random sign, so a doubtful one is discounted steeply
_FRAME_WEIGHTS = {"target": 1, "score": 1, "polar": 0.85, "benefit": 1, "decision": 0.7, "previous": 0.7}
_MODALITY_WEIGHTS = {"asserted": 1, "claim": 0.35, "guess": 0.15, "hypothetical": 0}
_REPETITION_WEIGHT = 0.5
_ESTIMATE_WEIGHT = 1.5
_RISK_CUE_WEIGHT = 2
_MOVES_PRONOUN = compile_pattern(r" \w+ it\b")  # "cut it" refers to the last target


@dataclass(frozen=True)
class Vote:
    sentence: Sentence
    mention: Mention
    score: float  # from -1 (away from the outcome) to 1 (towards it)


def compute_directed_share(effects: dict[str, float]) -> float:
    return sum(effects[frame + sign] for frame in FRAMES for sign in "+-")


def infer_favorable_side(sentences: list[Sentence], classes: ClassResolver) -> int:
    """Return the side that the story treats as good news. The contributions' signs play no part.

    An outcome's name can mislead, as "a claim" does. Under the right side, a story's statements agree with each other.
    """
    estimate, agreement = classes.favorable_side, 0.0
    if classes.is_favorable_side_known:
        return estimate
    for side in (1, -1):
        trial, totals = copy(classes), defaultdict[str, float](float)
        trial.favorable_side = side
        for vote in collect_votes(sentences, trial):
            totals[vote.mention.item.feature] += vote.score
        agreement += side * sum(map(abs, totals.values()))
    total = _ESTIMATE_WEIGHT * estimate + agreement - _RISK_CUE_WEIGHT * classes.count_risk_cues()
    return 0 if abs(total) < MIN_TOTAL else 1 if total > 0 else -1


def collect_votes(sentences: list[Sentence], classes: ClassResolver) -> list[Vote]:
    votes: list[Vote] = []
    target_side, previous_side, heading_score = 1, 0, 0.0
    for sentence in sentences:
        targets = sentence.tags.find_roles("target")
        for mention in sentence.mentions:
            score = _score_effects(sentence, mention, classes, target_side, previous_side)
            if is_list_item(sentence.quote) and abs(score) < MIN_TOTAL:
                score += heading_score
            score *= mention.confidence**_LINK_EXPONENT * _MODALITY_WEIGHTS[sentence.get_modality(mention)]
            votes.append(Vote(sentence, mention, score))
            effects = sentence.get_effects(mention)
            if abs(score) >= MIN_TOTAL and effects["previous+"] + effects["previous-"] < 0.5:
                previous_side = 1 if score > 0 else -1  # but every item of "A and B did the opposite" has one side
        if votes and abs(votes[-1].score) >= MIN_TOTAL:
            previous_side = 1 if votes[-1].score > 0 else -1
        if is_heading(sentence.quote):
            heading = Span("summary", 0, len(sentence.text))
            score = 0 if sentence.mentions else _score_effects(sentence, heading, classes, target_side, 0)
            heading_score = 0 if abs(score) < MIN_TOTAL else 0.8 if score > 0 else -0.8
        asserted = [target for target in targets if sentence.get_modality(target) == "asserted"]
        target_side = next(
            (side for span in asserted if (side := classes.resolve_span(sentence.tags, span))), target_side
        )
    return votes


def _score_effects(
    sentence: Sentence, subject: Mention | Span, classes: ClassResolver, target_side: int, previous_side: int
) -> float:
    """Return the expected sign of the effect of `subject`. `target_side` applies if the sentence names no target."""
    modality = sentence.get_modality(subject)
    verdicts = [span for span in sentence.tags.find_roles("verdict") if span.start >= subject.end]
    targets = sentence.tags.find_roles("target") or verdicts
    targets = [span for span in targets if sentence.get_modality(span) == modality] or targets
    if target := _select_target(sentence, subject, targets):
        target_side = classes.resolve_span(sentence.tags, target) or 1
    is_adjacent = target and subject.end <= target.start and "," not in sentence.text[subject.end : target.start]
    sides = {
        "target": target_side,
        "score": target_side if is_adjacent or _MOVES_PRONOUN.match(sentence.text, subject.end) else 1,
        "polar": classes.positive_side,
        "benefit": classes.favorable_side,
        "decision": classes.decision,
        "previous": previous_side,
    }
    effects = sentence.get_effects(subject)
    score = sum(
        (effects[f"{frame}+"] - effects[f"{frame}-"]) * sides[frame] * _FRAME_WEIGHTS[frame] for frame in FRAMES
    )
    # A subject that a target follows directly is unlikely to be merely described, so that share is discounted.
    return score / max(0.3, 1 - effects["described"]) if is_adjacent else score


def _select_target(sentence: Sentence, subject: Mention | Span, targets: list[Span]) -> Span | None:
    """Return the first target after `subject`, or else the last one before it."""
    return next((span for span in targets if span.start >= subject.end), targets[-1] if targets else None)


def judge_directions(votes: list[Vote], classes: ClassResolver, reading: ParsedStory, exempt_names: set[str]) -> None:
    """Add each feature's statements to `reading`. Features in `exempt_names` need no direction."""
    is_gated = classes.case.story_type is not None
    by_feature = defaultdict(list)
    for vote in votes:
        by_feature[vote.mention.item.feature].append(vote)
    for name, feature_votes in by_feature.items():
        total = 0.0
        for vote in feature_votes:  # summaries restate loosely, so the first plain statement counts most
            total += vote.score * (_REPETITION_WEIGHT if abs(total) >= MIN_TOTAL else 1)
        strongest = max(feature_votes, key=lambda vote: vote.score * total)
        for vote in feature_votes:
            is_judged = _is_decisive(vote, is_gated=is_gated) or (vote is strongest and abs(total) >= MIN_TOTAL)
            if is_judged or vote.sentence.get_modality(vote.mention) != "guess":
                sign: Literal[-1, 1] | None = (1 if vote.score > 0 else -1) if is_judged else None
                reading.statements.append(Statement(name, vote.sentence.quote, sign=sign))
        if abs(total) < MIN_TOTAL and name not in exempt_names:
            reading.findings += _check_undirected(feature_votes, total, classes)


def _is_decisive(vote: Vote, *, is_gated: bool) -> bool:
    """Return whether `vote` is judged on its own, whatever the feature's other votes say."""
    if is_gated:
        return abs(vote.score) >= _MIN_SINGLE_VOTE_AT_GATE
    is_only_feature = all(other.item is vote.mention.item for other in vote.sentence.mentions)
    is_plain = vote.mention.kind == "named" and (is_only_feature or not is_summary(vote.sentence.text))
    return is_plain and abs(vote.score) >= _MIN_SINGLE_VOTE


def _check_undirected(votes: list[Vote], total: float, classes: ClassResolver) -> Iterator[Finding]:
    """Report a feature that is given as a reason without a readable direction."""
    item: Contribution = votes[0].mention.item
    asserted = [vote for vote in votes if vote.sentence.get_modality(vote.mention) == "asserted"]
    effects = [vote.sentence.get_effects(vote.mention) for vote in asserted]
    if any(effect["negligible"] + effect["absent"] > 0.5 for effect in effects):
        return
    if classes.case.story_type is None:
        # Another tool's story may describe a feature. A reason without a direction is read as supporting the decision.
        asserted = [
            vote
            for vote, effect in zip(asserted, effects, strict=True)
            if vote.mention.kind == "named" and vote.mention.confidence * (1 - effect["described"]) > 0.7
        ]
        if get_sign(item) * (total + 0.15 * classes.decision) > 0:
            return
    if asserted:
        detail = "The story says that it mattered, but not which way."
        yield Finding(kind="unclear", feature=item.feature, quote=asserted[0].sentence.quote, detail=detail)
