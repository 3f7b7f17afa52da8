"""List a phrasebook for review, and record a reviewer's edits and approvals."""

from collections.abc import Iterator
from typing import Any

from plainwhy.data.schema import Schema
from plainwhy.errors import ConfigError, FormatError, suggest_close_match
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrasebook import Phrasebook
from plainwhy.stories.phrases import PhraseSelector, format_dictionary_entry
from plainwhy.stories.review import Review, ReviewedSentence, ReviewEntry
from plainwhy.stories.review_checks import classify_sentence, verify_entry
from plainwhy.stories.text import capitalize_first
from plainwhy.stories.vocabulary import build_vocabulary

SAMPLE_NUMBER = 12
_SAMPLES = {
    "high": "(higher) The model tends to favour {}.",
    "low": "(lower) The model tends to favour {}.",
    "phrase": "With {} and nothing else changed, …",
    "theme": "Two things about {} …",
    "would": "… the model would have {}.",
}


class ReviewEditor:
    """Accumulates changes in `review`. Each one is about the phrases as they were when the editor was created."""

    def __init__(self, schema: Schema, phrasebook: Phrasebook, review: Review) -> None:
        self.review, self._schema, self._phrasebook = review, schema, phrasebook
        self._selector = PhraseSelector(schema, phrasebook, review)
        self._keys = {key.id: key for key in self._selector.phrases}

    def list_ids_in_use(self) -> list[str]:
        return [phrase_id for phrase_id, key in self._keys.items() if self._get_current_text(key)]

    def list_lines(self, *, feature: str | None, pending: bool) -> Iterator[str]:
        """Yield a line for each phrase, and an indented one for each of its sentences and suggestions."""
        if feature and feature not in self._schema.features:
            raise ConfigError(f'No phrase is about "{feature}".{suggest_close_match(feature, self._schema.features)}')
        order = {name: index for index, name in enumerate(self._schema.features)}
        for key in sorted(self._keys.values(), key=lambda key: order.get(key.feature, -1)):
            phrase, text, notes = self._selector.phrases[key], self._get_current_text(key), list(self._list_notes(key))
            is_approved = (phrase.is_approved or not text) and all(is_settled for is_settled, _ in notes)
            if feature not in (None, key.feature) or (pending and is_approved) or not (text or notes):
                continue
            state, source = (
                "approved" if phrase.is_approved else "pending",
                phrase.source if text == phrase.text else "reviewer",
            )
            sample = self._render_sample(key, text) if text else "-"
            yield f"{key.id}  {state:8}  {source:8}  {sample}  [{format_dictionary_entry(key, self._schema)}]"
            yield from (f"{'':12}{note}" for _, note in notes)

    def edit_phrase(self, phrase_id: str, text: str) -> None:
        key = self._get_key(phrase_id)
        if not text.endswith(".") and self._selector.phrases[key].source == "schema":
            raise ConfigError(f"The phrase {phrase_id} is the schema's own, which always wins. Edit it in the schema.")
        self._add_text(key, text, approved=False)

    def approve_phrase(self, phrase_id: str, *, use_suggestion: bool = False) -> None:
        key, entry = self._get_key(phrase_id), self._phrasebook.entries.get(phrase_id)
        if not (text := (entry and entry.suggestion) if use_suggestion else self._get_current_text(key)):
            raise ConfigError(
                f"There is no such text for {phrase_id}. Write one: plainwhy phrasebook edit {phrase_id} TEXT"
            )
        self._add_text(key, text, approved=True)
        for sentence in () if use_suggestion else self._selector.list_sentences(key):
            self.review = self.review.with_entry(sentence.model_copy(update={"approved": True}))

    def approve_assumption(self, phrase_id: str, text: str = "") -> None:
        key, entry = self._get_key(phrase_id), self._phrasebook.entries.get(phrase_id)
        if (
            key.outcome
            or key.form not in ("says", "missing")
            or not (text := text or (entry.assumption if entry else ""))
        ):
            raise ConfigError(
                f"{phrase_id} has no assumption. Write one for a fact: plainwhy phrasebook edit ID TEXT --assumption"
            )
        self._add_entry(ReviewedSentence, key, text, approved=True, role="assumption")

    def reset_phrase(self, phrase_id: str) -> None:
        self.review = self.review.without_key(self._get_key(phrase_id))

    def _get_key(self, phrase_id: str) -> PhraseKey:
        if phrase_id not in self._keys:
            hint = suggest_close_match(phrase_id, self._keys)
            raise ConfigError(f'There is no phrase "{phrase_id}".{hint} Run: plainwhy phrasebook list')
        return self._keys[phrase_id]

    def _get_current_text(self, key: PhraseKey) -> str:
        """Return the text that an approval would cover: the reviewer's edit, even if it is not yet in use."""
        phrase, entry = self._selector.phrases[key], self._selector.get_review_entry(key)
        return entry.text if entry and phrase.source != "schema" else phrase.text

    def _add_text(self, key: PhraseKey, text: str, *, approved: bool) -> None:
        if not text.endswith(".") or text == self._selector.get_default_text(key):
            self._add_entry(ReviewEntry, key, text, approved=approved)
            return
        vocabulary = build_vocabulary(self._selector.apply_phrases(), SOURCE_LANGUAGE)
        if not (key.feature and (scope := classify_sentence(text, key, vocabulary))):
            raise FormatError(
                f"The sentence for {key.id} fails the check: it must state only that fact, its effect and its place in "
                "the story. To reword the fact itself, give a clause without a full stop."
            )
        self._add_entry(ReviewedSentence, key, text, approved=approved, **scope._asdict())

    def _add_entry(self, entry_type: type[ReviewEntry], key: PhraseKey, text: str, **fields: Any) -> None:
        entry = entry_type(key=key, dictionary_entry=format_dictionary_entry(key, self._schema), text=text, **fields)
        verify_entry(entry, self._selector)
        self.review = self.review.with_entry(entry)

    def _list_notes(self, key: PhraseKey) -> Iterator[tuple[bool, str]]:
        """Yield each further text of `key`, and whether it needs no decision."""
        entry, sentences = self._phrasebook.entries.get(key.id), self._selector.list_sentences(key)
        for sentence in sentences:
            yield (
                sentence.approved,
                f"{sentence.role}, {'approved' if sentence.approved else 'pending'}: {sentence.text}",
            )
        if entry and entry.suggestion and not self._selector.phrases[key].is_approved:
            yield False, f"suggestion, unchecked and not released: {self._render_sample(key, entry.suggestion)}"
        if entry and entry.assumption and all(sentence.role != "assumption" for sentence in sentences):
            yield False, f"assumption, unchecked and not released: {entry.assumption}"

    def _render_sample(self, key: PhraseKey, text: str) -> str:
        values = self._selector.values
        if feature := values.vocabulary.features.get(key.feature):
            value = key.level if key.level is not None else SAMPLE_NUMBER if feature.kind == "number" else "…"
            text = text.replace("{value}", values.render_value(feature, value))
        sample = _SAMPLES.get(key.form, "{}." if key.outcome else "One reason is that {}.")
        return text if text.endswith(".") else capitalize_first(sample.format(text))
