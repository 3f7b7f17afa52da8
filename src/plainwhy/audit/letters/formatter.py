"""Render the values, results and effects that a letter states outside its story."""

from datetime import date

from plainwhy.audit.letters.wording import LetterWording
from plainwhy.data.formatting import find_level
from plainwhy.data.schema import FeatureValue
from plainwhy.evidence.types import Contribution, Evidence
from plainwhy.stories.direction import get_direction
from plainwhy.stories.plan import PlannedSentence, StoryPlan, get_context_kind
from plainwhy.stories.renderer import SentenceRenderer
from plainwhy.stories.values import CHANGE_DIGITS, ValueRenderer, render_date


class LetterFormatter:
    def __init__(self, wording: LetterWording) -> None:
        self.messages, self.feature_labels = wording.messages, wording.feature_labels
        self.vocabulary = wording.vocabulary
        self.values = ValueRenderer(wording.vocabulary, wording.language)

    def format_quotation(self, text: str) -> str:
        """Quote a person's own words, with their punctuation unchanged."""
        return self.values.catalog.quote.format(text=text.strip())

    def format_date(self, day: date) -> str:
        return render_date(day, self.values.language)

    def format_value(self, name: str, value: FeatureValue | None, *, digits: int | None = None) -> str:
        """Format a value that stands alone: a label needs no quotation marks, and no text is truncated."""
        feature = self.vocabulary.features[name]
        if value is None:
            return self.messages.no_record
        if (level := find_level(feature, value)) and level.label:
            return level.label
        return self.values.render_value(feature, value, digits=digits, max_length=None)

    def format_fact(self, item: Contribution) -> str:
        value = self.format_value(item.feature, item.value)
        return self.messages.fact.format(feature=self.feature_labels[item.feature], value=value)

    def format_change(self, name: str, old: FeatureValue | None, new: FeatureValue | None) -> str:
        return self.messages.change.format(
            feature=self.feature_labels[name],
            value=self.format_value(name, new, digits=CHANGE_DIGITS),
            old=self.format_value(name, old),
        )

    def format_decision(self, decision: str | float) -> str:
        """Format a class, or a regression's estimate."""
        return (
            self.values.render_class(decision) if isinstance(decision, str) else self.values.render_estimate(decision)
        )

    def format_effect(self, item: Contribution, evidence: Evidence, *, is_slight: bool = False) -> str:
        direction = get_direction(evidence, self.vocabulary.voice)
        return self.values.render_message(
            "slight_effect" if is_slight else "effect",
            direction.get_effect(item.contribution),
            result=lambda: self.values.render_class(direction.result),
        )

    def format_context(self, item: Contribution, evidence: Evidence) -> str:
        """Return the sentence with which a story would put `item` in context, or "" if it has none."""
        if not (kind := get_context_kind(item, self.vocabulary.features[item.feature])):
            return ""
        sentence = PlannedSentence(kind, "context", (item,))
        plan = StoryPlan(evidence, get_direction(evidence, self.vocabulary.voice), (sentence,))
        return SentenceRenderer(plan, sentence, self.values).render().text
