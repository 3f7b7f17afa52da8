"""Draft only the facts that the study's sampled stories state, instead of a whole phrasebook."""

from collections.abc import Collection, Iterable

from plainwhy.data.schema import Feature, Schema
from plainwhy.evidence.types import Evidence
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrasebook import Phrasebook, build_phrasebook
from plainwhy.stories.plan import plan_story
from plainwhy.stories.renderer import get_fact_key
from plainwhy.stories.settings import StoryLength

_PLACEHOLDER = "-"  # the drafter skips a phrase that the schema already has


def list_stated_keys(evidence: Evidence, schema: Schema, length: StoryLength) -> list[PhraseKey]:
    """Return the keys of the facts in the story of `evidence`."""
    claims = plan_story(evidence, schema, length).claims
    return [get_fact_key(item.feature, schema.features[item.feature], item.value) for item in claims]


def select_keys(key_lists: Iterable[list[PhraseKey]], max_count: int | None) -> set[PhraseKey]:
    """Return the keys of as many whole stories as fit in `max_count`, taken in order."""
    selected: set[PhraseKey] = set()
    for keys in key_lists:
        if max_count is None or len(selected.union(keys)) <= max_count:
            selected.update(keys)
    return selected


def remove_fact_wording(schema: Schema) -> Schema:
    """Return a benchmark's schema without its author's facts, which would leave the LLM nothing to draft."""
    features = {
        name: feature.model_copy(
            update=dict.fromkeys(("says", "zero", "one"), "")
            | {"described": True, "levels": tuple(level.model_copy(update={"says": ""}) for level in feature.levels)}
        )
        for name, feature in schema.features.items()
    }
    return schema.model_copy(update={"features": features})


def draft_facts(schema: Schema, keys: Collection[PhraseKey], client: LLMClient, prompts: PromptLibrary) -> Phrasebook:
    """Ask the LLM only for `keys`, or for their features if it may see no row."""

    def close_other_phrases(name: str, feature: Feature) -> Feature:
        open_levels = {key.level for key in keys if key.feature == name and key.form == "says"}
        if open_levels and not client.may_send_rows:  # the choice of levels would reveal the sampled rows
            open_levels = {None, *(level.value for level in feature.levels)}
        levels = tuple(
            level if level.value in open_levels else level.model_copy(update={"says": _PLACEHOLDER})
            for level in feature.levels
        )
        # A stated number keeps its comparatives open, since they are part of the writer's job.
        forms = () if None in open_levels or feature.kind != "number" else ("says", "high", "low")
        return feature.model_copy(update=dict.fromkeys(forms, _PLACEHOLDER) | {"levels": levels})

    features = {name: close_other_phrases(name, feature) for name, feature in schema.features.items()}
    verdicts = {name: item.model_copy(update={"says": _PLACEHOLDER}) for name, item in schema.voice.verdicts.items()}
    voice = schema.voice.model_copy(update={"verdicts": verdicts})
    return build_phrasebook(schema.model_copy(update={"features": features, "voice": voice}), client, prompts)
