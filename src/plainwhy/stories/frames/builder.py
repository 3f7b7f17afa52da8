"""List the phrases that a schema leaves open, and word those that fit a frame."""

from collections import Counter
from collections.abc import Iterator, Mapping

from plainwhy.data.column_names import has_inferred_description
from plainwhy.data.schema import Feature, Level, Schema
from plainwhy.stories.frames.entries import get_entry
from plainwhy.stories.frames.wordings import list_wordings
from plainwhy.stories.phrase_types import PhraseForm, PhraseKey

MAX_WORDED_LEVELS = 20  # per feature; the other levels are stated by their quoted label


def build_template_phrases(schema: Schema) -> dict[PhraseKey, str]:
    """Return the first frame of each open key that has one."""
    phrases = {key: wordings[0] for key in list_open_keys(schema) if (wordings := list_wordings(key, schema))}
    duplicate_keys = find_duplicates(phrases)
    return {key: text for key, text in phrases.items() if key not in duplicate_keys}


def find_duplicates(phrases: Mapping[PhraseKey, str]) -> set[PhraseKey]:
    """Return the keys that share their phrase with another, since the verifier could not tell which is meant."""
    counts = Counter(phrases.values())
    return {key for key, text in phrases.items() if key.form != "theme" and counts[text] > 1}


def list_described_features(schema: Schema) -> dict[str, Feature]:
    items = schema.features.items()
    return {
        name: feature
        for name, feature in items
        if feature.described
        or not has_inferred_description(name, feature.description)
        or (feature.described is not None and any(level.label for level in feature.levels))
    }


def list_open_keys(schema: Schema) -> Iterator[PhraseKey]:
    """Yield the key of each phrase that a story can use and that the schema's author left empty."""
    outcome_forms: tuple[PhraseForm, ...] = ("says", "would")
    for name, verdict in schema.voice.verdicts.items():
        yield from (PhraseKey(outcome=name, form=form) for form in outcome_forms if not getattr(verdict, form))
    for name, feature in list_described_features(schema).items():
        for level, form in _list_forms(feature):
            key = PhraseKey(feature=name, level=level and level.value, form=form)
            if not getattr(level or feature, form) and get_entry(key, schema).value:
                yield key


def _list_forms(feature: Feature) -> Iterator[tuple[Level | None, PhraseForm]]:
    is_quantity = feature.kind == "number" and not feature.nominal
    for level in [None] if is_quantity else feature.levels[:MAX_WORDED_LEVELS]:
        yield level, "says"
        if feature.change != "never" and (level is None or level.advisable):
            yield level, "phrase"
    # A negative time is not shorter for being lower.
    if is_quantity and not (feature.high or feature.low) and (feature.minimum or 0) >= 0:
        yield None, "high"
        yield None, "low"
    yield None, "theme"
