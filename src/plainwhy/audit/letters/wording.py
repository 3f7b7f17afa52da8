"""The words of a letter about one decision. The letter is rendered from them, and parsed back with them."""

import re
from collections import Counter

from plainwhy.audit.letters.messages import load_messages
from plainwhy.audit.letters.sanitization import sanitize_text
from plainwhy.audit.letters.types import Language
from plainwhy.data.schema import Schema
from plainwhy.stories.text import capitalize_first
from plainwhy.stories.vocabulary import build_vocabulary

UNTRANSLATED_MARK = "*"


class LetterWording:
    """The messages and the story vocabulary of one language. A label without a translation ends in an asterisk."""

    def __init__(self, schema: Schema, language: Language) -> None:
        self.schema, self.language, self.messages = schema, language, load_messages(language)
        self._untranslated_labels: dict[str, None] = {}
        self.vocabulary = build_vocabulary(schema, language, self.mark_untranslated)
        labels = {
            name: capitalize_first(sanitize_text(feature.description))
            for name, feature in self.vocabulary.features.items()
        }
        label_counts = Counter(labels.values())
        # Append the column name to duplicate labels, so that the recipient and the verifier can distinguish them.
        self.feature_labels = {
            name: label if label_counts[label] == 1 else f"{label} ({sanitize_text(name)})"
            for name, label in labels.items()
        }

    def mark_untranslated(self, label: str) -> str:
        if not re.search(r"[^\W\d]", label):  # a number needs no translation
            return label
        self._untranslated_labels[sanitize_text(label)] = None
        return label + UNTRANSLATED_MARK

    def find_untranslated(self, text: str) -> list[str]:
        """Return the untranslated labels that occur in `text`."""

        def remove_punctuation(text: str) -> str:  # rendering may replace spaces and quotation marks
            return re.sub(rf"[^\w{UNTRANSLATED_MARK}]", "", text)

        if not self._untranslated_labels:
            return []
        words = remove_punctuation(text)
        return [label for label in self._untranslated_labels if remove_punctuation(label) + UNTRANSLATED_MARK in words]
