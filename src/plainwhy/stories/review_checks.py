"""Check a reviewer's phrases, sentences and assumptions."""

import re
from typing import NamedTuple, cast

from plainwhy.data.schema import Schema
from plainwhy.errors import FormatError
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.checker.grammar import normalize_spaces
from plainwhy.stories.checker.productions import create_grammar
from plainwhy.stories.checker.sentence_checks import EFFECT_GROUPS
from plainwhy.stories.direction import Effect
from plainwhy.stories.drafting import check_form
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrases import PhraseSelector
from plainwhy.stories.plan import SentenceKind
from plainwhy.stories.review import ReviewedRole, ReviewedSentence, ReviewEntry
from plainwhy.stories.sentences import split_sentences
from plainwhy.stories.values import fill_template

# The role of each kind of sentence that a reviewer's own can replace.
REVIEWED_ROLES: dict[SentenceKind | str, ReviewedRole] = {
    **{role: role for role in ("main", "lead", "next", "further", "minor", "counterweight")},
    **dict.fromkeys(("insufficient", "near", "slight"), "counterweight"),
}


class SentenceScope(NamedTuple):
    role: ReviewedRole
    effect: Effect | None  # None if the sentence names none


def classify_sentence(text: str, key: PhraseKey, vocabulary: Schema) -> SentenceScope | None:
    """Return the place that `text` takes in a story, or None unless it states only the fact `key` and its effect."""
    feature = vocabulary.features[key.feature]
    is_number = feature.kind == "number" and key.level is None
    sentence = normalize_spaces(fill_template(text, value="2" if is_number else "“2”", result="“2”"))
    levels = tuple(level for level in feature.levels if level.value == key.level)
    words = Schema(
        voice=vocabulary.voice,
        features={key.feature: feature.model_copy(update={"levels": levels or feature.levels[:1]})},
    )
    for root, end in create_grammar(words, SOURCE_LANGUAGE, alternatives=True).parse("sentence", sentence):
        nodes = root.walk()
        has_context = any(node.group in ("context", "aside", "tail") and node.text for node in nodes)
        facts = [node for node in nodes if node.group == "fact"]
        states_key = len(facts) == 1 and (key.level is not None or key.form == "missing" or "{value}" in text)
        is_missing = any(fact.key == "missing" or (fact.payload and fact.payload.values == (None,)) for fact in facts)
        if (
            end == len(sentence)
            and root.key in REVIEWED_ROLES
            and not has_context
            and states_key
            and is_missing == (key.form == "missing")
        ):
            effect = next((cast(Effect, node.key) for node in nodes if node.group in EFFECT_GROUPS), None)
            is_last = any(node.text.lower() in ("finally", "lastly") for node in nodes)
            return SentenceScope("last" if is_last else REVIEWED_ROLES[root.key], effect)
    return None


def verify_entry(entry: ReviewEntry, selector: PhraseSelector) -> None:
    """Raise FormatError if `entry` is malformed. The reviewer answers for its meaning by approving it."""
    key, text = entry.key, entry.text
    if not isinstance(entry, ReviewedSentence):
        is_unchanged = text == selector.get_default_text(key)
        if not is_unchanged and (cause := check_form(key, text, selector.schema)):
            raise FormatError(
                f"The phrase {key.id} fails the check. {cause} Edit it: plainwhy phrasebook edit {key.id} TEXT"
            )
    elif entry.role == "assumption" and (
        len(split_sentences(text)) > 1 or not text.endswith(".") or re.search(r"[\d{}\n]", text)
    ):
        raise FormatError(f"The assumption for {key.id} must be one sentence with no number or slot. Edit it.")
