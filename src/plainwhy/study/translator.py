"""Evaluate an LLM as a translator: it drafts phrases or whole stories, and its first attempts are scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from plainwhy.data.schema import Schema
from plainwhy.evidence.types import Evidence
from plainwhy.llm.base import LLMReply, LLMRequest
from plainwhy.llm.client import LLMClient
from plainwhy.llm.prompts import PromptLibrary
from plainwhy.models.predictor import Predictor
from plainwhy.stories.catalog import SOURCE_LANGUAGE
from plainwhy.stories.checker import parse_stories
from plainwhy.stories.checker.types import ParsedStory
from plainwhy.stories.explanation import Attempt, Explanation
from plainwhy.stories.explanation_builder import to_check_input
from plainwhy.stories.generator import GenerationStats, StoryGenerator
from plainwhy.stories.phrase_types import PhraseKey
from plainwhy.stories.phrasebook import Phrasebook, build_phrasebook
from plainwhy.stories.renderer import get_fact_key
from plainwhy.stories.review import Review
from plainwhy.stories.settings import StorySettings
from plainwhy.study import phrase_sample
from plainwhy.study.scoring import score_answers
from plainwhy.study.settings import PROJECT_TASK, StudyProfile
from plainwhy.study.types import Answers, Changes, Exchange, FormatErrorCounts, RoleScores, StudyTask

EvidenceByModel = dict[str, list[Evidence | None]]  # by model, then by row
NOT_APPLICABLE = "Not applicable: no described column has a fact that the LLM could word."


@dataclass(frozen=True)
class Translation:
    stories: dict[str, list[Explanation | None]]  # by model, then by row
    attempts: list[Attempt]
    phrasebook: Phrasebook | None  # None unless its phrases are what is scored


@dataclass(frozen=True)
class ProductionWording:
    """The production writer's output for the whole batch, which is evaluated instead of a small sample."""

    phrasebook: Phrasebook
    attempts: list[Attempt]


class RecordingClient(LLMClient):
    """A client that logs its requests and replies, and can be set to bypass the cache."""

    bypass_cache = False
    log: list[Exchange] | None = None

    def generate_replies(
        self, requests: Sequence[LLMRequest], *, title: str = "Writing", bypass_cache: bool = False
    ) -> list[LLMReply]:
        replies = super().generate_replies(requests, title=title, bypass_cache=bypass_cache or self.bypass_cache)
        if self.log is not None:
            kind = "stability" if self.bypass_cache else "wording"
            self.log += [
                Exchange(role="translator", kind=kind, question=request.messages[-1].content, reply=reply)
                for request, reply in zip(requests, replies, strict=True)
            ]
        return replies


@dataclass(frozen=True)
class Translator:
    task: StudyTask
    client: RecordingClient | None  # None for the template writer
    prompts: PromptLibrary
    settings: StorySettings
    max_phrases: int | None = None

    @cached_property
    def schema(self) -> Schema:
        schema = self.task.feature_schema
        is_drafted = self.client and self.settings.type == "claims" and self.task.name != PROJECT_TASK
        return phrase_sample.remove_fact_wording(schema) if is_drafted else schema

    def translate_rows(self, rows: Sequence[int], phrasebook: Phrasebook | None = None) -> Translation:
        """Generate each model's stories. One that would exceed `max_phrases` is None, since it is not the LLM's."""
        update = {"approved_only": False, "diagnose": False, "language": SOURCE_LANGUAGE}
        settings, stats = self.settings.model_copy(update=update), GenerationStats()
        evidence = {
            model_name: [reference.evidence[row_index] for row_index in rows]
            for model_name, reference in self.task.references.items()
        }
        if not phrasebook and self.client and settings.type == "claims":
            phrasebook, evidence = self._draft_sample(evidence, self.client)
        phrasebook = phrasebook or build_phrasebook(self.schema, None, self.prompts)
        generator = StoryGenerator(self.schema, phrasebook, Review(), settings, self.client, self.prompts)

        def generate_for_model(model_evidence: list[Evidence | None]) -> list[Explanation | None]:
            stories = generator.generate_stories(filter(None, model_evidence), stats)
            by_id = {story.id: _mark_fallback(story, settings) for story in stories}
            return [by_id.get(item.id) if item else None for item in model_evidence]

        stories = {model_name: generate_for_model(model_evidence) for model_name, model_evidence in evidence.items()}
        is_scored = self.client and settings.type == "claims"
        return Translation(stories, stats.attempts, phrasebook if is_scored else None)

    def _draft_sample(self, evidence: EvidenceByModel, client: LLMClient) -> tuple[Phrasebook, EvidenceByModel]:
        """Draft the facts of as many stories as `max_phrases` allows, and return the evidence of those stories."""

        def list_keys(item: Evidence | None) -> list[PhraseKey]:
            return phrase_sample.list_stated_keys(item, self.schema, self.settings.length) if item else []

        by_row = (item for row_evidence in zip(*evidence.values(), strict=True) for item in row_evidence)
        keys = phrase_sample.select_keys(map(list_keys, by_row), self.max_phrases)
        return phrase_sample.draft_facts(self.schema, keys, client, self.prompts), {
            model_name: [item if keys.issuperset(list_keys(item)) else None for item in model_evidence]
            for model_name, model_evidence in evidence.items()
        }


def _mark_fallback(story: Explanation, settings: StorySettings) -> Explanation:
    """Mark every sentence of a story that replaced one of another type. The generator marks only its reasons."""
    if story.story_type == settings.type or not any(sentence.repair for sentence in story.sentences):
        return story
    sentences = [sentence.model_copy(update={"repair": "replaced"}) for sentence in story.sentences]
    return story.model_copy(update={"sentences": sentences})


