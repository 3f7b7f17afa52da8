"""Select the story of a letter: the recorded one if it is still valid, or else a new one from the evidence."""

from dataclasses import dataclass
from typing import TypeVar, get_args

from plainwhy.audit.letters.types import Language
from plainwhy.data.formatting import find_level
from plainwhy.data.schema import Feature, Level, Schema, VerdictWording
from plainwhy.evidence.types import Evidence, is_mismatch
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.checker.strict_reader import parse_strict
from plainwhy.stories.checker.verifier import verify_reading
from plainwhy.stories.composer import StoryComposer
from plainwhy.stories.explanation import Explanation, Finding
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.phrase_types import PhraseForm
from plainwhy.stories.settings import StorySettings
from plainwhy.stories.vocabulary import LabelMarker, build_vocabulary

PhraseOwner = TypeVar("PhraseOwner", Feature, Level, VerdictWording)


@dataclass(frozen=True)
class LetterStory:
    text: str
    mentioned: frozenset[str]  # the features that it gives as reasons
    findings: list[Finding]


def find_recorded_story(
    explanation: Explanation, schema: Schema, mark_untranslated: LabelMarker = str
) -> LetterStory | None:
    """Return the recorded story without its assumptions, if it addresses the person and is valid for `schema`."""
    if explanation.audience != "person" or explanation.story_type != "claims" or explanation.vocabulary is None:
        return None
    text = explanation.story
    for assumption in explanation.assumptions:
        text = text.replace(f" {assumption}", "")
    # The recorded vocabulary could have been altered along with the story, so the schema's words take precedence.
    features = {name: item for name, item in schema.features.items() if name in explanation.vocabulary.features}
    schema = schema.model_copy(update={"features": features})
    if explanation.language == SOURCE_LANGUAGE:
        schema = _add_recorded_phrases(schema, explanation.vocabulary)
    vocabulary = build_vocabulary(schema, explanation.language, mark_untranslated)
    story = verify_story(explanation.model_copy(update={"story": text, "assumptions": [], "vocabulary": vocabulary}))
    return None if story.findings else story


def compose_template_explanation(
    record: Evidence, schema: Schema, language: Language = SOURCE_LANGUAGE, mark_untranslated: LabelMarker = str
) -> Explanation:
    evidence = Evidence(**{name: getattr(record, name) for name in Evidence.model_fields})
    composer = StoryComposer(schema, StorySettings(language=language), mark_untranslated=mark_untranslated)
    return composer.compose_story(composer.plan_story(evidence))


def verify_story(explanation: Explanation) -> LetterStory:
    case = to_check_input(explanation)
    reading = parse_strict(case)
    findings = verify_reading(case, reading).findings
    # The strict reader allows a story without its counterfactual, but a letter must include it.
    needs_counterfactual = (case.counterfactuals or case.searched) and not is_mismatch(case.recorded)
    if needs_counterfactual and not (reading.counterfactual or reading.found_no_counterfactual):
        findings.append(Finding(kind="counterfactual", detail="The story leaves out the what-if."))
    return LetterStory(case.story, frozenset(statement.feature for statement in reading.statements), findings)


def _add_recorded_phrases(schema: Schema, recorded: Schema) -> Schema:
    """Return `schema` with the phrases of an LLM or a reviewer, which only the recorded vocabulary holds."""
    features = {name: _merge_feature(feature, recorded.features[name]) for name, feature in schema.features.items()}
    verdicts = dict(schema.voice.verdicts)
    for name, verdict in schema.voice.verdicts.items():
        other = recorded.voice.verdicts.get(name)
        if other and other.welcome == verdict.welcome and verdict.label in ("", other.label):
            verdicts[name] = _fill_phrases(verdict, other)
    return Schema(voice=schema.voice.model_copy(update={"verdicts": verdicts}), features=features)


def _merge_feature(feature: Feature, recorded: Feature) -> Feature:
    if (feature.description, feature.unit) != (recorded.description, recorded.unit):
        return feature
    levels = []
    for level in feature.levels:
        other = find_level(recorded, level.value)
        # The vocabulary labels an unlabeled boolean "yes" or "no".
        is_same_label = other and (other.label == level.label or (isinstance(level.value, bool) and not level.label))
        levels.append(_fill_phrases(level, other) if other and is_same_label else level)
    return _fill_phrases(feature, recorded).model_copy(update={"levels": tuple(levels)})


def _fill_phrases(owner: PhraseOwner, recorded: PhraseOwner) -> PhraseOwner:
    empty_forms = (form for form in get_args(PhraseForm) if vars(owner).get(form) == "")
    return owner.model_copy(update={form: getattr(recorded, form) for form in empty_forms})
