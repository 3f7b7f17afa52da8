"""Compose a story: plan it, render it with the chosen phrases, and read it back against its evidence."""

from plainwhy.data.schema import Schema
from plainwhy.evidence.types import Contribution, Evidence
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.checker.strict_reader import parse_strict
from plainwhy.stories.checker.verifier import list_findings
from plainwhy.stories.explanation import Explanation, Sentence
from plainwhy.stories.explanation_builder import build_explanation, to_check_input
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrasebook import Phrasebook
from plainwhy.stories.phrases import PhraseSelector
from plainwhy.stories.plan import MAX_SENTENCES, PlannedSentence, StoryPlan, get_position, plan_story
from plainwhy.stories.renderer import MIN_TENTHS_SHARE, RenderedSentence, SentenceRenderer, get_fact_key
from plainwhy.stories.review import Review, ReviewedRole, ReviewedSentence
from plainwhy.stories.review_checks import REVIEWED_ROLES, verify_entry
from plainwhy.stories.settings import StorySettings
from plainwhy.stories.values import ValueRenderer
from plainwhy.stories.vocabulary import LabelMarker, build_vocabulary


class StoryComposer:
    """Composes stories with the template's wording, or with that of `phrasebook` and `review`, which are English."""

    def __init__(
        self,
        schema: Schema,
        settings: StorySettings,
        phrasebook: Phrasebook | None = None,
        review: Review | None = None,
        *,
        mark_untranslated: LabelMarker = str,
    ) -> None:
        is_english = settings.language == SOURCE_LANGUAGE
        if not is_english:
            phrasebook = review = None
        self._settings, self._phrasebook = settings, phrasebook or Phrasebook(writer="template", entries={})
        review = review or Review()
        worded_schema = schema if is_english else Schema(features={})
        self._selector = PhraseSelector(worded_schema, self._phrasebook, review, approved_only=settings.approved_only)
        for entry in filter(self._selector.is_current, (*review.phrases.values(), *review.sentences)):
            verify_entry(entry, self._selector)  # the file may have been edited directly
        self._has_sentences = bool(review.sentences)
        self.vocabulary = build_vocabulary(
            self._selector.apply_phrases() if is_english else schema, settings.language, mark_untranslated
        )
        self.values = ValueRenderer(self.vocabulary, settings.language, settings.audience)

    def plan_story(self, evidence: Evidence) -> StoryPlan:
        return plan_story(evidence, self.vocabulary, self._settings.length)

    def list_unapproved_keys(self, plan: StoryPlan) -> list[PhraseKey]:
        phrases = self._selector.phrases
        return [key for key in self._list_fact_keys(plan) if not (key in phrases and phrases[key].is_approved)]

    def compose_story(self, plan: StoryPlan) -> Explanation:
        """Return the story of `plan`, with the findings of its check."""
        explanation = self._compose_story(plan, uses_edits=self._has_sentences)
        # A reviewer's sentence may not fit every row, as when it calls the reason slight.
        return (
            self._compose_story(plan, uses_edits=False) if explanation.findings and self._has_sentences else explanation
        )

    def _compose_story(self, plan: StoryPlan, *, uses_edits: bool) -> Explanation:
        settings, assumption = self._settings, self._render_assumption(plan)
        if assumption and len(plan.sentences) == MAX_SENTENCES:
            plan = plan_story(plan.evidence, self.vocabulary, settings.length, max_sentences=MAX_SENTENCES - 1)
        sentences = [self._render_sentence(planned, plan, uses_edits) for planned in plan.sentences]
        if assumption and len(sentences) < MAX_SENTENCES:
            sentences.insert(2 + any(sentence.role == "context" for sentence in sentences[2:3]), assumption)
        explanation = build_explanation(
            plan.evidence,
            sentences,
            self.vocabulary,
            story_type="claims",
            settings=settings,
            writer=self._phrasebook.writer,
        )
        case = to_check_input(explanation)
        explanation.findings = list_findings(case, parse_strict(case))
        return explanation

    def _list_fact_keys(self, plan: StoryPlan) -> list[PhraseKey]:
        return [get_fact_key(item.feature, self.vocabulary.features[item.feature], item.value) for item in plan.claims]

    def _find_reviewed_sentence(
        self, item: Contribution, plan: StoryPlan, role: ReviewedRole
    ) -> ReviewedSentence | None:
        """Return the reviewer's sentence for this place in the story: that of the item's level, else of its feature."""
        context, key = item.context, get_fact_key(item.feature, self.vocabulary.features[item.feature], item.value)
        position = get_position(item) if context and context.share >= MIN_TENTHS_SHARE else None
        positions = [None, position] + ["other"] * (not position or (context and context.pattern) != "follows")
        candidates = (
            sentence
            for each in (key, key.model_copy(update={"level": None}))
            for sentence in self._selector.list_sentences(each)
        )
        return next(
            (
                sentence
                for sentence in candidates
                if sentence.role == role
                and sentence.effect in (None, plan.direction.get_effect(item.contribution))
                and sentence.position in positions
                and (sentence.approved or not self._settings.approved_only)
            ),
            None,
        )

    def _render_assumption(self, plan: StoryPlan) -> Sentence | None:
        if not (
            self._has_sentences
            and plan.claims
            and (entry := self._find_reviewed_sentence(plan.claims[0], plan, "assumption"))
        ):
            return None
        guess = self.values.address_audience(entry.text[0].lower() + entry.text[1:])
        text = self.values.render_message("sentence", "assumption", assumption=guess)
        return Sentence(
            text=text, role="assumption", features=[entry.key.feature], source="reviewer", claim=entry.key.id
        )

    def _render_sentence(self, planned: PlannedSentence, plan: StoryPlan, uses_edits: bool) -> Sentence:
        renderer, role = SentenceRenderer(plan, planned, self.values), REVIEWED_ROLES.get(planned.kind)
        sentence = self._build_sentence(renderer.render())
        if not (uses_edits and role):
            return sentence
        item, roles = planned.items[0], [role]
        if role in ("next", "further"):
            is_last = item is [claim for claim in plan.claims if claim.contribution * plan.direction.side > 0][-1]
            roles = ["last", role, "next"] if is_last else [role, "next"]
        if entry := next(filter(None, (self._find_reviewed_sentence(item, plan, each) for each in roles)), None):
            sentence.text, sentence.source, sentence.repair = renderer.render_own_sentence(entry.text), "reviewer", None
        return sentence

    def _build_sentence(self, rendered: RenderedSentence) -> Sentence:
        phrases, role = self._selector.phrases, rendered.planned.role
        sources = {phrase.source for phrase in map(phrases.get, rendered.phrases) if phrase}
        source = "reviewer" if "reviewer" in sources else "llm" if "llm" in sources else "template"
        claim = rendered.phrases[0].id if role in ("reason", "counterweight") else None
        entry = self._phrasebook.entries.get(claim or "")
        is_repaired = entry and entry.first_try not in (None, "passed") and source != "reviewer"
        repair = None if not (entry and is_repaired) else "reworded" if entry.text else "replaced"
        return Sentence(
            text=rendered.text, role=role, features=rendered.features, source=source, claim=claim, repair=repair
        )
