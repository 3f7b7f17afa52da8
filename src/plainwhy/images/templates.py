"""The sentences of a CFstory. Measured facts use templates; only the guess at the cause comes from an LLM."""

from collections.abc import Iterable, Iterator

from plainwhy.images.segment_map import BACKGROUND
from plainwhy.images.types import ImageEvidence
from plainwhy.stories.explanation import Sentence
from plainwhy.stories.text import join_with_and, quote_value

GUESS_PREFIX = "We can only guess why: "
_NEAR_TIE_MARGIN = 0.1  # probability difference between the top two classes
_MAX_LISTED = 3  # longer lists of segment names are summarized (alternatives: from this length)
_NEARLY_WHOLE_SHARE = 0.95  # fraction of the image area


def format_percent(probability: float) -> str:
    return "under 1%" if probability < 0.005 else "over 99%" if probability >= 0.995 else f"{probability:.0%}"


def format_segments(names: Iterable[str]) -> str:
    return join_with_and([f"the {name}" for name in names])


def quote_class(evidence: ImageEvidence, label: str) -> str:
    return quote_value(evidence.names[label])


def iter_fact_sentences(evidence: ImageEvidence) -> Iterator[Sentence]:
    opening = f"The model classed this picture as {quote_class(evidence, evidence.decision)}"
    yield Sentence(
        text=f"{opening}, with {format_percent(evidence.score)} confidence.", role="decision", source="template"
    )
    if evidence.truth:
        truth_text = " or ".join(quote_class(evidence, label) for label in evidence.truth)
        yield Sentence(text=f"It should have said {truth_text}.", role="decision", source="template")
    if not evidence.counterfactuals:
        yield _build_notice(
            f"It gave the same answer for each of the {evidence.tried} partly blurred copies that we tried, so we can "
            "name no part as the reason."
            if evidence.tried
            else "We found no separate parts in it, so there was nothing to blur and we can name no reason."
        )
        return
    primary, *alternatives = evidence.counterfactuals
    is_lower = primary.remaining < evidence.score and format_percent(primary.remaining) != format_percent(
        evidence.score
    )
    yield Sentence(
        text=f"With {format_segments(primary.segments)} blurred and nothing else changed, it says "
        f"{quote_class(evidence, primary.decision)} "
        f"instead, and its confidence in {quote_class(evidence, evidence.decision)} {'falls to' if is_lower else 'is'} "
        f"{format_percent(primary.remaining)}.",
        role="counterfactual",
        features=primary.segments,
        source="template",
    )
    if BACKGROUND in primary.segments:
        object_names = [segment.name for segment in evidence.segments if segment.name != BACKGROUND]
        objects_text = (
            format_segments(object_names) if len(object_names) <= _MAX_LISTED else "the things that we could pick out"
        )
        yield _build_notice(f"The background here is everything but {objects_text}.")
    if (share := sum(segment.share for segment in evidence.blurred_segments)) >= _NEARLY_WHOLE_SHARE:
        yield _build_notice(
            f"That blurs {format_percent(share)} of the picture, so it says little about which detail matters."
        )
    if len(primary.segments) > 1:
        yield _build_notice("Blurring any one part alone was not enough.")
    if alternatives:
        names = [alternative.segments[0] for alternative in alternatives]
        segments_text = " or ".join(f"just the {name}" for name in names)
        segments_text = segments_text if len(names) < _MAX_LISTED else f"any one of {len(names)} other parts"
        yield Sentence(
            text=f"Blurring {segments_text} changes its answer too.",
            role="counterfactual",
            features=names,
            source="template",
        )
    if primary.decision == evidence.runner_up and evidence.score - evidence.runner_up_score < _NEAR_TIE_MARGIN:
        runner_up_text = f"{quote_class(evidence, evidence.runner_up)} had {format_percent(evidence.runner_up_score)}"
        yield _build_notice(f"It was a close call to begin with, as {runner_up_text}.")


def build_guess_sentence(evidence: ImageEvidence, guess: str | None) -> Sentence:
    """Return `guess` with its prefix, or the template guess if it is None."""
    names = [segment.name for segment in evidence.blurred_segments]
    text = (
        guess
        or f"the model may link the look of {format_segments(names)} with {quote_class(evidence, evidence.decision)}."
    )
    if text.split()[0].lower() in ("the", "a", "an", "it", "its", "this", "perhaps", "maybe", "because"):
        text = text[0].lower() + text[1:]
    return Sentence(text=GUESS_PREFIX + text, role="assumption", features=names, source="llm" if guess else "template")


def _build_notice(text: str) -> Sentence:
    return Sentence(text=text, role="notice", source="template")
