"""Choose each phrase: the schema owner's, else the reviewer's, else the LLM's, else the template's."""

import re
from dataclasses import dataclass
from typing import Literal

from plainwhy.data.formatting import find_level
from plainwhy.data.schema import Feature, Level, Schema, VerdictWording
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.drafting import check_draft
from plainwhy.stories.frames import build_template_phrases
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrasebook import Phrasebook
from plainwhy.stories.renderer import render_default_fact
from plainwhy.stories.review import Review, ReviewedSentence, ReviewEntry
from plainwhy.stories.text import escape_inline
from plainwhy.stories.values import ValueRenderer
from plainwhy.stories.vocabulary import build_vocabulary

PhraseSource = Literal["schema", "reviewer", "llm", "template"]


@dataclass(frozen=True)
class Phrase:
    text: str  # empty for a form other than a fact that the catalog words
    source: PhraseSource
    is_approved: bool


def find_target(key: PhraseKey, schema: Schema) -> Feature | Level | VerdictWording | None:
    """Return the part of `schema` whose field `key` stands for."""
    if key.outcome:
        return schema.voice.verdicts.get(key.outcome)
    feature = schema.features.get(key.feature)
    return feature if feature is None or key.level is None else find_level(feature, key.level)


def format_dictionary_entry(key: PhraseKey, schema: Schema) -> str:
    """Return what the data dictionary says about the subject of `key`."""
    target = find_target(key, schema)
    if isinstance(target, VerdictWording):
        return ": ".join(filter(None, [schema.voice.about, target.label or key.outcome]))
    feature = schema.features[key.feature]
    if isinstance(target, Level):
        return f"{feature.description}: {target.label or target.value}"
    return f"{feature.description} ({feature.unit})" if feature.unit else feature.description


def list_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class PhraseSelector:
    def __init__(self, schema: Schema, phrasebook: Phrasebook, review: Review, *, approved_only: bool = False) -> None:
        self.schema, self._phrasebook, self._review, self._approved_only = schema, phrasebook, review, approved_only
        self.values = ValueRenderer(build_vocabulary(schema, SOURCE_LANGUAGE), SOURCE_LANGUAGE)
        self._frames = build_template_phrases(schema)
        keys = [entry.key for entry in phrasebook.entries.values()] + [entry.key for entry in review.phrases.values()]
        self.phrases = {key: self._select_phrase(key) for key in (*keys, *self._frames) if find_target(key, schema)}

    def get_review_entry(self, key: PhraseKey) -> ReviewEntry | None:
        entry = self._review.phrases.get(key.id)
        return entry if entry and self.is_current(entry) else None

    def list_sentences(self, key: PhraseKey) -> list[ReviewedSentence]:
        return [sentence for sentence in self._review.sentences if sentence.key == key and self.is_current(sentence)]

    def is_current(self, entry: ReviewEntry) -> bool:
        """Return whether the dictionary still says what the reviewer saw."""
        key, schema = entry.key, self.schema
        return find_target(key, schema) is not None and entry.dictionary_entry == format_dictionary_entry(key, schema)

    def get_default_text(self, key: PhraseKey) -> str:
        """Return the schema's own phrase, or else the template's."""
        return escape_inline(getattr(find_target(key, self.schema), key.form, "")) or self._render_template(key)

    def apply_phrases(self) -> Schema:
        """Return the schema with the chosen phrases in its empty fields. The catalog words those that stay empty."""
        features, verdicts = dict(self.schema.features), dict(self.schema.voice.verdicts)
        for key, phrase in self.phrases.items():
            is_frame = (
                phrase.source == "template" and key in self._frames and (phrase.is_approved or not self._approved_only)
            )
            if not (is_frame or phrase.source in ("reviewer", "llm")):
                continue
            update: dict[str, object] = {key.form: phrase.text}
            if key.outcome:
                verdicts[key.outcome] = verdicts[key.outcome].model_copy(update=update)
                continue
            feature = features[key.feature]
            levels = tuple(
                item.model_copy(update=update) if item.value == key.level else item for item in feature.levels
            )
            features[key.feature] = feature.model_copy(update=update if key.level is None else {"levels": levels})
        voice = self.schema.voice.model_copy(update={"verdicts": verdicts})
        return self.schema.model_copy(update={"features": features, "voice": voice})

    def _select_phrase(self, key: PhraseKey) -> Phrase:
        entry, review_entry = self._phrasebook.entries.get(key.id), self.get_review_entry(key)
        edit = review_entry.text if review_entry else ""
        is_approved = review_entry is not None and review_entry.approved
        if own_text := escape_inline(getattr(find_target(key, self.schema), key.form, "")):
            return Phrase(own_text, "schema", is_approved and edit == own_text)
        template, draft = self._render_template(key), entry.text if entry else ""
        if edit and (is_approved or not (self._approved_only or check_draft(key, edit, self.schema))):
            text = edit
        else:
            text, is_approved = "" if self._approved_only else draft, False
        if not text or list_words(text) == list_words(template):
            return Phrase(template, "template", is_approved)
        return Phrase(text, "llm" if text == draft or (entry and text == entry.suggestion) else "reviewer", is_approved)

    def _render_template(self, key: PhraseKey) -> str:
        if key in self._frames or key.outcome or key.form not in ("says", "missing"):
            return self._frames.get(key, "")
        feature = self.values.vocabulary.features[key.feature]
        level = find_level(feature, key.level)
        if key.form == "says" and level and feature.says and not level.label:
            return escape_inline(feature.says)
        value = self.values.render_value(feature, level.value) if level and level.label else "{value}"
        return render_default_fact(self.values, feature, None if key.form == "missing" else value)
