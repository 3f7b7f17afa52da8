"""Build an explanation from evidence and sentences, and convert it to the checker's input."""

from plainwhy.caching import cache_by_identity
from plainwhy.data.schema import Feature, Schema
from plainwhy.evidence.types import Evidence, is_mismatch
from plainwhy.stories.checker.types import CheckInput
from plainwhy.stories.checker.verifier import select_by_sign
from plainwhy.stories.explanation import Explanation, Sentence, StoryType
from plainwhy.stories.margins import get_side
from plainwhy.stories.settings import StorySettings

MAX_REASON_CODES = 4


def build_explanation(
    evidence: Evidence,
    sentences: list[Sentence],
    vocabulary: Schema,
    *,
    story_type: StoryType,
    settings: StorySettings,
    writer: str,
) -> Explanation:
    return Explanation(
        **vars(evidence),
        story=" ".join(sentence.text for sentence in sentences),
        writer=writer if any(sentence.source == "llm" for sentence in sentences) else "template",
        story_type=story_type,
        audience=settings.audience,
        language=settings.language,
        sentences=sentences,
        assumptions=[sentence.text for sentence in sentences if sentence.role == "assumption"],
        reason_codes=_list_reason_codes(evidence, vocabulary),
        # Free prose may mention any feature or level, so it needs the whole vocabulary.
        vocabulary=_extract_vocabulary(evidence, sentences, vocabulary) if story_type == "claims" else vocabulary,
    )


def to_check_input(explanation: Explanation) -> CheckInput:
    return CheckInput.model_validate(vars(explanation))


def _list_reason_codes(evidence: Evidence, schema: Schema) -> list[str]:
    if not any(feature.reason_code for feature in schema.features.values()) or is_mismatch(evidence.recorded):
        return []
    reasons = select_by_sign(evidence.contributions, get_side(evidence))
    # Skipping a feature without a code would promote a smaller reason, so its name is the code.
    codes = dict.fromkeys(schema.features[item.feature].reason_code or item.feature for item in reasons)
    return list(codes)[:MAX_REASON_CODES]


def _extract_vocabulary(evidence: Evidence, sentences: list[Sentence], schema: Schema) -> Schema:
    """Return the subset of `schema` that `sentences` use."""
    values = {item.feature: [item.value] for item in evidence.contributions}
    for counterfactual in evidence.counterfactuals[:1]:
        for name, value in counterfactual.feature_changes.items():
            values[name].append(value)
    features = {}
    for name in dict.fromkeys(name for sentence in sentences for name in sentence.features):
        feature = schema.features[name]
        indices = tuple(index for index, level in enumerate(feature.levels) if level.value in values[name])
        features[name] = _copy_with_levels(feature, indices)  # one copy, so that its grammar is compiled once
    return Schema(voice=schema.voice, features=features)


@cache_by_identity(maxsize=4096)
def _copy_with_levels(feature: Feature, indices: tuple[int, ...]) -> Feature:
    return feature.model_copy(
        update={"levels": tuple(feature.levels[index] for index in indices) or feature.levels[:1]}
    )