def evaluate_translator(
    translator: Translator,
    predictors: Mapping[str, Predictor],
    profile: StudyProfile,
    production: ProductionWording | None = None,
) -> tuple[RoleScores, list[Exchange]]:
    task, client = translator.task, translator.client
    if translator.settings.language != SOURCE_LANGUAGE:
        production = None  # its phrasebook holds no drafts
    exchanges: list[Exchange] = []
    if client:
        client.log = exchanges
    translation = translator.translate_rows(range(len(task.rows)), production.phrasebook if production else None)
    attempts = production.attempts if production else translation.attempts
    is_applicable = bool(attempts) or not client or translator.settings.type != "claims"
    answers = extract_first_attempts(translation, task)
    for model_answers in answers.values():
        model_answers.repeats = [[model_answers.influential[row_index]] for row_index in task.repeated]
    if client:
        client.bypass_cache = True
    for _ in range(profile.repeats - 1 if is_applicable else 0):
        for model_name, repeat in extract_first_attempts(translator.translate_rows(task.repeated), task).items():
            for repeats, names in zip(answers[model_name].repeats, repeat.influential, strict=True):
                repeats.append(names)
    if client:
        client.log, client.bypass_cache = None, False
    if not is_applicable:
        return RoleScores(skipped=NOT_APPLICABLE), exchanges
    error_counts = [(None, _count_errors(attempt)) for attempt in attempts]
    return score_answers(task, answers, predictors, role="translator", error_counts=error_counts), exchanges


def _count_errors(attempt: Attempt) -> FormatErrorCounts:
    """Map an attempt to the paper's error counts, treating a phrase or a claim as a row and its facts as columns."""
    result = attempt.result
    return FormatErrorCounts(
        asked=1,
        returned=int(result != "missing"),
        rows=int(result in ("missing", "extra")),
        columns=int(result == "failed_check"),
        invalid=int(result == "invalid"),
    )


def extract_first_attempts(translation: Translation, task: StudyTask) -> dict[str, Answers]:
    return {
        model_name: extract_answers(stories, task, translation.phrasebook)
        for model_name, stories in translation.stories.items()
    }


def _judge_features(story: Explanation, task: StudyTask, phrasebook: Phrasebook | None) -> dict[str, bool]:
    """Return whether the first attempt at each reason passed. A fact without a judged draft is left out."""
    results = {
        name: not sentence.repair
        for sentence in story.sentences
        if sentence.role in ("reason", "counterweight", "free")
        for name in sentence.features
    }
    if phrasebook is None:
        return results
    # A sentence's `repair` covers only its first fact, so look up each one.
    features = task.feature_schema.features
    entries = {
        item.feature: phrasebook.entries.get(get_fact_key(item.feature, features[item.feature], item.value).id)
        for item in story.contributions
        if item.feature in results
    }
    return {name: entry.first_try == "passed" for name, entry in entries.items() if entry and entry.first_try}


def extract_answers(
    stories: Sequence[Explanation | None], task: StudyTask, phrasebook: Phrasebook | None = None
) -> Answers:
    """Return the answers that the stories' text states, except where the writer's first attempt failed."""
    parsed_stories = iter(parse_stories([to_check_input(story) for story in stories if story]))
    answers = Answers()
    for story in stories:
        parsed_story = next(parsed_stories) if story else ParsedStory()
        sentences = story.sentences if story else []
        results = _judge_features(story, task, phrasebook) if story else {}
        failed_features = {name for name, has_passed in results.items() if not has_passed}
        names = list(dict.fromkeys(statement.feature for statement in parsed_story.statements))
        answers.influential.append([name for name in names if name not in failed_features] or None)
        weights = _extract_weights(story, parsed_story, names, task) if story else {}
        weights = {name: weight for name, weight in weights.items() if name not in failed_features}
        answers.conveyed.append(fmean(results.values()) if results else None)
        answers.contributions.append([weights.get(name) for name in task.names] if story else None)
        is_repaired = any(item.repair and item.role in ("counterfactual", "free") for item in sentences)
        answers.counterfactuals.append(None if is_repaired else _extract_counterfactual(parsed_story))
        answers.explanations.append(" ".join(item.text for item in sentences if not item.repair) or None)
    answers.importance = answers.contributions
    # The counterfactuals of a project's regression use the user's goal, not the paper's, so they are not scored.
    if not any(story and story.searched for story in stories) or (task.name == PROJECT_TASK and not task.classes):
        answers.counterfactuals = []
    return answers


def _extract_weights(
    story: Explanation, parsed_story: ParsedStory, names: list[str], task: StudyTask
) -> dict[str, float]:
    """Return each feature's stated sign, divided by its rank of first mention."""
    orientation = 1 if task.focus is None or story.outcome == task.classes[task.focus] else -1
    signs = {
        name: {statement.sign for statement in parsed_story.statements if statement.feature == name} - {None}
        for name in names
    }
    return {
        name: orientation * (signs[name].pop() or 0) / rank
        for rank, name in enumerate(names, 1)
        if len(signs[name]) == 1
    }


def _extract_counterfactual(parsed_story: ParsedStory) -> Changes | None:
    """Return the counterfactual that the text states, {} if it says that none was found, else None."""
    if parsed_story.counterfactual:
        return dict(parsed_story.counterfactual.feature_changes)
    return {} if parsed_story.found_no_counterfactual else None
